import type { Layout } from '../../../common/reading.ts';
import { type KeptReject, type Reader, REJECT_COLUMNS } from '../records.ts';
import { decodeLoosely, encodeLoosely } from '../text.ts';
import { readBlocks } from './blocks.ts';
import { guardFormula } from './formulas.ts';
import { parseBlock, rawRecord } from './parse.ts';
import { cellQuoter } from './writer.ts';

const LINE_ENDS = { lf: '\n', crlf: '\r\n', cr: '\r' } as const;

/** The notes go first, since a rejected row may have any number of cells or an open quote. Its own bytes follow. */
async function* rejectsFile(layout: Layout, rejects: AsyncIterable<KeptReject>): AsyncGenerator<Uint8Array> {
  const { delimiter, encoding, quotes } = layout;
  const lineEnd = encodeLoosely(LINE_ENDS[layout.lineEnd], encoding);
  const quoted = cellQuoter(`,;|\t${delimiter[0]!}`);
  const cells = (values: readonly string[], escapeFormulas: boolean): string =>
    quotes === 'none'
      ? values.map((value) => value.replaceAll(delimiter[0]!, ' ').replace(/[\r\n]|^[=+@-]/g, ' ')).join(delimiter)
      : values.map((value) => quoted(escapeFormulas ? guardFormula(value) : value)).join(delimiter);

  // Excel needs the mark to take a file for UTF-8.
  const mark = layout.bom || encoding.startsWith('utf') ? '\ufeff' : '';
  const isRetry = REJECT_COLUMNS.every((name, column) => layout.columns[column] === name);
  yield encodeLoosely(mark + cells([...(isRetry ? [] : REJECT_COLUMNS), ...layout.columns], false), encoding);
  yield lineEnd;
  for await (const { line, column, reason, raw } of rejects) {
    const earlier = isRetry ? earlierNotes(raw, layout) : undefined;
    const notes = cells([earlier?.line ?? String(line), column, reason], true) + delimiter;
    yield Buffer.concat([encodeLoosely(notes, encoding), raw.subarray(earlier?.bytes), lineEnd]);
  }
}

/** A row that is rejected again keeps its line in the first file, and has its other notes replaced. */
function earlierNotes(raw: Uint8Array, { delimiter, encoding }: Layout): { line: string; bytes: number } | undefined {
  const mark = RegExp.escape(delimiter[0]!);
  const cell = `(?:"(?:[^"]|"")*"|[^${mark}]*)${mark}${delimiter.length > 1 ? ' ?' : ''}`;
  const notes = new RegExp(`^(?="?(\\d*))(?:${cell}){3}`).exec(decodeLoosely(raw, encoding));
  return notes ? { line: notes[1]!, bytes: encodeLoosely(notes[0], encoding).length } : undefined;
}

export const csvReader: Reader = { blocks: readBlocks, parse: parseBlock, raw: rawRecord, rejectsFile };
