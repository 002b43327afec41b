import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import type { Detection, Dialect, Layout, Reading } from '../../../common/reading.ts';
import { byteOrderMarkOf, detectEncoding } from '../encoding/detect.ts';
import { openInput, readAt } from '../input.ts';
import { hasCells, type InputRecord, MAX_COLUMNS } from '../records.ts';
import { decodeLoosely, decodeStrictly, unitSizeOf } from '../text.ts';
import { type CsvPosition, cutBlock, SPAN } from './blocks.ts';
import { detectDelimiter } from './delimiter.ts';
import { unguardFormula } from './formulas.ts';
import { findTableStart, nameColumns, type Row, type TableStart, usualWidth } from './header.ts';
import { cellsOf, isBlank, rawRecord } from './parse.ts';
import { MAX_RECORD_BYTES } from './scanner.ts';
import { findTotalsRow } from './totals-row.ts';

const HEAD_BYTES = 64 * 1024;
const HEAD_LINES = 30;
export const JUDGED_ROWS = 100;
const SHOWN_ROWS = 12;
const SHOWN_CELLS = 30;

interface Request {
  readonly file: string;
  readonly size: number;
  readonly format: Layout['format'];
  readonly reading: Reading;
  readonly headOnly: boolean;
}

/** The start of a file, cut into records by one dialect. */
interface Head {
  readonly rows: readonly Row[];
  readonly records: readonly { line: number; offset: number; raw: Uint8Array; content: InputRecord }[];
  readonly next: CsvPosition;
}

export async function detectCsv({ file, size, format, reading, headOnly }: Request): Promise<Detection> {
  await using input = await openInput(file);
  let bytes = await readAt(input, 0, HEAD_BYTES);
  const wantedLines = HEAD_LINES + (reading.dataRow ?? reading.headerRow ?? 0);
  while (
    bytes.length < Math.min(size, 2 * MAX_RECORD_BYTES) &&
    bytes.toString('latin1').split(/\r\n|[\r\n]/, wantedLines).length < wantedLines
  ) {
    bytes = await readAt(input, 0, bytes.length * 4);
  }

  const { encoding, readings } = reading.encoding
    ? { encoding: reading.encoding, readings: [] }
    : await detectEncoding(file, bytes, headOnly && bytes.length < size, reading.expectEncoding);
  const mark = byteOrderMarkOf(bytes);
  const bom = mark?.encoding === encoding;
  const markLength = bom ? mark.bytes.length : 0;
  const opening = decodeLoosely(bytes.subarray(markLength, markLength + 8192), encoding);
  if (isBinary(opening, bytes) && !reading.encoding && !bom && !reading.formulas)
    throw new Failure({ code: 'notText', file });

  // Excel reads and writes a first line such as "sep=;".
  const declared = /^"?sep=([\t,;|])"?(?:\r\n|[\r\n])/i.exec(opening);
  const from = {
    offset: markLength + (declared?.[0].length ?? 0) * unitSizeOf(encoding),
    line: declared ? 2 : 1,
    brokenUntil: 0,
  };
  const dialectWith = (delimiter: string): Dialect => ({
    encoding,
    delimiter,
    quotes: reading.quotes ?? 'loose',
    onlyLineEnd: reading.lineEnd,
  });
  const headWith = (delimiter: string): Head =>
    readHead(bytes, from, bytes.length >= size, dialectWith(delimiter), wantedLines);
  // Longshore's own files begin with a name that shows the delimiter.
  const own = /^"?__(key|line)__"?(?:(\t|[,;|] ?)|[\r\n])/.exec(opening);
  const fixedDelimiter =
    reading.delimiter ??
    declared?.[1] ??
    (own ? (own[2] ?? ',') : undefined) ??
    (reading.format === 'tsv' ? '\t' : undefined);
  const guess = fixedDelimiter
    ? { delimiter: fixedDelimiter, doubt: undefined }
    : detectDelimiter((delimiter) => headWith(delimiter).rows, format === 'tsv' ? '\t' : ',');

  const dialect = dialectWith(guess.delimiter);
  const head = headWith(guess.delimiter);
  if (head.records.length === 0 && bytes.length < size)
    throw new Failure({ code: 'lineTooLong', line: 1, limit: 2 * MAX_RECORD_BYTES });
  const guardsFormulas = (reading.formulas ?? (own?.[1] === 'key' ? 'guarded' : 'plain')) === 'guarded';
  const start = tableStart(head, { ...reading, headerRow: reading.headerRow ?? (own ? 1 : undefined) }, file);
  const row = guardsFormulas ? { ...start.row, cells: start.row.cells.map(unguardFormula) } : start.row;
  const table = describeTable(head, { ...start, row }, reading, dialect);
  const totals =
    reading.totalsRow === 'keep' ? undefined : await findTotalsRow(input, size, table.dataStart.offset, dialect);

  const doubts: (Problem | undefined | false)[] = [
    readings.length > 0 && {
      code: 'encodingDoubt',
      readings: readings.map(({ encoding: each, lines }) => ({ encoding: each, line: excerpt(lines[0] ?? '') })),
    },
    table.doubt,
    reading.headerRow === undefined && guess.doubt,
    start.doubt,
    totals && !reading.totalsRow && { code: 'totalsRow', text: excerpt(totals.text) },
  ];
  const { doubt: _, ...shape } = table;
  return {
    layout: {
      ...dialect,
      ...shape,
      format,
      bom,
      lineEnd: reading.lineEnd ?? lineEndOf(opening),
      totalsAt: totals?.offset,
      guardsFormulas,
      shortRows: reading.shortRows,
    },
    doubt: doubts.find((each) => each !== false && each !== undefined),
    readings,
    firstRows: shownRows(head.rows),
  };
}

export const shownRows = (rows: readonly Row[]): Row[] =>
  rows.slice(0, SHOWN_ROWS).map(({ line, cells }) => ({ line, cells: cells.slice(0, SHOWN_CELLS).map(excerpt) }));

/** Archives, workbooks and other files that were only named like text. */
function isBinary(opening: string, bytes: Buffer): boolean {
  const controls = opening.match(/[\0-\x08\x0e-\x1a]/g)?.length ?? 0;
  return (
    /^(?:PK\x03\x04|\x1f\x8b|\xd0\xcf\x11\xe0|%PDF-)/.test(bytes.toString('latin1', 0, 5)) ||
    (controls > 8 && controls > opening.length / 16)
  );
}

function lineEndOf(opening: string): Layout['lineEnd'] {
  const first = /\r*\n|\r/.exec(opening)?.[0] ?? '\n';
  if (first === '\r') return 'cr';
  return first === '\n' ? 'lf' : 'crlf';
}

function readHead(bytes: Buffer, from: CsvPosition, endsFile: boolean, dialect: Dialect, wantedLines: number): Head {
  const whole = cutBlock(bytes.subarray(from.offset), {
    dialect,
    from,
    endsFile,
    blockBytes: Infinity,
    partial: true,
  })!;
  const count = Math.min(whole.lines.length, JUDGED_ROWS + wantedLines);
  const block = { ...whole, lines: whole.lines.subarray(0, count) };
  const records = cellsOf(block, dialect, 1, true).map((content, record) => ({
    line: block.lines[record]!,
    offset: from.offset + block.spans[record * SPAN]!,
    raw: rawRecord(block, record),
    content,
  }));
  const rows = records.flatMap(({ line, content }) => (hasCells(content) ? [{ line, cells: content }] : []));
  return { rows, records, next: whole.next as CsvPosition };
}

export function tableStart(
  { rows, records }: Pick<Head, 'rows' | 'records'>,
  { header, headerRow, dataRow }: Reading,
  file: string,
): TableStart {
  const fixedLine = header === false ? dataRow : headerRow;
  if (fixedLine !== undefined && records.length > 0) {
    const row = rows.find(({ line }) => (header === false ? line >= fixedLine : line === fixedLine));
    if (!row) throw new Failure({ code: 'noSuchRow', line: fixedLine });
    return { row, isHeader: header !== false, doubt: undefined };
  }
  const start = findTableStart(rows, header);
  const broken = records.find(({ content }) => content !== null && !hasCells(content));
  if (!start && !broken) throw new Failure({ code: 'emptyFile', file });
  // A broken line where the header should be must not pass for a title.
  if (broken && header !== false && (!start || broken.line === start.row.line - 1)) {
    throw new Failure({ code: 'brokenHeader', line: broken.line });
  }
  if (!start) throw new Failure({ code: 'emptyFile', file });
  return dataRow === undefined ? start : { ...start, doubt: undefined };
}

type Table = Pick<Layout, 'headerRow' | 'columns' | 'requiredCells' | 'usualCells' | 'dataStart'> & {
  doubt: Problem | undefined;
};

function describeTable(head: Head, { row, isHeader }: TableStart, reading: Reading, { encoding }: Dialect): Table {
  // With no header, no line is passed over unless the user says so: it might be data.
  const dataLine = Math.max(reading.dataRow ?? 0, isHeader ? row.line + 1 : 0);
  const { offset, line } = head.records.find((record) => record.line >= dataLine) ?? head.next;
  const data = head.rows.filter((each) => each.line >= line);
  const usualCells = data.length > 0 ? usualWidth(data) : row.cells.length;
  const headings = reading.columns ?? (isHeader ? row.cells : Array.from({ length: usualCells }, () => ''));
  if (headings.length > MAX_COLUMNS) throw new Failure({ code: 'tooManyColumns', limit: MAX_COLUMNS });

  const rawHeader = head.records.find((record) => record.line === row.line)!.raw;
  const garbled = isHeader && !reading.columns && decodeStrictly(rawHeader, encoding) === undefined;
  return {
    headerRow: isHeader ? row.line : undefined,
    columns: nameColumns(headings),
    requiredCells: isHeader ? headings.findLastIndex((heading) => !isBlank(heading)) + 1 : headings.length,
    usualCells,
    dataStart: { offset, line },
    doubt: garbled ? { code: 'headerBadBytes', line: row.line, encoding } : undefined,
  };
}
