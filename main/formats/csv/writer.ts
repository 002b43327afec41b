import { readableAs } from '../../../common/encodings.ts';
import type { Writing } from '../../../common/writing.ts';
import { encodeLoosely } from '../text.ts';
import type { Writer } from '../writers.ts';
import { guardFormula } from './formulas.ts';

/** Quotes a cell that holds a quote, a line end or one of `separators`. */
export function cellQuoter(separators: string): (cell: string) => string {
  const needsQuotes = new RegExp(`["\\r\\n${separators.replace(/[\\\]^-]/g, '\\$&')}]`);
  return (cell) => (needsQuotes.test(cell) ? `"${cell.includes('"') ? cell.replaceAll('"', '""') : cell}"` : cell);
}

/** Every character must already be known to fit the encoding. */
export function csvRows(rows: readonly (readonly string[])[], writing: Writing): Uint8Array {
  const { encoding = 'utf-8', delimiter = ',', formulas } = writing;
  const quoted = cellQuoter(delimiter[0]!);
  const written = formulas === 'plain' ? quoted : (cell: string): string => quoted(guardFormula(cell));
  let text = '';
  for (const cells of rows) {
    for (let at = 0; at < cells.length; at++)
      text += at === 0 ? written(cells[0]!) : delimiter[0]! + written(cells[at]!);
    text += '\r\n';
  }
  return encodeLoosely(text, encoding);
}

/** Excel takes a file for Unicode only by its mark. */
export function csvHeader(names: readonly string[], writing: Writing): Uint8Array {
  const { encoding = 'utf-8', bom = true } = writing;
  return Buffer.concat([
    encodeLoosely(bom && encoding.startsWith('utf') ? '\ufeff' : '', encoding),
    csvRows([names], writing),
  ]);
}

export const csvWriter: Writer = {
  capacity: () => ({ sorts: [] }),

  encoder:
    ({ writing }) =>
    (rows) =>
      csvRows(rows, writing),

  async *file({ columns, writing }, runs) {
    const names = columns.map(({ name }) => name);
    if (writing.header !== false) yield csvHeader(names, writing);
    else if (writing.bom) yield encodeLoosely('\ufeff', writing.encoding ?? 'utf-8');
    for await (const { bytes } of runs) yield bytes;
  },

  /** The encoding and the delimiter are left to detection, since the file may be edited and saved in others. */
  readBack: ({ columns, writing: { encoding = 'utf-8', header, formulas = 'guarded' } }) => ({
    ...(header === false ? { header, dataRow: 1, columns: columns.map(({ name }) => name) } : { headerRow: 1 }),
    totalsRow: 'keep',
    formulas,
    expectEncoding: encoding.startsWith('utf') ? undefined : readableAs(encoding),
  }),
};
