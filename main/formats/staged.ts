// A staged file holds each row of a `RowSource` as three 32-bit numbers (its line and two lengths), its content as
// JSON, and its raw text. Unfinished jobs keep such files, so this layout is part of the journal's format.
import type { Problem } from '../../common/problems.ts';
import type { Layout } from '../../common/reading.ts';
import { BLOCK_BYTES, MAX_BLOCK_RECORDS } from './csv/blocks.ts';
import { openInput, readAt } from './input.ts';
import { type Block, type Cells, type InputRecord, type Position, type Reader, SORT, withSorts } from './records.ts';
import type { SourceCells, SourceRow } from './rows.ts';

const HEAD_BYTES = 12;
/** A record's span is where its content starts, where its raw text starts, and its end. */
const SPAN = 3;

type StagedCells = readonly [sorts: string, cells: readonly string[], places?: readonly number[]];

const stagedCells = ({ sorts, cells, places }: SourceCells): StagedCells =>
  places ? [sorts, cells, places] : [sorts, cells];

/** A cell for each of the first `width` columns. */
export function spread({ cells, sorts, places }: SourceCells, width: number): Cells {
  const all = Array<string>(width).fill('');
  const allSorts = Array<string>(width).fill(SORT.absent);
  for (let at = 0; at < cells.length; at++) {
    const place = places?.[at] ?? at;
    if (place >= width) continue;
    all[place] = cells[at]!;
    allSorts[place] = sorts[at]!;
  }
  return withSorts(all, allSorts.join(''));
}

export function stagedRows(rows: readonly SourceRow[]): Uint8Array {
  const contents = rows.map(({ content }) =>
    JSON.stringify(content && 'cells' in content ? stagedCells(content) : content),
  );
  const most = rows.reduce((total, { raw }, at) => total + HEAD_BYTES + 3 * (raw.length + contents[at]!.length), 0);
  const bytes = Buffer.allocUnsafe(most);
  let length = 0;
  for (const [at, { line, raw }] of rows.entries()) {
    const contentLength = bytes.write(contents[at]!, length + HEAD_BYTES);
    const rawLength = bytes.write(raw, length + HEAD_BYTES + contentLength);
    bytes.writeUInt32LE(line, length);
    bytes.writeUInt32LE(contentLength, length + 4);
    bytes.writeUInt32LE(rawLength, length + 8);
    length += HEAD_BYTES + contentLength + rawLength;
  }
  return bytes.subarray(0, length);
}

const rowLengthAt = (bytes: Buffer, start: number): number =>
  HEAD_BYTES + bytes.readUInt32LE(start + 4) + bytes.readUInt32LE(start + 8);

/** Each row is there twice, so a block of twice the bytes holds as much as one of CSV. */
async function* blocks(file: string, _: Layout, from?: Position, blockBytes = BLOCK_BYTES): AsyncGenerator<Block> {
  await using input = await openInput(file);
  for (let offset = from?.offset ?? 0; ;) {
    let bytes = await readAt(input, offset, 2 * blockBytes + HEAD_BYTES);
    if (bytes.length === 0) return;
    if (rowLengthAt(bytes, 0) > bytes.length) bytes = await readAt(input, offset, rowLengthAt(bytes, 0));
    const spans: number[] = [];
    const lines: number[] = [];
    let start = 0;
    while (lines.length < MAX_BLOCK_RECORDS && start + HEAD_BYTES <= bytes.length) {
      const end = start + rowLengthAt(bytes, start);
      if (end > bytes.length && start > 0) break;
      spans.push(start + HEAD_BYTES, start + HEAD_BYTES + bytes.readUInt32LE(start + 4), end);
      lines.push(bytes.readUInt32LE(start));
      start = end;
    }
    offset += start;
    yield {
      bytes: bytes.subarray(0, start),
      spans: Uint32Array.from(spans),
      lines: Uint32Array.from(lines),
      next: { offset },
      end: offset,
    };
  }
}

function* parse({ bytes, spans }: Block, { columns }: Layout): Generator<InputRecord> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < spans.length; at += SPAN) {
    const content = JSON.parse(buffer.toString('utf8', spans[at], spans[at + 1])) as
      [string, string[], number[]?] | Problem | null;
    if (!Array.isArray(content)) {
      yield content;
      continue;
    }
    const [sorts, cells, places] = content;
    const isWhole = !places && cells.length >= columns.length;
    yield isWhole ? withSorts(cells, sorts) : spread({ cells, sorts, places }, columns.length);
  }
}

export const stagedReader: Omit<Reader, 'rejectsFile'> = {
  blocks,
  parse,
  raw: ({ bytes, spans }, record) => bytes.subarray(spans[record * SPAN + 1], spans[record * SPAN + 2]),
};
