import { parse } from 'csv-parse/sync';
import type { Problem } from '../../../common/problems.ts';
import type { Dialect, Layout } from '../../../common/reading.ts';
import type { Block, InputRecord } from '../records.ts';
import { decodeLoosely, decodeStrictly, encodeLoosely } from '../text.ts';
import { SPAN } from './blocks.ts';
import { FLAW, MAX_RECORD_BYTES } from './scanner.ts';

const FLAW_PROBLEMS: Record<number, Problem | null> = {
  [FLAW.unclosedQuote]: { code: 'unclosedQuote' },
  [FLAW.textAfterQuote]: { code: 'textAfterQuote' },
  [FLAW.strayQuote]: { code: 'strayQuote' },
  [FLAW.oversized]: { code: 'recordTooLong', limit: MAX_RECORD_BYTES },
  [FLAW.totalsRow]: null,
};

export const isBlank = (cell: string): boolean => cell.trim() === '';

export function rawRecord({ bytes, spans }: Block, record: number): Uint8Array {
  return bytes.subarray(spans[record * SPAN], spans[record * SPAN + 1]);
}

/** The end that csv-parse is told of: one that cannot be inside an unquoted cell. */
function recordEndOf({ onlyLineEnd }: Dialect): string {
  if (onlyLineEnd === 'crlf') return '\r\n';
  return onlyLineEnd === 'cr' ? '\r' : '\n';
}

function joinRecords(block: Block, records: readonly number[], dialect: Dialect): Buffer {
  const end = encodeLoosely(recordEndOf(dialect), dialect.encoding);
  const joined = Buffer.allocUnsafe(block.bytes.length + records.length * end.length);
  let length = 0;
  for (const record of records) {
    const raw = rawRecord(block, record);
    joined.set(raw, length);
    length += raw.length;
    for (const byte of end) joined[length++] = byte;
  }
  return joined.subarray(0, length);
}

function splitCells(text: string, dialect: Dialect, usualCells: number): string[][] {
  const { delimiter, quotes } = dialect;
  const end = recordEndOf(dialect);
  // csv-parse builds an error, stack and all, for each record that is not as long as its first.
  const lead = delimiter.repeat(usualCells - 1) + end;
  return parse(lead + text, {
    from: 2,
    delimiter: delimiter.length > 1 ? [delimiter, delimiter[0]!] : delimiter,
    record_delimiter: end,
    quote: quotes !== 'none',
    relax_quotes: true,
    relax_column_count: true,
  });
}

/** Each record's cells, however many. With `loosely`, bad bytes are let through for a person to look at. */
export function cellsOf(block: Block, dialect: Dialect, usualCells: number, loosely = false): InputRecord[] {
  const { encoding } = dialect;
  const records: InputRecord[] = [];
  let whole: number[] = [];
  for (let record = 0; record < block.lines.length; record++) {
    const flaw = block.spans[record * SPAN + 2]!;
    records.push(FLAW_PROBLEMS[flaw] ?? null);
    if (flaw === FLAW.none && block.spans[record * SPAN] !== block.spans[record * SPAN + 1]) whole.push(record);
  }

  let text = (loosely ? decodeLoosely : decodeStrictly)(joinRecords(block, whole, dialect), encoding);
  if (text === undefined) {
    const lines = new Map(whole.map((record) => [record, decodeStrictly(rawRecord(block, record), encoding)]));
    for (const [record, line] of lines) if (line === undefined) records[record] = { code: 'badBytes', encoding };
    whole = whole.filter((record) => records[record] === null);
    text = whole.map((record) => lines.get(record)! + recordEndOf(dialect)).join('');
  }

  const parsed = splitCells(text, dialect, usualCells);
  if (parsed.length !== whole.length && !loosely) throw new Error('The scanner and the parser disagree on where records end');
  for (const [place, record] of whole.entries()) records[record] = parsed[place] ?? null;
  return records;
}

export function parseBlock(block: Block, layout: Layout): InputRecord[] {
  return cellsOf(block, layout, layout.usualCells).map((record) =>
    Array.isArray(record) ? fitToColumns(record as string[], layout) : record,
  );
}

function fitToColumns(cells: string[], { columns, requiredCells, headerRow }: Layout): InputRecord {
  if (cells.every(isBlank)) return null;
  if (cells.length !== columns.length) {
    // Spreadsheets add and drop empty cells at the end of a row, which loses nothing.
    if (cells.length < requiredCells || !cells.slice(columns.length).every(isBlank)) {
      return { code: 'wrongCellCount', expected: columns.length, found: cells.length };
    }
    return columns.map((_, column) => cells[column] ?? '');
  }
  const repeatsHeader = headerRow !== undefined && cells.length > 1 && cells.every((cell, at) => cell.trim() === columns[at]);
  return repeatsHeader ? { code: 'repeatedHeader' } : cells;
}
