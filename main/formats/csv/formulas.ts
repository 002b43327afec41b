const FORMULA_START = /^'*[=+\-@\t\r]/;
const NUMBER = /^-\d+(?:[.,]\d+)?(?:e[-+]\d+)?$/;

/** Puts an apostrophe before what a spreadsheet would run as a formula, and before what would lose one on reading. */
export function guardFormula(cell: string): string {
  return cell.charCodeAt(0) <= 0x40 && FORMULA_START.test(cell) && !NUMBER.test(cell) ? `'${cell}` : cell;
}

export function unguardFormula(cell: string): string {
  return cell[0] === "'" && FORMULA_START.test(cell) ? cell.slice(1) : cell;
}
