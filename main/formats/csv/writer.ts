import { stringify } from 'csv-stringify/sync';
import type { OutputEncoding } from '../../../common/encodings.ts';
import { encodeLoosely } from '../text.ts';
import { guardFormula } from './formulas.ts';

export interface CsvStyle {
  readonly encoding: OutputEncoding;
  readonly delimiter: string;
}

/** Every character must already be known to fit the encoding. */
export function csvRows(rows: readonly (readonly string[])[], { encoding, delimiter }: CsvStyle): Uint8Array {
  const guarded = rows.map((cells) => cells.map(guardFormula));
  return encodeLoosely(
    stringify(guarded, { delimiter: delimiter[0]!, record_delimiter: '\r\n', quoted_match: /[\r\n]/ }),
    encoding,
  );
}

/** Excel takes a file for Unicode only by its mark. */
export function csvHeader(names: readonly string[], style: CsvStyle): Uint8Array {
  const mark = style.encoding.startsWith('utf') ? '\ufeff' : '';
  return Buffer.concat([encodeLoosely(mark, style.encoding), csvRows([names], style)]);
}
