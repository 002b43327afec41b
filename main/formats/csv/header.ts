import type { Problem } from '../../../common/problems.ts';
import { isBlank } from './parse.ts';

export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

/** Numbers, dates, times, coordinates and booleans: what a column can hold but a heading seldom is. */
const TYPED = /^(?:[-+(]?[$€£¥]?\.?\d[\d\s.,:/'+\-TZeE年月日%)]*|true|false)$/i;
const PLACEHOLDER = /^(?:n\/?a|null|none|nan|nil|unknown|[-–—?.]+|#.+)$/i;
const YEAR = /^(?:1[89]|20)\d\d$/;

const filled = ({ cells }: Row): number => cells.filter((cell) => !isBlank(cell)).length;

/** The most common value, and the earliest of any that tie. */
export function mostCommon<Item>(items: readonly Item[]): Item | undefined {
  const groups = [...Map.groupBy(items, (item) => item)];
  return groups.toSorted(([, a], [, b]) => b.length - a.length)[0]?.[0];
}

interface Evidence {
  /** Cells that are words above a column of numbers or dates. */
  readonly heading: number;
  /** Cells that are like those below them. */
  readonly data: number;
}

function weigh(row: Row, below: readonly Row[]): Evidence {
  const evidence = { heading: 0, data: 0 };
  const periods = row.cells.filter((cell) => /^(?:1[89]|20)\d\d(?:[-/]\d\d?){0,2}$/.test(cell.trim()));
  const namesPeriods = periods.length >= 2 && new Set(periods).size === periods.length;
  for (const [column, text] of row.cells.entries()) {
    const cell = text.trim();
    if (cell === '' || PLACEHOLDER.test(cell)) continue;
    const values = below
      .map(({ cells }) => cells[column]?.trim() ?? '')
      .filter((each) => each !== '' && !PLACEHOLDER.test(each));
    const typedColumn = values.length > 0 && values.filter((each) => TYPED.test(each)).length >= values.length * 0.75;
    if (!TYPED.test(cell)) {
      if (typedColumn) evidence.heading++;
      else if (values.includes(cell) && values.filter((each) => each === cell).length > 1) evidence.data++;
    } else if (namesPeriods && periods.includes(text) && !values.some((each) => YEAR.test(each.slice(0, 4)))) {
      evidence.heading++;
    } else if (typedColumn || values.length === 0) {
      evidence.data++;
    }
  }
  return evidence;
}

const looksLikeData = ({ heading, data }: Evidence): boolean => heading === 0 && data > 0;

export interface TableStart {
  /** The header, or else the first row of data. */
  readonly row: Row;
  readonly isHeader: boolean;
  readonly doubt: Problem | undefined;
}

/** Finds where the table starts among a file's first rows, passing over any titles. */
export function findTableStart(allRows: readonly Row[], header: boolean | undefined): TableStart | undefined {
  const rows = allRows.filter((row) => filled(row) > 0);
  const width = usualWidth(rows);
  const usualFill = mostCommon(rows.filter(({ cells }) => cells.length === width).map(filled)) ?? 0;
  const evidenceAt = (at: number): Evidence => weigh(rows[at]!, rows.slice(at + 1));

  let at = Math.max(
    0,
    rows.findIndex((row) => filled(row) * 2 > usualFill && row.cells.length * 2 > width),
  );
  if (!rows[at]) return undefined;
  if (header === false) return { row: rows[at]!, isHeader: false, doubt: undefined };

  // Details such as "Exported by,Ann" come before a full header, and are narrower than the table.
  const firstFull = rows.findIndex((row) => row.cells.length === width && filled(row) >= usualFill);
  const standsApart = (index: number): boolean => rows[index]!.line > rows[index - 1]!.line + 1;
  if (
    firstFull > at &&
    !looksLikeData(evidenceAt(firstFull)) &&
    (evidenceAt(firstFull).heading > 0 || standsApart(firstFull))
  ) {
    at = firstFull;
  }
  // A header with many blanks looks like a title, until the row below it turns out to be data.
  if (at > 0 && looksLikeData(evidenceAt(at)) && rows[at - 1]!.cells.length === width && !standsApart(at)) at--;

  const row = rows[at]!;
  if (header === undefined && looksLikeData(evidenceAt(at))) {
    return { row, isHeader: false, doubt: at > 0 ? { code: 'headerDoubt', line: row.line } : undefined };
  }
  const second = rows[at + 1] && rows.length > at + 2 ? evidenceAt(at + 1) : { heading: 0, data: 0 };
  const repeated = rows[at + 1]?.cells.join() === row.cells.join();
  const twoHeaders =
    !repeated &&
    second.data === 0 &&
    (second.heading >= 2 || (second.heading === 1 && isBlank(rows[at + 1]!.cells[0]!)));
  const doubt: Problem | undefined = twoHeaders
    ? { code: 'severalHeaders', first: row.line, second: rows[at + 1]!.line }
    : undefined;
  return { row, isHeader: true, doubt };
}

/** Titles are narrow, so where widths are equally common the first that is more than one cell wins. */
export function usualWidth(rows: readonly Row[]): number {
  const widths = rows.filter((row) => filled(row) > 0).map(({ cells }) => cells.length);
  const wide = widths.filter((width) => width > 1);
  return mostCommon(wide.length * 3 >= widths.length ? wide : widths) ?? 1;
}

/** Trims headings, names the blank ones and numbers the repeats. */
export function nameColumns(headings: readonly string[]): string[] {
  const trimmed = headings.map((heading) => heading.trim());
  const written = new Set(trimmed);
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return trimmed.map((heading, column) => {
    const stem = heading || `column_${column + 1}`;
    let name = stem;
    while (taken.has(name) || (name !== heading && written.has(name))) {
      repeats.set(stem, (repeats.get(stem) ?? 1) + 1);
      name = `${stem}_${repeats.get(stem)!}`;
    }
    taken.add(name);
    return name;
  });
}
