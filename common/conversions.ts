import { z } from 'zod';
import { pythonSchema } from './bulkloader.ts';
import { splitName } from './formats.ts';
import type { Rejection } from './problems.ts';
import { decimalSchema, readingSchema, zoneSchema } from './reading.ts';

const name = z.string().min(1);
const text = z.string();
const pattern = name.describe('A regular expression. It ignores letter case if it starts with (?i)');

export const SIMPLE_STEPS = ['trim', 'upper', 'lower', 'title'] as const;

const stepSchema = z.union([
  z.enum(SIMPLE_STEPS),
  z.strictObject({ replace: name, with: text }),
  z.strictObject({ replacePattern: pattern, with: text.describe('$1 is the first group') }),
  z.strictObject({ extract: pattern }),
  z.strictObject({
    map: z.record(text, text),
    otherwise: text.optional().describe('For text that is not listed, which else stays as it is'),
  }),
]);

export const stepsSchema = z.array(stepSchema).optional().describe('Changes to the text, in order');

/** What a property's rule may say beyond its column and type. */
export const conversionFields = {
  value: text.optional().describe('The same text for every row, in place of a column'),
  template: name.optional().describe('Text with column names in braces, in place of a column'),
  items: z.array(name).min(1).optional().describe('Makes a list of those of these columns that are not empty'),
  findAll: pattern.optional().describe('Makes a list of every match of this regular expression'),
  steps: stepsSchema,
  default: text.optional().describe('The text that stands in for an empty cell'),
  hook: name.optional().describe('A converter in the hooks file'),
  embed: z.boolean().optional().describe('Dots in the name lead into embedded entities, as in address.city'),
  outputFormat: name.optional().describe('For timestamps and numbers: the pattern that a download writes them by'),
  fileName: name.optional().describe('For blobs as files: what a download calls each. {__sha1__} unless set'),
};

export const TESTS = ['is', 'isNot', 'matches', 'doesNotMatch', 'above', 'atLeast', 'below', 'atMost'] as const;

const oneOrMore = z.union([text, z.array(text)]).optional();
const bound = name.optional().describe('A number, or a date such as 2024-01-31');

const conditionSchema = z.strictObject({
  from: name,
  steps: stepsSchema,
  is: oneOrMore,
  isNot: oneOrMore,
  matches: pattern.optional(),
  doesNotMatch: pattern.optional(),
  above: bound,
  atLeast: bound,
  below: bound,
  atMost: bound,
});

const joinSchema = z.strictObject({
  file: name.describe('The name, with no folder, of a file beside the input or given by --join'),
  source: readingSchema.optional(),
  on: name.describe('The column of the input'),
  to: name.optional().describe('The column of the joined file, if it has another name'),
  as: name.optional().describe("Its columns are called AS/COLUMN. The file's name without its extension unless set"),
  steps: stepsSchema,
  unmatched: z.enum(['reject', 'empty', 'skip']).optional().describe('A row with no match is rejected unless set'),
});

/** What it takes to read a joined file, before it is known which column is shared. */
export const joinSourceSchema = z.object(joinSchema.pick({ file: true, source: true, as: true }).shape);

const KEY_PARTS = ['id', 'kind', 'type'] as const;

export const outputSchema = z.strictObject({
  column: name,
  from: name.optional().describe("A property, __key__, or a path such as author/name. The column's name unless set"),
  template: name.optional().describe('Text with such paths in braces'),
  value: text.optional().describe('The same text for every entity'),
  item: z.int().optional().describe('For lists: one item, counted from 0, or from -1 at the end'),
  part: z.enum(KEY_PARTS).optional().describe('For keys: the ID or name, the kind, or which of id and name it has'),
  depth: z.int().optional().describe('With part: 0 is the root, and -1, the default, is the entity itself'),
  format: name.optional().describe('A date pattern, unix-seconds or unix-millis; or a number pattern such as #,##0.00'),
  zone: zoneSchema.optional(),
  decimal: decimalSchema.optional(),
  encoding: z.enum(['base64', 'hex', 'text', 'file']).optional(),
  fileName: conversionFields.fileName,
  separator: text.optional().describe('For lists: what stands between the items'),
  steps: stepsSchema,
  default: text.optional().describe('The text for a value that is missing, null or empty'),
  hook: conversionFields.hook,
  python: pythonSchema,
  list: z.boolean().optional().describe('With python: the result is a repeated element'),
  exact: z.boolean().optional().describe("Written by the property's own rule, so that it is read back unchanged"),
});

/** What a mapping may say beyond its key and properties. */
export const mappingConversionFields = {
  join: z.array(joinSchema).optional().describe('For uploads: files that add columns'),
  filter: z.array(conditionSchema).optional().describe('For uploads and copies: a row that fails any is skipped'),
  output: z.array(outputSchema).optional().describe('For downloads: columns to add, or to write differently'),
  outputOnly: z.boolean().optional().describe('A download has only the columns under output'),
};

/** The files that a job may run, read or write besides its own. Only the user names them, and never a mapping. */
export const attachmentsSchema = z.object({
  hooks: name.optional(),
  /** Handed to the hooks' `initialize`. */
  hookOptions: text.optional(),
  joins: z.array(name).optional(),
  /** The folder for blobs as files. */
  blobs: name.optional(),
});

/** What a download may be asked beyond its columns, with a mapping or without. */
export const shapeSchema = z.object({
  /** Paths such as author/name, each for one more column. */
  follow: z.array(name).optional(),
  /** For all timestamps, for all doubles, and for single properties. */
  dateFormat: name.optional(),
  numberFormat: name.optional(),
  formats: z.array(z.object({ property: name, format: name })).optional(),
  zone: zoneSchema.optional(),
  decimal: decimalSchema.optional(),
  blobName: name.optional(),
});

export type Shape = z.infer<typeof shapeSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Condition = z.infer<typeof conditionSchema>;
export type JoinRule = z.infer<typeof joinSchema>;
export type JoinSource = z.infer<typeof joinSourceSchema>;
export type OutputRule = z.infer<typeof outputSchema>;
export type Attachments = z.infer<typeof attachmentsSchema>;

/** What the columns of a joined file are called in the mapping. */
export const joinedName = ({ as, file }: JoinSource, column: string): string =>
  `${as ?? splitName(file).stem}/${column}`;

export interface DownloadPreview {
  readonly columns: readonly string[];
  readonly rows: readonly (string[] | Rejection)[];
}
