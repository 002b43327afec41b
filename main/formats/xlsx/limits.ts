// Excel's own limits, and how a table that passes the one on rows goes on in further sheets.

export const MAX_SHEET_ROWS = 1_048_576;
export const MAX_SHEET_COLUMNS = 16_384;
export const MAX_CELL_LENGTH = 32_767;
const MAX_NAME_LENGTH = 31;

const cutTo = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

/** The nearest name that Excel accepts for a sheet. It keeps "History" for itself. */
export const sheetNameFor = (wanted: string): string =>
  cutTo(wanted, MAX_NAME_LENGTH)
    .replace(/[\0-\x1f[\]:*?/\\]|^'|'$/g, '_')
    .replace(/^(?:history)?$/i, '$&_');

/** The name of a table's nth sheet, from 2 on. Not "Name (2)", which is what Excel calls a copy. */
export function continuedName(first: string, nth: number): string {
  const ending = ` (cont. ${nth})`;
  return cutTo(first, MAX_NAME_LENGTH - ending.length) + ending;
}
