import { stringify } from 'csv-stringify/sync';
import type { Layout } from '../../../common/reading.ts';
import { type KeptReject, type Reader, REJECT_COLUMNS } from '../records.ts';
import { encodeLoosely } from '../text.ts';
import { readBlocks } from './blocks.ts';
import { parseBlock, rawRecord } from './parse.ts';

const LINE_ENDS = { lf: '\n', crlf: '\r\n', cr: '\r' } as const;

/** The notes go first, since a rejected row may have any number of cells or an open quote. Its own bytes follow. */
async function* rejectsFile(layout: Layout, rejects: AsyncIterable<KeptReject>): AsyncGenerator<Uint8Array> {
  const { delimiter, encoding, quotes } = layout;
  const lineEnd = encodeLoosely(LINE_ENDS[layout.lineEnd], encoding);
  const cells = (values: readonly string[], escapeFormulas: boolean): string =>
    quotes === 'none'
      ? values.map((value) => value.replaceAll(delimiter[0]!, ' ').replace(/[\r\n]|^[=+@-]/g, ' ')).join(delimiter)
      : stringify([values], { delimiter, eof: false, quoted_match: /[\r\n,;|\t]/, escape_formulas: escapeFormulas });

  // Excel needs the mark to take a file for UTF-8.
  const mark = layout.bom || encoding.startsWith('utf') ? '\ufeff' : '';
  yield encodeLoosely(mark + cells([...REJECT_COLUMNS, ...layout.columns], false), encoding);
  yield lineEnd;
  for await (const { line, column, reason, raw } of rejects) {
    yield Buffer.concat([
      encodeLoosely(cells([String(line), column, reason], true) + delimiter, encoding),
      raw,
      lineEnd,
    ]);
  }
}

export const csvReader: Reader = { blocks: readBlocks, parse: parseBlock, raw: rawRecord, rejectsFile };
