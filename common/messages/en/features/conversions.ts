import type { PropertyType } from '../../../mapping.ts';
import { number } from '../../format.ts';
import { aValueOf, entities, names, rows } from '../words.ts';

type Name = { name: string };
type File = { file: string };
type Text = { value: string };
type Names = { names: readonly string[] };

export const conversionsProblems = {
  badPattern: ({ pattern, detail }: { pattern: string; detail: string }) =>
    `The pattern ${pattern} is not a regular expression: ${detail}. Put a backslash before any of ( ) [ ] { } . * + ? that is meant as text.`,
  takesTooLong: ({ name, value, seconds }: Name & Text & { seconds: number }) =>
    `${name} was stopped after ${number(seconds)} seconds on "${value}". In a pattern, look for one repeat inside another, as in (a+)+; in a hook, for a loop that never ends.`,
  textGrows: ({ limit }: { limit: number }) =>
    `The mapping's steps added more than ${number(limit)} characters to one cell. Check what they replace.`,
  badBound: ({ value }: Text) =>
    `The filter compares with "${value}". Write a number such as 2.5, or a date such as 2024-01-31.`,
  emptyCondition: ({ name }: Name) =>
    `The filter on "${name}" has no test. Give it one, such as is, matches or atLeast.`,
  rivalOptions: ({ name, options }: Name & { options: readonly string[] }) =>
    `The rule for "${name}" has ${names(options)}. Keep one of them.`,
  parentNeedsKind: ({ name }: Name) => `The rule for "${name}" has a parent, so it needs type: key and a kind.`,
  badConstant: ({ name, value, type }: Name & Text & { type: PropertyType }) =>
    `The rule for "${name}" gives "${value}", which cannot be stored as ${aValueOf[type]}. Change the text or the type.`,
  badOutputFormat: ({ pattern }: { pattern: string }) =>
    `"${pattern}" is not a format for this. Write one such as yyyy-MM-dd HH:mm for dates, with other letters in 'quotes', or #,##0.00 for numbers.`,
  repeatedColumn: ({ name }: Name) =>
    `The download would have two columns called "${name}". Give the output column another name. To format a property's own column, give the property an outputFormat.`,
  needsTable: () =>
    `Datastore's own JSON, like an output hook, gets every value as it is stored. For date and number formats, or blobs as files, write another format.`,

  joinNotFound: ({ file }: File) =>
    `The mapping joins "${file}". By itself a mapping reads only a plain file beside the input, so put it there or choose it (--join FILE).`,
  joinOnlyOnUpload: ({ file }: File) => `The mapping joins "${file}", which only an upload can do. Remove the join.`,
  joinUnreadable: ({ file, line, detail }: File & { line?: number; detail: string }) =>
    `The joined file ${file} cannot be read${line === undefined ? '' : ` at line ${number(line)}`}. ${detail} Reading options for it go under the join's source.`,
  joinColumnMissing: ({ name, file, present }: Name & File & { present: readonly string[] }) =>
    `The joined file ${file} has no column "${name}". Name the shared one among ${names(present)}.`,
  joinRepeats: ({ file, value, lines }: File & Text & { lines: readonly [number, number] }) =>
    `The joined file ${file} has different rows for "${value}", at lines ${number(lines[0])} and ${number(lines[1])}. Keep one, or join by another column.`,
  noMatch: ({ file, value }: File & Text) => `"${value}" is not in ${file}. Correct it, or add a row for it there.`,
  keyElsewhere: ({ key }: { key: string }) =>
    `The key ${key} points into another namespace, database or project, and cannot be followed. Download it as a key.`,

  blobsNeeded: ({ name }: Name) => `"${name}" keeps its blobs as files. Choose their folder (--blobs FOLDER).`,
  noBlobsFolder: ({ folder }: { folder: string }) =>
    `There is no folder ${folder}. Choose the one that holds the blobs' files (--blobs FOLDER).`,
  blobOutside: ({ name, folder }: Name & { folder: string }) =>
    `"${name}" leads out of ${folder}, or through a link. Use a name inside that folder.`,
  blobNameTaken: ({ file }: File) =>
    `${file} has other content, and so has the name with the blob's hash added. Move those files away.`,
  blobNotText: () => 'The blob is not UTF-8 text. Write it as base64, as hex or as a file.',

  hooksNeeded: ({ name }: Name) =>
    `The mapping calls ${name}, but never runs code by itself. Choose the file that exports it (--hooks FILE).`,
  noSuchHook: ({ name, file }: Name & File) =>
    `${file} does not export the function ${name}. Add it, or correct the name in the mapping.`,
  noHooks: ({ file, names: known }: File & Names) => `${file} exports no hook. Export any of ${names(known)}.`,
  hooksChanged: ({ file }: File) =>
    `${file} has changed since the job was made. To run it as it is now, name it again (--hooks FILE).`,
  otherHooks: ({ file, names: known }: File & Names) =>
    `${file} does not export the same hooks as the job began with (${known.join(', ') || 'none'}). Restore them, or cancel the job and make a new one.`,
  hookFailed: ({ name, place, detail }: Name & { place: string; detail: string }) =>
    `${name} failed at ${place}: ${detail}`,
  hookIsAsync: ({ name }: Name) =>
    `${name} returned a promise. It must answer at once, so fetch what it needs in initialize.`,
  hookValue: ({ value }: Text) =>
    `A hook returned ${value}, which Datastore cannot store. Return one of the values in hooks.d.ts.`,
  hookEntity: ({ value }: Text) =>
    `A hook returned ${value}. Return { key: [{ kind, id }], properties }, an array of those, or null to skip the record.`,
  hookChunk: ({ value }: Text) => `The output hook gave ${value}. Yield only whole text or bytes.`,
  hookCopies: () =>
    'In a copy, the record hook returns one entity of the same kind or none, and in place it keeps the key. For more, download and upload.',
};

export const conversions = {
  help: {
    heading: 'Conversions:',
    hooks: 'run the hooks in this JavaScript or TypeScript file',
    hookOptions: "text for the hooks' initialize",
    hooksAgain: "the job's hooks file, if it has changed or moved",
    join: 'add the columns of this file; may be repeated',
    on: 'the column that a --join shares, and its name there if that differs',
    blobsFrom: 'the folder of the files that blob columns name (default: FILE.files)',
    follow: 'add a column by following keys, such as author/name; may be repeated',
    dateFormat: 'write timestamps like yyyy-MM-dd HH:mm, or as unix-seconds or unix-millis',
    zone: 'the time zone for a date format (default: UTC)',
    numberFormat: 'write doubles like #,##0.00',
    decimal: 'point or comma',
    outputFormat: 'the date or number format of one property; may be repeated',
    blobsTo: 'write blobs as files in this folder',
    blobName: 'what to call each, such as {title}.jpg (default: {__sha1__})',
    expectedFormat: 'expected PROPERTY=PATTERN',
    expectedOn: 'expected one for each --join that the mapping does not have',
    expectedBlobs: 'expected a column of file names, such as --type photo=blob',
  },
  told: {
    hooks: (file: string) => `Running the hooks in ${file}`,
    join: (file: string) => `Joining ${file}`,
    blobs: (folder: string) => `Blobs are files in ${folder}`,
    unseen: (name: string) => `None of the first entities has a property for "${name}". Check its spelling.`,
    skipped: (amount: number) => `${rows(amount)} will be skipped.`,
  },

  preview: 'Preview',
  done: 'Done',
  steps: {
    step: (place: number) => `Step ${place}`,
    does: 'What it does',
    types: {
      trim: 'Trim spaces',
      upper: 'UPPER CASE',
      lower: 'lower case',
      title: 'Title Case',
      replace: 'Replace text',
      replacePattern: 'Replace a pattern',
      extract: 'Extract by a pattern',
      map: 'Map values',
    },
    text: 'Text',
    pattern: 'Regular expression',
    with: 'Replace with',
    mapFrom: 'Value',
    mapTo: 'Becomes',
    otherwise: 'Any other becomes',
    addValue: 'Add a value',
    removeValue: 'Remove this value',
    earlier: 'Do this earlier',
    remove: 'Remove this step',
    add: 'Add a step',
  },
  property: {
    title: (name: string) => `Convert ${name}`,
    source: 'Made from',
    sources: {
      from: 'A column',
      template: 'A template over columns',
      value: 'The same text for every row',
      items: 'Several columns, as a list',
    },
    value: 'Text for every row',
    items: 'Columns',
    steps: 'Steps',
    default: 'If it is empty, use',
    findAll: 'Make a list of every match of',
    hook: 'Converter in the hooks file',
    none: 'None',
    name: 'Property name',
    embed: 'Embed it',
    embedNote: 'Then address.city and address.zip make one embedded entity, address.',
    stored: 'Stored',
    constant: 'Constant',
    part: 'used in another',
    fileNames: 'The name of a file',
  },
  rows: {
    open: 'Filter, join…',
    title: 'Filter, joins and hooks',
    tabs: { filter: 'Filter', join: 'Join', files: 'Hooks and blobs' },
    outcome: 'Outcome',
    stored: (amount: number) => entities(amount),
    skipped: 'Skipped',
    rejected: 'Rejected',
    readAgain: 'Read the files again',
  },
  filter: {
    note: 'Only rows that meet every condition are stored. The rest count as skipped.',
    condition: (place: number) => `Condition ${place}`,
    test: 'Test',
    tests: {
      is: 'is one of',
      isNot: 'is none of',
      empty: 'is empty',
      notEmpty: 'is not empty',
      matches: 'matches',
      doesNotMatch: 'does not match',
      above: 'is above',
      atLeast: 'is at least',
      below: 'is below',
      atMost: 'is at most',
    },
    values: 'Values',
    valuesNote: 'Type a value and press Enter',
    value: 'Value',
    boundNote: 'A number, or a date such as 2024-01-31',
    remove: 'Remove this condition',
    add: 'Add a condition',
  },
  join: {
    note: 'Adds the columns of another file to each row, by a column that the two share. Steps apply to both sides.',
    on: 'Column here',
    to: 'Column there',
    unmatched: 'A row with no match is',
    whenUnmatched: { reject: 'Rejected', empty: 'Stored, with those columns empty', skip: 'Skipped' },
    remove: 'Remove this join',
    add: 'Join a file…',
    locate: 'Choose the file…',
  },
  attachments: {
    hooks: { label: 'Hooks', choose: 'Choose hooks…', remove: 'Stop using these hooks' },
    hooksNote: 'A JavaScript or TypeScript file. It runs with all your rights, so choose only one that you trust.',
    hookOptions: 'Options for the hooks',
    runChanged: 'Run it as it is now',
    blobs: { label: 'Blobs as files', choose: 'Choose a folder…', remove: 'Stop using this folder' },
    blobsFrom: (folder: string) => `Where the files are that blob columns name: ${folder} unless you choose another.`,
    blobsTo: 'Each blob is written to this folder, and its cell holds the name.',
  },
  download: {
    open: 'Formats, joins…',
    title: 'Formats, joins and hooks',
    follow: 'Add columns by following keys',
    followNote: 'author/name is the name of the entity that author points at.',
    formatOf: (name: string) => `Format of ${name}`,
    exact: 'Exact',
    blobName: 'Name of each file',
    blobNameNote: 'Properties go in braces, such as {title}.jpg',
    mappingNote: 'Takes the place of your choice of columns.',
    byMapping: 'The mapping decides the columns.',
    noEntities: 'No entities',
  },
};
