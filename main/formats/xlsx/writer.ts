import { KEY_COLUMN, type PropertyType } from '../../../common/mapping.ts';
import { SORT } from '../records.ts';
import type { Writer } from '../writers.ts';
import { booleanCell, emptyCell, numberCell, rowOfCells, type Style, textCell, valueCell } from './cell-xml.ts';
import { serialOf } from './dates.ts';
import { MAX_CELL_LENGTH, MAX_SHEET_COLUMNS } from './limits.ts';
import { numberText, SHOWN_DIGITS, significantDigits } from './number-formats.ts';
import { workbookFile } from './workbook-file.ts';

interface ColumnStyle {
  readonly style: Style;
  readonly width: number;
  /** Undefined for a value that a spreadsheet would change, which is then written as text. */
  readonly cell?: (text: string) => string | undefined;
}

function doubleCell(text: string): string | undefined {
  if (!/^-?(?:0|[1-9]\d*)\.\d+$/.test(text)) return undefined;
  const isShort = text.length <= SHOWN_DIGITS || significantDigits(Number(text)) <= SHOWN_DIGITS;
  return isShort && numberText(text, false, 1) === text ? numberCell(text) : undefined;
}

function timeCell(text: string): string | undefined {
  const serial = serialOf(text);
  return serial === undefined ? undefined : valueCell(serial, text.includes('.') ? 'millis' : 'seconds');
}

const TEXT: ColumnStyle = { style: 'text', width: 22 };
const COLUMN_STYLES: Partial<Record<PropertyType, ColumnStyle>> = {
  integer: {
    style: 'general',
    width: 18,
    cell: (text) => (/^(?:0|-?[1-9]\d{0,14})$/.test(text) ? numberCell(text) : undefined),
  },
  double: { style: 'double', width: 18, cell: doubleCell },
  boolean: {
    style: 'general',
    width: 8,
    cell: (text) => (/^(?:true|false)$/.test(text) ? booleanCell(text) : undefined),
  },
  timestamp: { style: 'seconds', width: 29, cell: timeCell },
};

const styleOf = (type: PropertyType): ColumnStyle => COLUMN_STYLES[type] ?? TEXT;

export const xlsxWriter: Writer = {
  capacity: () => ({
    sorts: [SORT.loose],
    // A workbook can spell these, but a spreadsheet drops or changes them when it saves.
    unfit: /[\0-\x08\x0b-\x1f]|_(?=x005f_)/i,
    maxCellLength: MAX_CELL_LENGTH,
    maxColumns: MAX_SHEET_COLUMNS,
  }),

  encoder({ columns }) {
    const styles = columns.map(({ type }) => styleOf(type));
    const cellAt = (text: string, at: number): string =>
      text === '' ? emptyCell(styles[at]!.style) : (styles[at]!.cell?.(text) ?? textCell(text));
    return (rows) => Buffer.from(rows.map((cells) => rowOfCells(cells.map(cellAt))).join(''));
  },

  file: ({ kind, columns, writing }, runs) =>
    workbookFile(
      {
        name: writing.sheet ?? kind,
        hasHeader: writing.header ?? true,
        columns: columns.map(({ name, type }) => ({ name, ...styleOf(type) })),
      },
      runs,
    ),

  readBack: ({ columns, writing }) => ({
    ...(writing.header === false ? { header: false, columns: columns.map(({ name }) => name) } : { headerRow: 1 }),
    // A key is never the label of a total, so one that the user adds below keyed rows is still asked about.
    ...(columns[0]?.name !== KEY_COLUMN && { totalsRow: 'keep' }),
  }),
};
