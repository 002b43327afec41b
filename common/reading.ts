import { z } from 'zod';
import { type Encoding, ENCODING_NAMES, encodingNamed } from './encodings.ts';
import { INPUT_FORMATS } from './formats.ts';
import type { PropertyType } from './mapping.ts';
import { say } from './messages/index.ts';
import type { Problem } from './problems.ts';

export const DELIMITER_NAMES = { comma: ',', semicolon: ';', tab: '\t', pipe: '|', space: ' ' } as const;

const delimiterNamed = (given: unknown): unknown =>
  given === '\\t' ? '\t' : (new Map<unknown, string>(Object.entries(DELIMITER_NAMES)).get(given) ?? given);

const isKnownTo =
  (lookUp: (zone: string) => object) =>
  (zone: string): boolean => {
    try {
      return zone === 'UTC' || Boolean(lookUp(zone));
    } catch {
      return false;
    }
  };

const expectedZone = { error: () => say.expected.zone };
export const zoneSchema = z.string().refine(
  isKnownTo((timeZone) => new Intl.DateTimeFormat('en', { timeZone })),
  expectedZone,
);
/** Intl guesses at abbreviations, and takes BST for Dhaka. Temporal does not, but stored mappings may hold them. */
export const newZoneSchema = zoneSchema.refine(isKnownTo(Temporal.Now.zonedDateTimeISO), expectedZone);
export const decimalSchema = z.enum(['point', 'comma']);
export type DecimalMark = z.infer<typeof decimalSchema>;

const encodingSchema = z.preprocess(
  (given) => (typeof given === 'string' && encodingNamed(given)) || given,
  z.enum(ENCODING_NAMES),
);

const name = z.string().min(1);

/** How to read a file. Only what the user fixed is given; the rest is detected. */
export const readingSchema = z.strictObject({
  format: z.enum(INPUT_FORMATS).optional().describe("Known from the file's name unless set"),
  member: name.optional().describe('The file to read in a .zip'),
  records: name.optional().describe('In XML or JSON: the path to the records, such as /book/article'),
  sheet: name.optional().describe('In a workbook'),
  table: name.optional().describe('In a database'),
  query: name.optional().describe('In a database: a SELECT to read in place of a table'),
  fromKinds: z.array(name).min(1).optional().describe('In a backup: the kinds to read'),
  fromNamespace: z.string().optional().describe('In a backup: the namespace to read'),
  encoding: encodingSchema.optional().describe('Detected unless set'),
  expectEncoding: encodingSchema.optional().describe('The encoding, unless the file turns out to be Unicode'),
  delimiter: z
    .preprocess(
      delimiterNamed,
      z.string().regex(/^(?:[\t -!#-/:-@[-`{-~]|[,;|] )$/, { error: () => say.expected.delimiter }),
    )
    .optional()
    .describe('In CSV: one character, or comma, semicolon, tab, pipe or space'),
  quotes: z.enum(['loose', 'strict', 'none']).optional().describe('In CSV: loose takes a quote inside a cell for text'),
  lineEnd: z.enum(['lf', 'crlf', 'cr']).optional().describe('In CSV: the only line end that ends a row'),
  header: z.boolean().optional().describe('False where the first row is data'),
  headerRow: z.int().positive().optional().describe('The line that has the column names'),
  dataRow: z.int().positive().optional().describe('The line on which the data begins'),
  totalsRow: z.enum(['skip', 'keep']).optional().describe('What becomes of a last row that is a total'),
  formulas: z.enum(['guarded', 'plain']).optional().describe('Whether an apostrophe before = + - or @ is only a guard'),
  columns: z.array(z.string()).min(1).optional().describe('In CSV or a workbook: names for the columns, in order'),
  shortRows: z.enum(['reject', 'null']).optional().describe('In CSV: what becomes of a row that lacks its last cells'),
  numberedAs: name
    .optional()
    .describe("In CSV or XML: a column to add, with each record's number. In XML it starts with @"),
  optionalColumns: z.array(z.string()).optional().describe('In JSON or XML: columns that no record need have'),
  decimal: decimalSchema.optional().describe('The decimal mark of the whole file'),
  dateFormat: z.string().min(1).optional().describe("As a timestamp's format, for the whole file"),
  zone: zoneSchema.optional().describe('For times that name no zone: UTC unless set'),
});

export type Reading = z.infer<typeof readingSchema>;

export interface Dialect {
  readonly encoding: Encoding;
  /** One ASCII character. A space after it means that a space may follow it in the file, and is not data. */
  readonly delimiter: string;
  readonly quotes: NonNullable<Reading['quotes']>;
  /** Undefined where any line end ends a line. */
  readonly onlyLineEnd: Reading['lineEnd'];
}

/** A choice of what to read, in a source that holds several things. */
export interface Part {
  readonly option: 'member' | 'records' | 'sheet' | 'table' | 'fromKinds' | 'fromNamespace';
  readonly chosen: readonly string[];
  readonly choices: readonly string[];
}

/** Everything needed to read a file's records, detected or fixed. */
export interface Layout extends Dialect {
  readonly format: NonNullable<Reading['format']>;
  readonly bom: boolean;
  readonly lineEnd: NonNullable<Reading['lineEnd']>;
  readonly headerRow: number | undefined;
  readonly columns: readonly string[];
  /** Columns past this many have blank headers, and a row may stop short of them. */
  readonly requiredCells: number;
  /** How many cells most rows have. */
  readonly usualCells: number;
  readonly dataStart: { readonly offset: number; readonly line: number };
  /** The byte offset of a totals row that is to be skipped. */
  readonly totalsAt: number | undefined;
  readonly guardsFormulas: boolean;
  readonly shortRows?: Reading['shortRows'];
  /** In a file of whole entities, their kinds. */
  readonly kinds?: readonly string[];
  readonly parts?: readonly Part[] | undefined;
  /** A row reader's own note of what it needs to write a rejects file. */
  readonly frame?: string | undefined;
  /** What the source itself declares of each column. */
  readonly types?: readonly (PropertyType | undefined)[] | undefined;
  /** A better name for the kind than the file's. */
  readonly name?: string | undefined;
  /** The file that the input was unpacked or read into. */
  readonly staged?: string | undefined;
  /** How many there are, where staging has counted them. */
  readonly records?: number | undefined;
  /** Where the input breaks off. The records before that can be read. */
  readonly broken?: Problem | undefined;
}

/** For the formats that have no dialect. */
export const PLAIN_LAYOUT = {
  encoding: 'utf-8',
  bom: false,
  delimiter: '\t',
  quotes: 'none',
  onlyLineEnd: 'lf',
  lineEnd: 'lf',
  headerRow: undefined,
  columns: [],
  requiredCells: 0,
  usualCells: 1,
  dataStart: { offset: 0, line: 1 },
  totalsAt: undefined,
  guardsFormulas: false,
} as const satisfies Omit<Layout, 'format'>;

export interface EncodingReading {
  readonly encoding: Encoding;
  readonly lines: readonly string[];
}

/** What detection made of a file. With a `doubt`, the layout is a best guess that must not be uploaded. */
export interface Detection {
  readonly layout: Layout;
  readonly doubt: Problem | undefined;
  /** The same lines in each likely encoding, when that is the doubt. */
  readonly readings: readonly EncodingReading[];
  readonly firstRows: readonly { readonly line: number; readonly cells: readonly string[] }[];
}
