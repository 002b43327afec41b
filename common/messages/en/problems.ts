import { type Encoding, type OutputEncoding, outputEncodingLabel } from '../../encodings.ts';
import type { PropertyType } from '../../mapping.ts';
import { bytes, number } from '../format.ts';
import { backupsProblems } from './features/backups.ts';
import { bulkloaderProblems } from './features/bulkloader.ts';
import { conversionsProblems } from './features/conversions.ts';
import { fleetProblems } from './features/fleet.ts';
import { jsonProblems } from './features/json.ts';
import { searchProblems } from './features/search.ts';
import { sqlProblems } from './features/sql.ts';
import { xlsxProblems } from './features/xlsx.ts';
import { xmlProblems } from './features/xml.ts';
import { aValueOf, count, encodingName, names } from './words.ts';

type None = object;
type File = { file: string };
type Line = { line: number };
type Limit = { limit: number };
type Text = { value: string };
type Name = { name: string };
type Detail = { detail: string };
type Job = { job: string };
type Kind = { kind: string };

const EXPECTED = {
  token: 'a name, a value or an operator',
  closingQuote: 'this quote to be closed',
  property: 'a property name. Put it in `backquotes` if it has spaces or punctuation',
  operator: 'one of = != < <= > >= IN, NOT IN, IS NULL or, after __key__, HAS ANCESTOR',
  value: `a value: 'text' in quotes, a 64-bit integer, a double, TRUE, FALSE, NULL, KEY(…) or DATETIME(…)`,
  key: `a key, such as KEY(Shelf, 's1', Area, 42)`,
  kind: 'a kind',
  identifier: 'a numeric ID, or a name in quotes',
  time: `a time such as DATETIME('2024-05-06T07:08:09Z')`,
  string: 'text in quotes',
  andOr: 'AND, OR or the end',
  '(': 'an opening bracket',
  ')': 'a closing bracket',
  ',': 'a comma',
};

/** Every problem, and so the definition of the `Problem` type: what happened, where, and what to do. */
export const problems = {
  ...backupsProblems,
  ...bulkloaderProblems,
  ...conversionsProblems,
  ...fleetProblems,
  ...jsonProblems,
  ...searchProblems,
  ...sqlProblems,
  ...xlsxProblems,
  ...xmlProblems,

  // Files
  fileMissing: ({ file }: File) => `There is no file ${file}.`,
  fileUnreadable: ({ file, detail }: File & Detail) => `${file} cannot be read: ${detail}`,
  notAFile: ({ file }: File) =>
    `${file} is not an ordinary file. Longshore reads its input more than once, so save it as a file first.`,
  unknownFormat: ({ file }: File) =>
    `The name of ${file} does not say what format it is in. Longshore knows .csv, .tsv, .xlsx, .json, .ndjson, .xml, .sqlite and .entities.ndjson.`,
  onlyGzip: ({ file }: File) => `${file} cannot be written: the one compression that Longshore writes is .gz.`,
  onlyUtf8: ({ format }: { format: string }) => `Longshore writes ${format} in UTF-8 only. Leave the encoding out.`,
  cellTooLong: ({ limit }: Limit) =>
    `The value is too long for a cell of this format, which holds ${number(limit)} characters. Download it in another format.`,
  severalValues: ({ value }: Text) =>
    `There are several values here, ${value}, where one is expected. Make the property a list.`,
  notText: ({ file }: File) =>
    `${file} is not a text file. If it is a workbook or a database, give it that format's extension.`,
  emptyFile: ({ file }: File) => `${file} is empty.`,
  lineTooLong: ({ line, limit }: Line & Limit) =>
    `A line at or just after line ${number(line)} is longer than ${bytes(limit)}, so this is not a table that Longshore can read.`,
  tooManyColumns: ({ limit }: Limit) =>
    `The file has more than ${number(limit)} columns. Check its delimiter and line ends.`,
  noSuchRow: ({ line }: Line) => `No row starts on line ${number(line)}.`,
  brokenHeader: ({ line }: Line) =>
    `Line ${number(line)}, where the header should be, has a broken quote. Correct it, or choose another header row.`,
  headerBadBytes: ({ line, encoding }: Line & { encoding: Encoding }) =>
    `The header on line ${number(line)} is not valid ${encodingName(encoding)}. Choose the file's real encoding.`,
  encodingDoubt: (_: { readings: readonly { encoding: Encoding; line: string }[] }) =>
    'The file reads as more than one encoding. Choose the one in which its text is right.',
  delimiterDoubt: ({ line }: Line) =>
    `Line ${number(line)} has no comma but the lines below it do. It may be the heading of one column, or a title above a table.`,
  headerDoubt: ({ line }: Line) =>
    `The data seems to begin on line ${number(line)}, but no line above it is a full header. Say which line is the header, or that there is none.`,
  severalHeaders: ({ first, second }: { first: number; second: number }) =>
    `Lines ${number(first)} and ${number(second)} both look like header rows. Say which is the header and where the data begins.`,
  totalsRow: ({ text }: { text: string }) =>
    `The last row looks like a total of the others: "${text}". Say whether to skip it or keep it.`,

  // Rows
  badBytes: ({ encoding }: { encoding: Encoding }) => `The row has bytes that are not valid ${encodingName(encoding)}.`,
  unclosedQuote: (_: None) => 'A quote opens on this line and is never closed.',
  textAfterQuote: (_: None) => 'Text follows a closing quote. Inside a quoted cell, write each quote twice.',
  strayQuote: (_: None) => 'There is a quote inside a cell that is not quoted.',
  recordTooLong: ({ limit }: Limit) => `The row is longer than ${bytes(limit)}.`,
  wrongCellCount: ({ expected, found }: { expected: number; found: number }) =>
    `The row has ${count(found, 'cell')} where the table has ${count(expected, 'column')}.`,
  repeatedHeader: (_: None) => 'The row repeats the header.',
  notAnEntity: (_: None) => 'The line is not an entity in JSON, with a "key" and "properties".',
  sameNewKey: ({ key }: { key: string }) => `Another entity has already been given the key ${key}.`,
  unencodable: ({ character, encoding }: { character: string; encoding: OutputEncoding }) =>
    `${outputEncodingLabel(encoding)} has no "${character}". UTF-8 has every character.`,
  changedSince: (_: None) => 'It has been changed since the job wrote it, so it is left alone.',
  differsNow: (_: None) => 'It differs from what the job wrote.',
  missingNow: (_: None) => 'It is missing.',
  duplicateKey: ({ line }: Line) => `The row has the same key as line ${number(line)}.`,
  keyAlreadySent: ({ line }: Line) =>
    `The row has the same key as line ${number(line)} of the file that was uploaded before.`,
  rowRefused: ({ detail }: Detail) => `Datastore refused it: ${detail}`,

  // Cells
  doesNotFit: ({ type, value }: { type: PropertyType } & Text) => `"${value}" is not ${aValueOf[type]}.`,
  leadingZero: ({ value }: Text) => `"${value}" would lose its leading zero as a number.`,
  tooManyDigits: ({ value }: Text) => `"${value}" has more digits than a number of this type can keep.`,
  roundedBySpreadsheet: ({ value }: Text) =>
    `"${value}" is not written as a whole number. A spreadsheet has probably rounded it.`,
  ambiguousNumber: ({ value }: Text) =>
    `"${value}" could have a decimal mark or a thousands mark. Choose the decimal mark.`,
  ambiguousDate: ({ value }: Text) => `"${value}" could have the day or the month first. Choose the date format.`,
  shortYear: ({ value }: Text) => `"${value}" has a two-digit year. Give a date pattern, such as dd/MM/yy.`,
  skippedTime: ({ value, zone }: Text & { zone: string }) =>
    `"${value}" never happened in ${zone}: the clocks went forward over it.`,
  notJson: ({ value }: Text) => `"${value}" is not valid JSON, or has the same name twice in one object.`,
  notTypedJson: ({ field }: { field: string }) =>
    `It is not Datastore's JSON: "${field}" is missing, unknown or has a wrong value.`,
  geoOutOfRange: ({ latitude, longitude }: { latitude: number; longitude: number }) =>
    `Latitude ${latitude} and longitude ${longitude} are not a place on Earth. Are they the other way round?`,
  missingCoordinate: (_: None) => 'One of the two coordinates is empty.',
  emptyKey: (_: None) => 'The cell is empty, but the key is made from it.',
  notAnId: ({ value }: Text) => `"${value}" is not a positive 64-bit whole number, which a numeric ID must be.`,
  otherKind: ({ found, expected }: { found: string; expected: string }) =>
    `The key is of kind ${found}, not ${expected}.`,

  // Datastore's limits
  emptyName: (_: None) => 'A kind, key name or property name is empty.',
  nameTooLong: ({ limit }: Limit) => `A kind, key name or property name is longer than ${number(limit)} bytes.`,
  reservedName: ({ name }: Name) => `Datastore keeps names like "${name}" for itself.`,
  brokenCharacter: (_: None) => 'The text has half of a surrogate pair, which is not a character.',
  keyTooDeep: ({ limit }: Limit) => `The key has more than ${number(limit)} parts.`,
  keyTooLong: ({ limit }: Limit) => `The key is longer than ${number(limit)} bytes.`,
  tooLongToIndex: ({ limit }: Limit) =>
    `The value is longer than the ${number(limit)} bytes that Datastore can index. Store the property unindexed.`,
  valueTooLong: ({ limit }: Limit) => `The value is longer than the ${number(limit)} bytes that Datastore can store.`,
  arrayInArray: (_: None) => 'Datastore cannot store an array directly inside an array.',
  nestedTooDeep: ({ limit }: Limit) => `The value is nested more than ${number(limit)} deep.`,
  entityTooLarge: ({ bytes: size, limit }: { bytes: number } & Limit) =>
    `The entity would be ${number(size)} bytes, and Datastore allows ${number(limit)}.`,
  tooManyIndexed: ({ limit }: Limit) =>
    `The entity would have more than ${number(limit)} indexed values. Store some properties unindexed.`,

  // Notes on columns
  nearMiss: ({ type, count: misfits, line, value }: { type: PropertyType; count: number } & Line & Text) =>
    `"${value}" on line ${number(line)} is not ${aValueOf[type]}${misfits > 1 ? `, nor are ${count(misfits - 1, 'other cell')}` : ''}.`.replace(
      'nor are 1 ',
      'nor is 1 ',
    ),
  followsKind: ({ type }: { type: PropertyType }) => `The kind already stores this property as ${type}.`,
  longText: ({ count: cells, limit }: { count: number } & Limit) =>
    `In ${count(cells, 'row')} it is longer than the ${number(limit)} bytes that Datastore can index, so it is stored unindexed.`,
  timesCut: ({ count: cut }: { count: number }) =>
    `Datastore keeps microseconds, so the nanoseconds of ${count(cut, 'timestamp')} are dropped.`,

  // Filters
  badFilter: ({ at, expected }: { filter: string; at: number; expected: keyof typeof EXPECTED }) =>
    `At character ${number(at + 1)} of the filter, expected ${EXPECTED[expected]}.`,
  filterTooWide: ({ limit }: Limit) =>
    `Datastore takes at most ${number(limit)} alternatives in a filter, counting each OR and each value of an IN.`,
  filterNegations: ({ limit }: Limit) =>
    `Datastore takes only one != or NOT IN in a filter. NOT IN takes up to ${number(limit)} values, and cannot go with OR or IN.`,
  missingIndex: ({ index }: { index: string }) =>
    `This query needs a composite index. Add it to index.yaml, run "gcloud datastore indexes create index.yaml", and try again once it is built.\n\nindexes:\n${index}`,

  // Mappings
  badMapping: ({ file, line, detail }: File & Line & Detail) => `${file}, line ${line}: ${detail}`,
  mappingNotUtf8: ({ file }: File) => `${file} is not a mapping. A mapping is a YAML file in UTF-8.`,
  missingColumns: ({ missing, present }: { missing: readonly string[]; present: readonly string[] }) =>
    `The file has no column ${names(missing)}. It has ${names(present)}.`,
  unmappedColumns: ({ columns }: { columns: readonly string[] }) =>
    `The mapping says nothing of ${columns.length === 1 ? 'the column' : 'the columns'} ${names(columns)}. Map or skip each one.`,
  nothingMapped: (_: None) => 'The mapping uses no column of the file.',
  repeatedProperty: ({ name }: Name) => `Two properties are named "${name}".`,
  halfAPoint: ({ name }: Name) => `"${name}" must be of type geo and have both a latitude and a longitude column.`,
  parentAndPath: (_: None) => 'A key that is a whole path has its own parents. Remove the parent.',
  badDatePattern: ({ pattern }: { pattern: string }) =>
    `"${pattern}" is not a date pattern. Use a year and letters like those in dd/MM/yyyy HH:mm:ss, and put other letters in 'single quotes'.`,

  // Choices
  badOption: ({ option, detail }: { option: string } & Detail) => `${option}: ${detail}`,
  noTarget: (_: None) => 'Say where the data is.',
  outputExists: ({ file }: File) => `${file} already exists.`,
  kindHasKeys: ({ kind }: Kind) => `${kind} already holds entities. Choose what happens where a key exists.`,
  kindHasEntities: ({ kind }: Kind) =>
    `${kind} already holds entities, and these rows would be added to them with new IDs.`,
  resumeInstead: ({ job, kind }: Job & Kind) =>
    `${kind} already holds entities, and job ${job} has not finished uploading this file to it.`,
  deleteNeedsKeys: (_: None) => 'Entities can be known to be missing from a file only if their keys come from it.',
  deletesTooMany: ({ missing, stored }: { missing: number; stored: number }) =>
    `The file lacks ${number(missing)} of the ${number(stored)} stored entities, which is over a fifth. Is it the whole file? Nothing has been deleted.`,
  notConfirmed: (_: None) => 'Nothing was changed, because it was not confirmed.',
  oneKindOnly: (_: None) => 'A new kind or a mapping applies to one kind at a time, and there are several here.',
  copyGoesNowhere: (_: None) =>
    'The destination is the source. Choose another project, database, namespace or kind, or give a mapping to change the entities in place.',
  keysChangeInPlace: (_: None) => 'A mapping cannot change keys in place. Copy to another kind instead.',
  cannotList: (_: None) => 'This store cannot list its kinds. Name them.',
  noKinds: (_: None) => 'There are no entities in this namespace.',
  tooManyRejects: ({ rejected, limit }: { rejected: number } & Limit) =>
    `${count(rejected, 'row')} would be rejected, which is more than ${number(limit)}. Nothing was written.`,

  // Stores
  badProxy: (_: None) =>
    "The proxy in use, whether the system's or your own, is not an HTTP proxy, and gRPC cannot go through SOCKS or HTTPS ones. Give the connection an http:// proxy; most proxy programs offer one too.",
  noSuchConnection: ({ name }: Name) => `There is no saved connection "${name}".`,
  noEmulator: (_: None) =>
    `Google's emulator is not installed. Run "gcloud components install cloud-firestore-emulator".`,
  emulatorFailed: (_: None) => 'The emulator did not start. It needs Java 21 or later, as "java" on the PATH.',
  apiDisabled: ({ detail }: Detail) =>
    `The Datastore API is turned off for this project. Run "gcloud services enable datastore.googleapis.com". (${detail})`,
  wrongMode: ({ detail }: Detail) =>
    `This database is in Firestore's Native mode. Choose one in Datastore mode, or make one with "gcloud firestore databases create --type=datastore-mode". (${detail})`,
  noDatabase: ({ detail }: Detail) =>
    `There is no such database. Check the project and the database's ID, or make one with "gcloud firestore databases create --type=datastore-mode". (${detail})`,
  noCredentials: ({ file }: File) =>
    `There are no credentials at ${file}. Run "gcloud auth application-default login", or choose a service-account key file.`,
  badCredentials: ({ file }: File) =>
    `${file} is not a service-account key or an application-default credentials file.`,
  notSignedIn: ({ detail }: Detail) =>
    `Google did not accept the credentials (${detail}). Run "gcloud auth application-default login" again, or replace the key file.`,
  permissionDenied: ({ detail }: Detail) =>
    `Permission was denied (${detail}). The account needs the Cloud Datastore User role, roles/datastore.user.`,
  quotaExhausted: ({ detail }: Detail) =>
    `The project's quota is used up (${detail}). It resets at midnight, Pacific time; turning on billing lifts it.`,
  untrustedServer: ({ detail }: Detail) =>
    `The server's certificate is not trusted (${detail}). If your network inspects TLS, add its root certificate to those that the system trusts, and start Longshore again.`,
  unreachable: ({ detail }: Detail) => `Datastore cannot be reached. Check the address and the network. (${detail})`,
  overloaded: ({ detail }: Detail) =>
    `Datastore keeps turning requests away. Try again later, or at a lower rate. (${detail})`,
  serverFault: ({ detail }: Detail) =>
    `Datastore failed twice in a row with an internal error. Try again later. (${detail})`,
  storeRefused: ({ detail }: Detail) => `Datastore refused the request: ${detail}`,

  // Jobs
  noSuchJob: ({ job }: Job) => `There is no job ${job}.`,
  nothingToResume: (_: None) => 'There is no paused job.',
  jobRunning: ({ job }: Job) => `Job ${job} is already running.`,
  jobEnded: ({ job }: Job) => `Job ${job} has already ended.`,
  jobNotEnded: ({ job }: Job) => `Job ${job} has not ended. Resume it or cancel it first.`,
  noRejects: ({ job }: Job) => `Job ${job} has no rejected rows to send.`,
  alreadyRetried: ({ job, later }: Job & { later: string }) =>
    `The rejected rows of job ${job} were already sent again, by job ${later}. Any that are left are that job's.`,
  overtaken: ({ job, later, kind }: Job & Kind & { later: string }) =>
    `Job ${later} has written to ${kind} since job ${job} stopped. Resuming may put older data over what it wrote.`,
  wroteNothing: ({ job }: Job) => `Job ${job} does not write to Datastore, so there is nothing to undo or verify.`,
  undoOff: ({ job }: Job) => `Job ${job} was run without undo, so what it replaced was not saved.`,
  undoExpired: ({ job }: Job) => `The record of what job ${job} wrote was kept for 30 days, and is gone.`,
  alreadyUndone: ({ job, later }: Job & { later: string }) => `Job ${job} has been undone already, by job ${later}.`,
  nothingDeleted: (_: None) =>
    'No missing entity is deleted, because some rows were rejected and their entities would look missing.',
  snapshotOutlived: (_: None) =>
    'The job outlived its snapshot, which the service keeps for an hour. What it read afterwards may be newer than the rest.',
  interrupted: (_: None) => 'The job was interrupted. Nothing is lost: it resumes where it stopped.',
  inputChanged: ({ file }: File) =>
    `${file} is not the file that the job began with. Put the original back, or cancel the job and upload the new file.`,
  inputMissing: ({ file }: File & Job) => `${file} is no longer there. If it has moved, say where to.`,
  diskFull: ({ file }: File) => `The disk that holds ${file} is full. Free some space and go on.`,
  diskFault: ({ file, detail }: File & Detail) =>
    `Longshore cannot use ${file}. Check its permissions and the free space. (${detail})`,
  newerFormat: ({ file }: File) => `${file} was written by a newer Longshore. Upgrade to open it.`,
  badSettings: ({ file }: File) => `${file} is damaged. Delete it to go back to the default settings.`,
  engineStopped: (_: None) =>
    'The engine stopped unexpectedly and has been started again. Any job that was running can be resumed.',
  unexpected: ({ detail }: Detail) => `Something unexpected went wrong: ${detail}`,
};
