import { Failure } from '../../../common/problems.ts';
import type { Dialect, Layout } from '../../../common/reading.ts';
import { openInput, readAt } from '../input.ts';
import type { Block, Position } from '../records.ts';
import { codeUnitsOf, unitSizeOf } from '../text.ts';
import { FLAW, RecordScanner } from './scanner.ts';

/** Large enough that journalling each block is cheap, small enough that a few in flight take little memory. */
export const BLOCK_BYTES = 640 * 1024;
export const MAX_BLOCK_RECORDS = 5000;
/** Past this a line cannot even be kept as a reject, and the file is surely not CSV. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** A record's span is its start, its end and its flaw. */
export const SPAN = 3;

export type CsvPosition = { readonly offset: number; readonly line: number; readonly brokenUntil: number };

interface Cut {
  readonly dialect: Dialect & { readonly totalsAt?: number | undefined };
  readonly from: CsvPosition;
  readonly endsFile: boolean;
  readonly blockBytes: number;
  /** Return what is whole, even if more of the file would fill the block. */
  readonly partial?: boolean;
}

/** The first block in `bytes`, which start at `from`. Undefined if it takes more of the file. */
export function cutBlock(bytes: Buffer, { dialect, from, endsFile, blockBytes, partial }: Cut): Block | undefined {
  const unitSize = unitSizeOf(dialect.encoding);
  const units = codeUnitsOf(bytes, dialect.encoding);
  const scanner = new RecordScanner(dialect);
  scanner.brokenUntil = Math.max(0, from.brokenUntil - from.offset) / unitSize;
  const spans: number[] = [];
  const lines: number[] = [];
  let line = from.line;
  let start = 0;
  while (start < Math.min(bytes.length, blockBytes) && lines.length < MAX_BLOCK_RECORDS) {
    if (!scanner.scan(units, start / unitSize, endsFile)) {
      if (partial) break;
      return undefined;
    }
    // Half a code unit at the end of a file belongs to the last record, which then fails to decode.
    const isLast = endsFile && scanner.end === units.length;
    const flaw = from.offset + start === dialect.totalsAt ? FLAW.totalsRow : scanner.flaw;
    spans.push(start, isLast ? bytes.length : scanner.end * unitSize, flaw);
    lines.push(line);
    line += scanner.lines;
    start = isLast ? bytes.length : scanner.next * unitSize;
  }
  const offset = from.offset + start;
  const next: CsvPosition = { offset, line, brokenUntil: from.offset + scanner.brokenUntil * unitSize };
  return {
    bytes: bytes.subarray(0, start),
    spans: Uint32Array.from(spans),
    lines: Uint32Array.from(lines),
    next,
    end: offset,
  };
}

export async function* readBlocks(
  file: string,
  layout: Layout,
  position?: Position,
  blockBytes = BLOCK_BYTES,
): AsyncGenerator<Block> {
  await using input = await openInput(file);
  let from = (position as CsvPosition | undefined) ?? { ...layout.dataStart, brokenUntil: 0 };
  for (let wanted = blockBytes + (blockBytes >> 3); ;) {
    const bytes = await readAt(input, from.offset, wanted);
    if (bytes.length === 0) return;
    const block = cutBlock(bytes, { dialect: layout, from, endsFile: bytes.length < wanted, blockBytes });
    if (block) {
      from = block.next as CsvPosition;
      wanted = block.bytes.length + (block.bytes.length >> 3) + 4096;
      yield block;
    } else if (wanted >= MAX_LINE_BYTES) {
      throw new Failure({ code: 'lineTooLong', line: from.line, limit: MAX_LINE_BYTES });
    } else {
      wanted = Math.min(wanted * 2, MAX_LINE_BYTES);
    }
  }
}
