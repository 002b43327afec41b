// The few styles that a written workbook has, and the cells that use them.
import { escapeText } from './escapes.ts';

export const SPREADSHEET_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

/** In the order of their numbers. What is typed into a `text` cell stays text, with its leading zeros. */
const FORMATS = {
  general: 0,
  text: 49,
  heading: 49,
  /** The general format shows twelve digits or more with an exponent. */
  longInteger: 1,
  double: '0.0##############',
  seconds: String.raw`yyyy\-mm\-dd\ hh:mm:ss" UTC"`,
  millis: String.raw`yyyy\-mm\-dd\ hh:mm:ss.000" UTC"`,
} as const;
const FIRST_CUSTOM_FORMAT = 164;

export type Style = keyof typeof FORMATS;

export const STYLE = Object.fromEntries(Object.keys(FORMATS).map((name, at) => [name, at])) as Record<Style, number>;

export function stylesPart(): string {
  const codes: string[] = Object.values(FORMATS).filter((format) => typeof format === 'string');
  const custom = codes.map(
    (code, at) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + at}" formatCode="${escapeText(code)}"/>`,
  );
  const styles = Object.entries(FORMATS).map(([name, format]) => {
    const id = typeof format === 'string' ? FIRST_CUSTOM_FORMAT + codes.indexOf(format) : format;
    const font = Number(name === 'heading');
    return `<xf numFmtId="${id}" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`;
  });
  const list = (name: string, items: readonly string[]): string =>
    `<${name} count="${items.length}">${items.join('')}</${name}>`;
  return [
    `<styleSheet xmlns="${SPREADSHEET_NAMESPACE}">`,
    list('numFmts', custom),
    list(
      'fonts',
      ['', '<b/>'].map((weight) => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`),
    ),
    list(
      'fills',
      ['none', 'gray125'].map((pattern) => `<fill><patternFill patternType="${pattern}"/></fill>`),
    ),
    list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
    list('cellStyleXfs', ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
    list('cellXfs', styles),
    list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    '</styleSheet>',
  ].join('');
}

// Cells and rows carry no reference, so that a run of them can be written before its place is known.

export const emptyCell = (style: Style): string => `<c s="${STYLE[style]}"/>`;

/** A string is never run as a formula, whatever it starts with. */
export function textCell(text: string, style: Style = 'text'): string {
  const spacing = /^\s|[\t\n]|\s$/.test(text) ? ' xml:space="preserve"' : '';
  return text === ''
    ? emptyCell(style)
    : `<c s="${STYLE[style]}" t="inlineStr"><is><t${spacing}>${escapeText(text)}</t></is></c>`;
}

export const valueCell = (value: string | number, style: Style): string =>
  style === 'general' ? `<c><v>${value}</v></c>` : `<c s="${STYLE[style]}"><v>${value}</v></c>`;

export function numberCell(json: string): string {
  if (json.includes('e')) return valueCell(json, 'general');
  return valueCell(json, json.includes('.') ? 'double' : json.length > 11 ? 'longInteger' : 'general');
}

export const booleanCell = (json: string): string => `<c t="b"><v>${Number(json === 'true')}</v></c>`;

/** Excel will not open a workbook with an error that it does not know. */
export const errorCell = (text: string): string =>
  `<c t="e"><v>${/^#(?:NULL!|DIV\/0!|REF!|NAME\?|NUM!|N\/A)$/.test(text) ? text : '#VALUE!'}</v></c>`;

export const rowOfCells = (cells: readonly string[]): string => `<row>${cells.join('')}</row>`;
