// A sheet's rows as text, which is what the rest of Longshore works on.
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import { isBlank } from '../csv/parse.ts';
import { MAX_RECORD_BYTES } from '../csv/scanner.ts';
import { SORT } from '../records.ts';
import { dateText } from './dates.ts';
import { unescapeText } from './escapes.ts';
import { GENERAL, maskedDigits, numberText } from './number-formats.ts';
import { isOn } from './parts.ts';
import type { SharedStrings } from './shared-strings.ts';
import { columnLetters, type StoredCell, type StoredRow, storedRows } from './sheet-cells.ts';
import type { Sheet, Workbook } from './workbook.ts';

/** Beside the usual sorts: a cell that holds no data but should, and makes its row a reject. */
export const ERROR_SORT = 'e';

export interface SheetRow {
  readonly line: number;
  /** As far as the last that holds anything. */
  readonly cells: string[];
  readonly sorts: string;
  readonly problem: Problem | undefined;
  /** Whether a formula in it adds up a column. */
  readonly addsUp: boolean;
}

const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const COLUMN_TOTAL = /^(?:SUBTOTAL\(|SUM\(\$?([A-Z]+)\$?\d+:\$?\1\$?\d+\))/;

type Shown = readonly [text: string, sort: string];

function shownNumber({ value = '', style, formula }: StoredCell, { formats, epoch }: Workbook): Shown {
  const stored = value.trim();
  if (!NUMBER.test(stored) || !Number.isFinite(Number(stored))) return [stored, ERROR_SORT];
  const format = formats[style] ?? GENERAL;
  if (format.type === 'number') return [numberText(stored, formula !== undefined, format.decimals), SORT.literal];
  const date = format.type === 'digits' ? undefined : dateText(Number(stored), format, epoch);
  if (date !== undefined) return [date, SORT.loose];
  const number = numberText(stored, formula !== undefined, 0);
  const masked = format.type === 'digits' && /^\d+$/.test(number) ? maskedDigits(number, format.mask) : number;
  return [masked, masked === number ? SORT.literal : SORT.loose];
}

/** Undefined for a shared string that is not there. */
function shown(cell: StoredCell, workbook: Workbook, strings: SharedStrings): Shown | undefined {
  const { type, value = '' } = cell;
  if (type === 'n') return shownNumber(cell, workbook);
  if (type === 'e') return [value, ERROR_SORT];
  if (type === 'b')
    return /^(?:[01]|true|false)$/.test(value) ? [String(isOn(value)), SORT.literal] : [value, ERROR_SORT];
  const escaped = type === 's' ? strings.at(Number(value)) : value;
  if (escaped === undefined) return undefined;
  const text = unescapeText(escaped);
  return text === escaped || text.isWellFormed() ? [text, SORT.loose] : [escaped, ERROR_SORT];
}

function lacksValue({ formula, type, value }: StoredCell, { awaitsCalculation }: Workbook): boolean {
  if (formula === undefined) return false;
  return (
    value === undefined || (value === '' && type !== 'str') || (value === '0' && type === 'n' && awaitsCalculation)
  );
}

function rowOf({ line, cells: stored }: StoredRow, workbook: Workbook, sheet: Sheet, strings: SharedStrings): SheetRow {
  const cells: string[] = [];
  let [sorts, length, addsUp] = ['', 0, false];
  let problem: Problem | undefined;
  for (const cell of stored) {
    const isUnworked = lacksValue(cell, workbook);
    const [text, sort] = isUnworked ? ['#N/A', ERROR_SORT] : (shown(cell, workbook, strings) ?? []);
    if (text === undefined || cell.column < cells.length)
      throw new Failure({ code: 'workbookDamaged', file: workbook.file, part: sheet.part.name, row: line - 1 });
    if (text === '') continue;
    if (sort === ERROR_SORT) {
      const place = columnLetters(cell.column) + line;
      problem ??= isUnworked
        ? { code: 'formulaUnworked', cell: place }
        : { code: 'cellError', cell: place, value: excerpt(text) };
    }
    while (cells.length < cell.column) cells.push('');
    sorts = sorts.padEnd(cell.column, SORT.loose) + sort;
    cells.push(text);
    length += text.length;
    addsUp ||= cell.formula !== undefined && COLUMN_TOTAL.test(cell.formula);
  }
  return length > MAX_RECORD_BYTES
    ? { line, cells: ['#N/A'], sorts: ERROR_SORT, problem: { code: 'recordTooLong', limit: MAX_RECORD_BYTES }, addsUp }
    : { line, cells, sorts, problem, addsUp };
}

/** The rows that hold anything, with how much of the sheet has been read. */
export async function* sheetRows(
  workbook: Workbook,
  sheet: Sheet,
  strings: SharedStrings,
): AsyncGenerator<{ rows: SheetRow[]; fraction: number }> {
  for await (const { rows, fraction } of storedRows(workbook.file, sheet)) {
    let lastString = -1;
    for (const { cells } of rows)
      for (const { type, value } of cells) if (type === 's' && Number(value) > lastString) lastString = Number(value);
    await strings.readThrough(lastString);
    const filled = rows.map((row) => rowOf(row, workbook, sheet, strings)).filter(({ cells }) => !cells.every(isBlank));
    yield { rows: filled, fraction };
  }
}
