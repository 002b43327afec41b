import type { OutputEncoding } from '../../../common/encodings.ts';
import { encodeLoosely } from '../text.ts';
import { guardFormula } from './formulas.ts';

export interface CsvStyle {
  readonly encoding: OutputEncoding;
  readonly delimiter: string;
}

/** Quotes a cell that holds a quote, a line end or one of `separators`. */
export function cellQuoter(separators: string): (cell: string) => string {
  const needsQuotes = new RegExp(`["\\r\\n${separators.replace(/[\\\]^-]/g, '\\$&')}]`);
  return (cell) => (needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
}

/** Every character must already be known to fit the encoding. */
export function csvRows(rows: readonly (readonly string[])[], { encoding, delimiter }: CsvStyle): Uint8Array {
  const quoted = cellQuoter(delimiter[0]!);
  return encodeLoosely(
    rows.map((cells) => `${cells.map((cell) => quoted(guardFormula(cell))).join(delimiter[0])}\r\n`).join(''),
    encoding,
  );
}

/** Excel takes a file for Unicode only by its mark. */
export function csvHeader(names: readonly string[], style: CsvStyle): Uint8Array {
  const mark = style.encoding.startsWith('utf') ? '\ufeff' : '';
  return Buffer.concat([encodeLoosely(mark, style.encoding), csvRows([names], style)]);
}
