export const help = {
  program: {
    description: 'Moves data between files and Google Cloud Datastore',
    version: 'output the version number',
    help: 'display help for command',
    afterError: 'Add --help to see the options.',
  },

  headings: {
    usage: 'Usage:',
    arguments: 'Arguments:',
    options: 'Options:',
    commands: 'Commands:',
  },

  notes: {
    choices: (all: readonly string[]) => `choices: ${all.join(', ')}`,
    default: (value: string) => `default: ${value}`,
    after: (description: string, notes: readonly string[]) => `${description} (${notes.join(', ')})`,
  },

  commands: {
    inspect: "show a file's encoding, dialect and columns, and the mapping proposed for it",
    upload: 'store each row of a file as an entity',
    download: 'save entities in a file or a database table',
    count: 'count entities',
    kinds: 'list the kinds in a namespace, and the namespaces',
    browse: 'show the first entities',
    delete: 'delete entities, after showing how many and which',
    copy: 'copy entities elsewhere, or change them in place through a mapping',
    jobs: 'list jobs, newest first',
    pause: 'pause a job, whichever process is running it',
    resume: 'go on with a job; else the newest paused one',
    pace: 'change the pace of a job, even while it runs',
    cancel: 'end a job for good; what it has written stays',
    retry: "send a job's rejected rows again, once they are corrected",
    undo: 'take back what a job wrote or deleted, except where it has changed since',
    verify: 'read back what a job wrote, and list what is missing or differs',
    again: 'run a past job again, with any options added',
    connections: 'list the saved connections, which the app shares',
    testConnection: 'check that a target can be read and written, and say what to mend if not',
    emulator: "run Google's emulator, if it is installed, until Ctrl-C",
    log: 'print the log for a bug report; it holds no data and no secrets',
  },

  shared: {
    json: 'print the result as one JSON object',
    ifExists: 'what to do where a key is already stored',
    noUndo: 'do not save what is replaced or deleted, which saves the reads',
    estimate: 'estimate the job, and do nothing',
    yes: 'do not ask',
    connection: 'a saved connection',
    proxyAgain: 'the proxy again, if it needs a password',
  },

  selection: {
    kind: 'the kind; give it again for more',
    allKinds: 'every kind in the namespace',
    where: `in GQL's WHERE syntax, such as "size > 3 AND city = 'Oslo'"`,
  },

  reading: {
    kind: "the kind; else that of a __key__ column, else the file's name",
    key: 'make keys from this column; else IDs are allocated',
    type: 'insist on a type: string, integer, double, boolean, timestamp, geo, key, blob or json',
    heading: 'Reading (all detected unless given):',
    format: 'csv, tsv, xlsx, json, ndjson, xml, sql, entities, export or dump; else by the extension',
    member: 'the file to read in a .zip',
    records: 'the path to the records in XML or JSON, such as /book/article',
    sheet: 'the sheet of a workbook',
    table: 'the table of a database',
    query: 'a SELECT to read in place of a table',
    fromKinds: 'of a backup, only these kinds',
    fromNamespace: 'the namespace to read in a backup',
    encoding: 'such as utf-8, gbk, big5, shift_jis, euc-kr, utf-16le or windows-1252',
    delimiter: 'one character, or "tab"',
    quotes: 'loose (a quote inside a cell is text), strict or none',
    lineEnd: 'let only lf, crlf or cr end a row',
    headerRow: 'the line that has the column names',
    noHeader: 'the first line is data',
    dataRow: 'the line on which the data begins',
    totalsRow: 'skip or keep a last row that is a total',
    columns: 'names for the columns, in order',
    decimal: 'point or comma',
    dateFormat: 'day-first, month-first, unix-seconds, unix-millis, or a pattern like dd/MM/yy',
    zone: 'the zone of times that name none; else UTC',
  },

  target: {
    heading: 'Target:',
    sandbox: 'the built-in sandbox',
    project: 'a project on Google Cloud, or on an emulator',
    emulator: "one of Google's emulators; else DATASTORE_EMULATOR_HOST",
    database: 'a named database',
    namespace: 'a namespace',
    credentials: 'a key file, or "metadata"; else the application-default credentials',
    impersonate: 'act as this service account',
    endpoint: 'a regional or private address of the service',
    proxy: 'an HTTP proxy; else https_proxy',
  },

  pace: {
    heading: 'Pace:',
    mode: "safe follows Google's ramp-up rule, and is the default on Google Cloud",
    rate: 'at most this many entities a second, or "none"',
    bandwidth: 'at most this much a second, such as 500KB, or "none"',
    dailyWrites: 'at most this many writes a day, or "none"',
  },

  job: {
    maxWait: 'how long to wait for a lost network before pausing',
    compress: 'gzip requests; the default except to this computer',
    noCompress: 'do not gzip requests',
    prices: 'US dollars for 100,000 of each, for the estimate',
  },

  inspect: {
    saveMapping: 'save the proposed mapping',
    overwrite: 'replace the mapping file if it exists',
  },

  upload: {
    mapping: 'a saved mapping; else FILE.mapping.yaml, or one inferred from the whole file',
    append: 'add rows with allocated IDs to a kind that is not empty',
    duplicates: 'where a key is in the file twice: reject the later row, or keep the last',
    deleteMissing: 'then delete the entities that the file does not have',
    yes: 'let --delete-missing delete over a fifth of the kind',
    maxRejects: 'check every row first, and write nothing if more than this many are rejected',
    dryRun: 'convert every row, save the rejects and estimate the job, but write nothing',
  },

  writing: {
    heading: 'Writing:',
    format:
      'csv, tsv, xlsx, json, ndjson, xml, sql, entities or text; else by the extension. Add .gz to the name to compress',
    encoding: 'for CSV, JSON, XML and text; else UTF-8',
    delimiter: 'for CSV',
    noHeader: 'write CSV with no header row',
    formulas: 'guarded (an apostrophe before a CSV cell that a spreadsheet would run) or plain',
    records: 'the path to the records in XML, such as /book/article',
    xmlStyle: 'elements or attributes',
    sheet: "the sheet's name; else the kind",
    table: "the table's name; else the kind",
    template: 'write text: this for each entity, with column names in braces and \\n for a line end',
    prolog: 'text before the first entity',
    epilog: 'text after the last entity',
    noLineEnds: 'add no line end to the template, prolog or epilog',
  },
  download: {
    columns: 'only these properties, in this order; __key__ is the key',
    andOthers: 'after those of --columns, every other property',
    omit: 'leave out these properties',
    mapping: 'write the columns that this mapping reads',
    overwrite: "replace the file if it exists, or a table's rows",
  },

  browse: {
    order: 'sort by this property; put - before it to descend',
    limit: 'how many to show',
  },

  copy: {
    mapping: 'a mapping whose columns are the properties; others are kept',
  },

  destination: {
    heading: 'Destination (else as the source):',
    kind: 'another kind',
    namespace: 'another namespace',
    database: 'another database',
    project: 'another project',
    sandbox: 'the sandbox',
    emulator: 'an emulator',
    cloud: 'Google Cloud, where the source is an emulator',
    credentials: 'a key file for the destination',
    impersonate: 'a service account to act as at the destination',
  },

  jobs: {
    clear: 'remove ended jobs with their rejected rows and undo data from the history',
  },

  resume: {
    file: 'where the input file is now, if it has moved',
    yes: 'go on with what the job paused to ask about',
  },

  retry: {
    file: 'the corrected rows, if they were saved under another name',
  },

  again: {
    print: 'only print its command',
  },

  connections: {
    save: 'save the target under this name',
    colour: 'blue, teal, green, yellow, orange, red, grape or gray',
    remove: 'remove a connection',
  },
};
