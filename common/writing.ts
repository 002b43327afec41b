import { z } from 'zod';
import { OUTPUT_ENCODING_NAMES, outputEncodingNamed } from './encodings.ts';
import { OUTPUT_FORMATS } from './formats.ts';
import { readingSchema } from './reading.ts';

/** How to write a download. Each format takes what concerns it. */
export const writingSchema = z.strictObject({
  format: z.enum(OUTPUT_FORMATS).optional().describe("Known from the file's name unless set"),
  encoding: z
    .preprocess(
      (name) => (typeof name === 'string' && outputEncodingNamed(name)) || name,
      z.enum(OUTPUT_ENCODING_NAMES),
    )
    .optional()
    .describe('UTF-8 unless set'),
  ...readingSchema.pick({ delimiter: true, header: true, formulas: true, records: true, sheet: true, table: true })
    .shape,
  bom: z.boolean().optional().describe('False to write Unicode CSV with no byte order mark'),
  xmlStyle: z.enum(['elements', 'attributes']).optional().describe('In XML: what properties are written as'),
  template: z.string().optional().describe('The text of each record, with column names in braces'),
  prolog: z.string().optional().describe('Text before the first record'),
  epilog: z.string().optional().describe('Text after the last record'),
  lineEnds: z.boolean().optional().describe('False to add no line end to the template, prolog or epilog'),
});

export type Writing = z.infer<typeof writingSchema>;

/** The fields of a larger request that say how to write, and that are set. */
export const writingOf = (request: Writing): Writing =>
  Object.fromEntries(
    Object.entries(request).filter(([name, value]) => name in writingSchema.shape && value !== undefined),
  );
