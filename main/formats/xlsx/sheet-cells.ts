// A sheet's cells as it stores them, before shared strings and number formats are looked up.
import { MAX_SHEET_COLUMNS } from './limits.ts';
import { type Attributes, type Handlers, parsePart } from './parts.ts';
import { RichText } from './shared-strings.ts';
import type { Sheet } from './workbook.ts';

export interface StoredCell {
  readonly column: number;
  readonly type: string;
  readonly style: number;
  value: string | undefined;
  formula: string | undefined;
}

export interface StoredRow {
  readonly line: number;
  readonly cells: StoredCell[];
}

function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 0x41; at++) column = column * 26 + (reference.charCodeAt(at) & 0x1f);
  return column - 1;
}

export const columnLetters = (column: number): string =>
  (column >= 26 ? columnLetters(Math.floor(column / 26) - 1) : '') + String.fromCharCode(0x41 + (column % 26));

class RowGatherer implements Handlers {
  readonly rows: StoredRow[] = [];
  readonly #inline = new RichText();
  #isInData = false;
  #row: StoredRow = { line: 0, cells: [] };
  #lastWhole = 0;
  #column = -1;
  #cell: StoredCell | undefined;
  #field: 'value' | 'formula' | undefined;

  open(name: string, attributes: Attributes): void {
    if (this.#cell) {
      this.#field = name === 'v' ? 'value' : name === 'f' ? 'formula' : undefined;
      if (this.#field) this.#cell[this.#field] = '';
      else this.#inline.open(name);
    } else if (!this.#isInData) {
      this.#isInData = name === 'sheetData';
    } else if (name === 'c') {
      const { r, t = 'n', s = 0 } = attributes;
      this.#column = r === undefined ? this.#column + 1 : columnOf(r);
      if (!(this.#column >= 0 && this.#column < MAX_SHEET_COLUMNS)) throw new Error('No such column');
      this.#cell = { column: this.#column, type: t, style: Number(s), value: undefined, formula: undefined };
    } else if (name === 'row') {
      const line = Number(attributes.r ?? this.#row.line + 1);
      if (!(Number.isInteger(line) && line > this.#row.line && line < 2 ** 30)) throw new Error('No such row');
      this.#row = { line, cells: [] };
      this.#column = -1;
    }
  }

  text(text: string): void {
    if (this.#field) this.#cell![this.#field] += text;
    else this.#inline.add(text);
  }

  close(name: string): void {
    const cell = this.#cell;
    this.#field = undefined;
    if (cell && name === 'c') {
      if (cell.value || cell.formula !== undefined) this.#row.cells.push(cell);
      this.#cell = undefined;
    } else if (cell) {
      if (name === 'is') cell.value = this.#inline.take();
      else this.#inline.close(name);
    } else if (name === 'sheetData') {
      this.#isInData = false;
    } else if (name === 'row' && this.#isInData) {
      if (this.#row.cells.length > 0) this.rows.push(this.#row);
      this.#lastWhole = this.#row.line;
    }
  }

  row(): number {
    return this.#lastWhole;
  }
}

/** Only the cells that hold something, in the rows that have any. */
export async function* storedRows(
  file: string,
  { part }: Sheet,
): AsyncGenerator<{ rows: StoredRow[]; fraction: number }> {
  const gatherer = new RowGatherer();
  for await (const fraction of parsePart(file, part, gatherer)) yield { rows: gatherer.rows.splice(0), fraction };
}
