import type { ParametersOf, ProblemCode } from '../../problems.ts';
import { bytes, dollars, duration, number } from '../format.ts';
import { searchRemedies } from './features/search.ts';
import { sqlRemedies } from './features/sql.ts';
import { count, entities, rows } from './words.ts';

const HEADER_OPTIONS = 'Use --header-row N and --data-row N, or --no-header.';

/** How to act on a problem from a terminal. */
const remedies: { [Code in ProblemCode]?: (parameters: ParametersOf<Code>) => string } = {
  ...searchRemedies,
  ...sqlRemedies,
  unknownFormat: () => 'Use --format.',
  encodingDoubt: ({ readings }) =>
    readings.map(({ encoding, line }) => `  --encoding ${encoding.padEnd(13)} ${line}`).join('\n'),
  headerBadBytes: () => 'Use --encoding.',
  brokenHeader: () => 'Use --header-row N, or --quotes none.',
  delimiterDoubt: () => 'Use --delimiter tab for one column, or --header-row N for a table.',
  headerDoubt: () => HEADER_OPTIONS,
  severalHeaders: () => HEADER_OPTIONS,
  totalsRow: () => 'Use --totals-row skip or --totals-row keep.',
  memberDoubt: () => 'Use --member NAME.',
  sheetDoubt: () => 'Use --sheet NAME.',
  namespaceDoubt: () => 'Use --from-namespace NAME. The default namespace is "".',
  recordsDoubt: () => 'Use --records PATH.',
  noRecordsAt: () => 'Use --records PATH.',
  templateMissing: () => 'Use --template.',
  ambiguousNumber: () => 'Use --decimal point or --decimal comma.',
  ambiguousDate: () => 'Use --date-format day-first or --date-format month-first.',
  shortYear: () => 'Use --date-format with --type COLUMN=timestamp.',
  nearMiss: ({ type }) => `To insist, use --type COLUMN=${type}.`,
  jsonUnstorable: () => 'To reject such rows, use --type COLUMN=json.',
  unmappedColumns: () => 'In the mapping, add them under "properties" or "skip", or write "others: skip".',
  noTarget: () =>
    [
      '  --sandbox                           the built-in sandbox, which needs no account',
      "  --project P --emulator HOST:PORT    one of Google's emulators",
      '  --project P                         Google Cloud',
      '  --connection NAME                   a saved connection',
    ].join('\n'),
  noSuchConnection: () => 'See them with: longshore connections',
  outputExists: () => 'Use --overwrite to replace it.',
  kindHasKeys: () => 'Use --if-exists replace, merge or skip.',
  kindHasEntities: () => 'Use --append to add them, or --key COLUMN with --if-exists to update.',
  resumeInstead: ({ job }) =>
    `Go on with: longshore resume ${job}\nTo start again instead, use --if-exists or --append.`,
  deletesTooMany: () => 'If it is, add --yes, or go on with: longshore resume --yes',
  notConfirmed: () => 'In a script, add --yes.',
  deleteNeedsKeys: () => 'Use --key COLUMN.',
  cannotList: () => 'Use --kind, once for each.',
  badFilter: ({ filter, at }) =>
    `  ${filter.replaceAll(/\s/g, ' ')}\n  ${filter
      .slice(0, at)
      .replaceAll(/[^\u2e80-\ud7a3\uff00-\uff60]/g, ' ')
      .replaceAll(/\S/g, '  ')}^`,
  noCredentials: () => 'A key file is given with --credentials FILE.',
  overtaken: ({ job }) => `To resume anyway: longshore resume ${job} --yes`,
  inputMissing: ({ job }) => `longshore resume ${job} --file NEW_PATH`,
};

export const command = {
  remedies,
  checking: 'Checking',
  partChosen: (chosen: readonly string[], option: string) =>
    `Reading ${chosen.join(', ')}. To read another, use ${option}.`,
  profiling: 'Reading',
  encoding: 'Encoding',
  withBom: 'with BOM',
  delimiter: 'Delimiter',
  lineEnds: 'Line ends',
  header: 'Header',
  headerAt: (line: number | undefined) => (line === undefined ? 'none' : `line ${number(line)}`),
  rows: 'Rows',
  rowCount: (filled: number, empty: number) => `${number(filled)}${empty > 0 ? `, and ${number(empty)} empty` : ''}`,
  proposedMapping: 'Proposed mapping',
  savedMapping: (file: string) => `Saved the mapping as ${file}`,
  keptAsString: 'Kept as a string.',
  timesIn: (zone: string) => `Times that name no zone are read as ${zone}.`,
  titlesAbove: (line: number) => `The header is on line ${number(line)}; what is above it is not data.`,
  noHeader: 'The file has no header row, so its first line is data.',
  uploading: (file: string, kind: string, target: string, place: string) =>
    `Uploading ${file} to ${kind} in ${target} (${place})`,
  rehearsing: (file: string, kind: string, target: string, place: string) =>
    `Dry run of ${file} to ${kind} in ${target} (${place}); nothing is written`,
  resuming: (job: string, kind: string, target: string, place: string) => `Job ${job}: ${kind} in ${target} (${place})`,
  usingMapping: (file: string) => `Using the mapping in ${file}`,
  sameColumns: (file: string, job: string) =>
    `${file} had the same columns. To see its mapping and options: longshore again ${job} --print`,
  downloading: (kinds: string, target: string, place: string) => `Downloading ${kinds} from ${target} (${place})`,
  deleting: (amount: number, kinds: string, target: string, place: string) =>
    `Deleting ${entities(amount)} of ${kinds} from ${target} (${place})`,
  copying: (kinds: string, from: string, toKinds: string, target: string, place: string) =>
    `Copying ${kinds} from ${from} to ${toKinds} in ${target} (${place})`,
  undoing: (job: string, amount: number, target: string, place: string) =>
    `Undoing job ${job}: up to ${entities(amount)} in ${target} (${place})`,
  typeKind: (kind: string) => `Type ${kind} to go on: `,
  goOn: 'Go on? [y/N] ',
  atLeast: 'This store cannot count quickly, so the job may be larger.',
  namespaces: (all: readonly string[]) => `Namespaces: ${all.join(', ')}`,
  howToUndo: (job: string) => `To take it back: longshore undo ${job}`,
  listedAt: (file: string) => `They are listed in ${file}`,
  estimate: (time: string, limit: string, amount: number, sent: number) =>
    `Estimate: ${time}, ${limit}; ${entities(amount)}, ${bytes(sent)} to move`,
  cost: (amount: number) => `about ${dollars(amount)}`,
  free: 'within the free quota',
  risingKeys:
    'The keys are in order, which can slow writes at high rates. Allocated IDs (key: auto) or "prefix: hash" on the key spread them.',
  risingValues: (name: string) =>
    `The values of ${name} are in order, which can slow writes at high rates. "indexed: false" on it avoids that.`,
  progress: (done: number, all: number | undefined) =>
    all === undefined ? number(done) : `${number(done)} of ${number(all)}`,
  perSecond: (rate: number) => `${number(rate)}/s`,
  left: (seconds: number) => `${duration(seconds)} left`,
  pausing: 'Pausing. Press Ctrl-C again to stop at once; that is safe too.',
  dryTotals: (read: number, toWrite: number, skipped: number, rejected: number) =>
    `${number(read)} read, ${number(toWrite)} to write, ${number(skipped)} to skip, ${number(rejected)} rejected`,
  moreRejects: (more: number) => `… and ${count(more, 'more row')}`,
  alike: (more: number) => `(and ${rows(more)} like it)`,
  rejectsAt: (file: string) => `The rejected rows are in ${file}`,
  howToRetry: (job: string) => `Correct them there, then run: longshore retry ${job}`,
  howToResume: (job: string) => `Go on with: longshore resume ${job}`,
  noJobs: 'There are no jobs yet.',
  cleared: (jobs: number) => `Removed ${count(jobs, 'ended job')} from the history.`,
  jobColumns: ['JOB', 'STATE', 'DONE', 'WHAT', 'WHERE', 'DISK'],
  paceChanged: (job: string) => `Changed the pace of job ${job}.`,
};
