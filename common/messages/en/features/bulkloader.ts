import { count, entities, names } from '../words.ts';

type None = object;
type File = { file: string };
type Name = { name: string };
type Text = { value: string };

const HOOKS: Record<string, string> = {
  record: 'record(entity, row)',
  downloadRecord: 'downloadRecord(entity)',
  output: 'output(entities)',
};

/** A hook as the user would write it. */
export const hookSignature = (hook: string): string =>
  HOOKS[hook] ?? `${hook}(${hook.startsWith('converters') ? 'text, row' : 'value, entity'})`;

export const bulkloaderProblems = {
  pythonSyntax: ({ text }: { text: string }) => `Longshore cannot read this as a Python expression: ${text}`,
  pythonUnknown: ({ name }: Name) => `${name} is not among the Python names that Longshore has. Use a hook instead.`,
  pythonArguments: ({ signature }: { signature: string }) => `The arguments do not fit ${signature}.`,
  pythonRefuses: ({ operation, values }: { operation: string; values: string }) =>
    operation === '()' ? `${values} is not a function.` : `${operation} cannot take ${values}.`,
  pythonMember: ({ value, name }: Text & Name) => `${value} has no attribute ${name}.`,
  pythonLookup: ({ item }: { item: string }) => `There is no field or item ${item}.`,
  pythonDate: ({ value, format }: Text & { format: string }) => `"${value}" is not a date in the format ${format}.`,
  pythonUnstorable: ({ value }: Text) => `The transform gave ${value}, which Datastore cannot store.`,
  pythonGaveNothing: ({ python }: { python: string }) =>
    `${python} gives None for this key. Use transform.key_id_or_name_as_string.`,
  notForXml: ({ character }: { character: string }) =>
    `XML cannot hold the character U+${character}. Remove it in the export_transform, or use the csv connector.`,
  pythonNotInside: ({ name }: Name) => `${name} works only as the whole of a transform.`,
  pythonTooMuch: (_: None) => 'The expression takes too much time or memory. Simplify it, or use a hook.',
  parentElsewhere: ({ key, project, namespace }: { key: string; project: string; namespace: string }) =>
    `The parent of ${key} is in the project "${project}"${namespace && ` and the namespace "${namespace}"`}, which is not where this upload goes.`,

  ownPython: ({ name, hook }: Name & { hook: string }) =>
    `${name} is Python code that Longshore cannot run. Write the hook ${hookSignature(hook)} in a JavaScript or TypeScript file, and give that file (--hooks FILE). The config can stay as it is.`,
  ownModel: ({ model }: { model: string }) =>
    `${model} is a Python class of your own, which Longshore cannot load. Write "kind: ${model.split('.').at(-1)!}" in place of the model, and set its defaults in the hook ${HOOKS.record!} (--hooks FILE).`,
  ownConnector: ({ connector }: { connector: string }) =>
    `${connector} is a connector of your own, which Longshore cannot run. An upload reads files and databases by itself (longshore upload), and the hook ${HOOKS.record!} can reshape each row.`,
  ownSortKey: ({ name }: Name) =>
    `${name} is Python code that Longshore cannot run. Write it as a lambda, such as "lambda entity: entity['date']", or sort in the hook ${HOOKS.output!}.`,
  connectorOnlyWrites: ({ connector }: { connector: string }) =>
    `The ${connector} connector only writes. Use csv or simplexml to upload.`,
  notInColumnList: ({ name }: Name) => `column_list lacks "${name}", which the property map writes. Add it.`,
  badSetting: ({ setting, detail }: { setting: string; detail: string }) => `${setting}: ${detail}`,
  configIsPython: ({ file }: File) =>
    `${file} is a config in Python, which Longshore cannot run. Make a bulkloader.yaml with create_bulkloader_config, and move a Loader's own code into hooks.`,
  configIsNoMapping: ({ file }: File) =>
    `${file} is a bulk loader config. Give it to upload_data or download_data as --config_file. In the window, choose "Use a bulkloader.yaml" in the first step.`,
  configNeeded: ({ file }: File) =>
    `${file} is not a dump. Give --config_file and --kind, or use longshore upload, which needs no config.`,
  noSuchTransformer: ({ name, names: known }: { name: string | null; names: readonly string[] }) =>
    `${name === null ? 'Choose a transformer with --kind.' : `The config has no transformer for "${name}".`} It has ${names(known)}.`,
  noApplication: ({ url }: { url: string }) =>
    `${url} does not say which project it serves. Add --application PROJECT.`,
  developmentServer: ({ named }: { named: string }) =>
    `${named} means a development server, which Longshore does not reach through remote_api. Add --emulator HOST:PORT and --application PROJECT, or --sandbox.`,
  uploadBegun: ({ job }: { job: string }) =>
    `An unfinished job is uploading this file. Go on with "longshore resume ${job}", or end it with "longshore cancel ${job}" and start again.`,
  otherProgress: ({ file }: File) =>
    `${file} is not the progress of this job. Give another --db_filename, or remove that file to start afresh.`,
};

export const bulkloader = {
  expected: {
    column: 'expected external_name, import_template or export',
    connector: 'expected csv, simplexml or simpletext',
    kind: 'expected either kind or model',
    filledIn: 'Replace the TODO placeholder with the name of a kind.',
    fromHeader: 'expected from_header',
    columnList: 'a file with no header needs column_list',
    encoding: 'expected an encoding such as utf-8, cp1252 or gbk',
    xml: 'simplexml needs xpath_to_nodes and style',
    template: 'simpletext needs a template',
    count: 'expected a whole number',
  },

  help: {
    heading: "App Engine's bulk loader:",
    upload: 'upload a file by a bulkloader.yaml, or restore a dump',
    download: 'download a kind by a bulkloader.yaml, or make a dump',
    create: 'write a bulkloader.yaml from the stored entities',
    convert: 'check a bulkloader.yaml, or save one transformer as a mapping',
    configFile: 'the bulkloader.yaml',
    input: 'the file to read',
    output: 'the file to write',
    mappingFile: 'the mapping to write',
    transformer: "the transformer's name or kind",
    kinds: "the transformer's kind; for a dump, a kind or (A,B), and all unless set",
    configKinds: 'a kind or (A,B); all unless set',
    sample: 'read only this many entities of each kind',
    url: 'an appspot.com address, which names the project and is never called',
    application: 'the project; a prefix such as s~ is kept for urlsafe keys',
    hasHeader: 'pass over the first row, if the config does not already',
    authDomain: 'for users.User (gmail.com unless set)',
    options: "text for bulkload_state and the hooks' initialize",
    rate: 'the most entities a second',
    bandwidth: 'the most bytes a second',
    requests: 'with --batch_size, another cap on entities a second',
    batchSize: 'the entities that --http_limit counts as a request (10 unless set)',
    progress: 'a file that remembers the job, so that the same command resumes it',
  },

  told: {
    noEffect: (flags: readonly string[]) => `Not needed, and ignored: ${flags.join(', ')}.`,
    headerHandled: 'The config says where the data starts, so --has_header drops no further row.',
    everyKind: 'A restore takes every kind in the dump, whatever --kind says.',
    elsewhere: (problem: string) => `In another transformer, which this job does not use: ${problem}`,
    ended: (job: string, file: string) => `${file} belongs to the job ${job}, which has ended. Remove it to run again.`,
    absent: (columns: readonly string[]) =>
      `The file has no column ${names(columns)}. As in the bulk loader, that reads as null, which for a key means automatic IDs.`,
    reading: (amount: number, isAtLeast: boolean, place: string) =>
      `Reading ${isAtLeast ? 'at least ' : ''}${entities(amount)} in ${place}. Use --sample N to read fewer.`,
    progress: 'Reading entities',
    created: (file: string, kinds: number, read: number) =>
      `Wrote ${file}: ${count(kinds, 'transformer')}, from ${entities(read)}.`,
    columns: ['Transformer', 'Connector', 'Upload', 'Download'],
    states: { ready: 'ready', needsHooks: 'needs hooks', barred: 'cannot run' },
  },

  generated: {
    heading: ' Made by Longshore from the stored entities. It runs both ways as it is.',
    kind: (read: number) => ` From ${entities(read)}.`,
    sampled: (read: number) => ` From the first ${entities(read)}. A property that only later ones have is not listed.`,
  },

  window: {
    open: 'Use a bulkloader.yaml…',
    title: (file: string) => `Transformers in ${file}`,
    unread: 'The config cannot be read',
    transformer: 'Transformer',
    use: 'Use this transformer',
    using: (kind: string) => `The columns follow the bulk loader's transformer for ${kind}.`,
    stop: 'Stop using it',
    saveMapping: 'Save as a mapping…',
    create: 'Create a bulkloader.yaml…',
    createTitle: 'Create a bulkloader.yaml',
    createNote: (amount: number, isAtLeast: boolean) =>
      `This reads the chosen kinds once (${isAtLeast ? 'at least ' : ''}${entities(amount)}), to learn their properties and types. The config then runs both ways as it is.`,
    chooseFile: 'Choose where to save…',
    show: 'Show in folder',
    cancel: 'Cancel',
    close: 'Close',
    python: 'Bulk loader transform',
    pythonNote: 'Such as db.Text or lambda x: x.lower(). Choosing a type replaces it.',
  },
};
