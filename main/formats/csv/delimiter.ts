import type { Problem } from '../../../common/problems.ts';
import { findTableStart, type Row, usualWidth } from './header.ts';
import { isBlank } from './parse.ts';

export interface DelimiterGuess {
  readonly delimiter: string;
  readonly doubt: Problem | undefined;
}

/** In the order that breaks a tie: text and numbers hold commas far more often than tabs or semicolons. */
const CANDIDATES = ['\t', ';', '|', ','];
/** A file of one column still needs a delimiter, and a comma would cut "1,5" in two. */
const DECIMAL_COMMA = /^-?[\d.]+,\d+$/;

/** The share of rows that the delimiter cuts into the same number of cells, the header above all. */
function agreement(rows: readonly Row[], total: number): number {
  const width = usualWidth(rows);
  const start = findTableStart(rows, undefined);
  if (width === 1 || !start) return 0;
  const table = rows.filter(({ line, cells }) => line >= start.row.line && !cells.every(isBlank));
  const agreeing = table.filter(({ cells }) => cells.length === width).length;
  const passedOver = rows.filter(({ line, cells }) => line < start.row.line && !cells.every(isBlank)).length;
  const share = agreeing / Math.max(total, 1);
  return passedOver > 0 && !start.isHeader ? share / 2 : share;
}

export function detectDelimiter(rowsBy: (delimiter: string) => readonly Row[], preferred: string): DelimiterGuess {
  const tried = CANDIDATES.flatMap((delimiter) =>
    delimiter === '\t' ? [delimiter] : [delimiter, `${delimiter} `],
  ).map((delimiter) => ({ delimiter, rows: rowsBy(delimiter) }));
  const total = Math.max(...tried.map(({ rows }) => rows.filter(({ cells }) => !cells.every(isBlank)).length));
  const plainRows = (delimiter: string): readonly Row[] => tried.find((each) => each.delimiter === delimiter[0])!.rows;
  const [best] = tried
    .filter(({ delimiter, rows }) => delimiter.length === 1 || isPadded(plainRows(delimiter), rows))
    .map((each) => ({ ...each, score: agreement(each.rows, total), width: usualWidth(each.rows) }))
    .toSorted((a, b) => b.score - a.score || b.delimiter.length - a.delimiter.length || widerUnlessComma(a, b));
  if (!best || best.score === 0) return { delimiter: preferred, doubt: undefined };

  const [first, ...rest] = best.rows.filter(({ cells }) => !cells.every(isBlank));
  if (first?.cells.length !== 1 || best.delimiter[0] !== ',') return { delimiter: best.delimiter, doubt: undefined };
  if (rest.every(({ cells }) => /^-?[\d.]*$/.test(cells.join()) || DECIMAL_COMMA.test(cells.join()))) {
    return { delimiter: ';', doubt: undefined };
  }
  // One heading over "Smith, John" is a single column or a title over two: only a header below it settles that.
  const start = findTableStart(best.rows, undefined);
  const settled =
    best.width > 2 ||
    (start && start.row.line > first.line + 1) ||
    rest.slice(1).some(({ cells }) => cells.some((cell) => /^\s*-?\d/.test(cell)));
  return { delimiter: best.delimiter, doubt: settled ? undefined : { code: 'delimiterDoubt', line: first.line } };
}

function widerUnlessComma(a: { delimiter: string; width: number }, b: { delimiter: string; width: number }): number {
  const [comma, other] = a.delimiter[0] === ',' ? [a, b] : [b, a];
  // Decimal commas can make as many cells as the real delimiter does, and one more.
  if (comma.delimiter[0] === ',' && comma.width <= other.width + 1) return comma === a ? 1 : -1;
  return b.width - a.width;
}

/** Whether a space follows every delimiter in the table's first two rows. */
function isPadded(plainRows: readonly Row[], paddedRows: readonly Row[]): boolean {
  const start = findTableStart(paddedRows, undefined);
  const firstTwo = plainRows
    .filter(({ line, cells }) => start && line >= start.row.line && cells.length > 1)
    .slice(0, 2);
  return (
    firstTwo.length > 0 &&
    firstTwo.every(({ cells }) => cells.slice(1).every((cell) => cell === '' || cell.startsWith(' '))) &&
    firstTwo[0]!.cells.some((cell) => cell.startsWith(' '))
  );
}
