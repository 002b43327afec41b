import { parse } from 'csv-parse/sync';
import type { Problem } from '../../../common/problems.ts';
import type { Dialect, Layout } from '../../../common/reading.ts';
import { type Block, hasCells, type InputRecord, SORT, withSorts } from '../records.ts';
import { decodeLoosely, decodeStrictly, encodeAscii, toUtf8 } from '../text.ts';
import { SPAN } from './blocks.ts';
import { unguardFormula } from './formulas.ts';
import { FLAW, MAX_RECORD_BYTES } from './scanner.ts';

const FLAW_PROBLEMS: Record<number, Problem | null> = {
  [FLAW.unclosedQuote]: { code: 'unclosedQuote' },
  [FLAW.textAfterQuote]: { code: 'textAfterQuote' },
  [FLAW.strayQuote]: { code: 'strayQuote' },
  [FLAW.oversized]: { code: 'recordTooLong', limit: MAX_RECORD_BYTES },
  [FLAW.totalsRow]: null,
};

const SLICE_BYTES = 32 * 1024;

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
  const end = encodeAscii(recordEndOf(dialect), dialect.encoding);
  const { bytes, spans } = block;
  const joined = Buffer.allocUnsafe((spans.at(-2) ?? 0) - (spans[0] ?? 0) + records.length * end.length);
  let length = 0;
  let runStart = 0;
  let runEnd = -1;
  const copyRun = (): void => {
    joined.set(bytes.subarray(runStart, runEnd), length);
    joined.set(end, length + runEnd - runStart);
    length += runEnd - runStart + end.length;
  };
  for (const record of records) {
    const start = spans[record * SPAN]!;
    // Neighbours that already have the right line end between them are copied as one.
    if (end.length > 1 || start !== runEnd + 1 || bytes[runEnd] !== end[0]) {
      if (runEnd >= 0) copyRun();
      runStart = start;
    }
    runEnd = spans[record * SPAN + 1]!;
  }
  if (runEnd >= 0) copyRun();
  return joined.subarray(0, length);
}

function splitCells(utf8: Buffer, dialect: Dialect, usualCells: number): string[][] {
  const { delimiter, quotes } = dialect;
  const end = recordEndOf(dialect);
  // csv-parse builds an error, stack and all, for each record that is not as long as its first.
  const lead = delimiter.repeat(usualCells - 1) + end;
  return parse(Buffer.concat([Buffer.from(lead), utf8]), {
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

  const joined = joinRecords(block, whole, dialect);
  let utf8 = loosely ? Buffer.from(decodeLoosely(joined, encoding)) : toUtf8(joined, encoding);
  if (utf8 === undefined) {
    const lines = new Map(whole.map((record) => [record, decodeStrictly(rawRecord(block, record), encoding)]));
    for (const [record, line] of lines) if (line === undefined) records[record] = { code: 'badBytes', encoding };
    whole = whole.filter((record) => records[record] === null);
    utf8 = Buffer.from(whole.map((record) => lines.get(record)! + recordEndOf(dialect)).join(''));
  }

  const parsed = splitCells(utf8, dialect, usualCells);
  if (parsed.length !== whole.length && !loosely)
    throw new Error('The scanner and the parser disagree on where records end');
  for (const [place, record] of whole.entries()) records[record] = parsed[place] ?? null;
  return records;
}

/** A slice at a time, so that cells are garbage before the collector has had to copy them. */
export function* parseBlock(block: Block, layout: Layout): Generator<InputRecord> {
  const { spans, lines } = block;
  for (let first = 0, end = 0; first < lines.length; first = end) {
    while (end < lines.length && spans[end * SPAN]! - spans[first * SPAN]! < SLICE_BYTES) end++;
    const slice = { ...block, spans: spans.subarray(first * SPAN, end * SPAN), lines: lines.subarray(first, end) };
    for (const record of cellsOf(slice, layout, layout.usualCells)) {
      yield hasCells(record)
        ? fitToColumns(layout.guardsFormulas ? record.map(unguardFormula) : record, layout)
        : record;
    }
  }
}

function fitToColumns(cells: readonly string[], { columns, requiredCells, headerRow, shortRows }: Layout): InputRecord {
  if (cells.every(isBlank)) return null;
  if (cells.length < columns.length && shortRows === 'null') {
    const sorts = SORT.loose.repeat(cells.length).padEnd(columns.length, SORT.null);
    return withSorts(
      columns.map((_, column) => cells[column] ?? ''),
      sorts,
    );
  }
  if (cells.length !== columns.length) {
    // Spreadsheets add and drop empty cells at the end of a row, which loses nothing.
    if (cells.length < requiredCells || !cells.slice(columns.length).every(isBlank)) {
      return { code: 'wrongCellCount', expected: columns.length, found: cells.length };
    }
    return columns.map((_, column) => cells[column] ?? '');
  }
  return headerRow !== undefined && repeatsHeader(cells, columns) ? { code: 'repeatedHeader' } : cells;
}

export const repeatsHeader = (cells: readonly string[], columns: readonly string[]): boolean =>
  cells.length > 1 && cells.every((cell, at) => cell.trim() === columns[at]);
