import { KEY_COLUMN } from '../../../common/mapping.ts';
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import type { Detection, Part, Reading } from '../../../common/reading.ts';
import { checkExpansion } from '../compression/chunks.ts';
import { JUDGED_ROWS, shownRows, tableStart } from '../csv/detect.ts';
import { nameColumns } from '../csv/header.ts';
import { repeatsHeader } from '../csv/parse.ts';
import { isTotalsRow } from '../csv/totals-row.ts';
import { stampOf } from '../input.ts';
import { REJECT_COLUMNS, SORT } from '../records.ts';
import type { RowBatch, RowReader, RowSource, SourceRow } from '../rows.ts';
import { chooseSheet, type SheetChoice } from './choose-sheet.ts';
import { MAX_SHEET_ROWS } from './limits.ts';
import { rawOf, rejectsFile } from './rejects.ts';
import { SharedStrings } from './shared-strings.ts';
import { type SheetRow, sheetRows } from './sheet-rows.ts';
import { openWorkbook, type Workbook } from './workbook.ts';

const padded = (cells: readonly string[], width: number): readonly string[] =>
  cells.length < width ? cells.concat(Array<string>(width - cells.length).fill('')) : cells;

/** Finds the table in a sheet by the rules that find it in the same sheet saved as CSV. */
class SheetSource implements RowSource {
  readonly batches = this.#batches();
  readonly isCheckedLast = true;
  readonly parts: readonly Part[];
  readonly name: string | undefined;
  columns: string[] = [];
  doubt: Problem | undefined;
  headerRow: number | undefined;
  firstRows: Detection['firstRows'] = [];

  readonly #workbook: Workbook;
  readonly #sheets: SheetChoice['sheets'];
  readonly #reading: Reading;
  #header: readonly string[] | undefined;
  #headings: readonly string[] = [];

  constructor(workbook: Workbook, { sheets, part, doubt }: SheetChoice, reading: Reading) {
    this.#workbook = workbook;
    this.#sheets = sheets;
    this.#reading = reading;
    this.parts = [part];
    this.doubt = doubt;
    // A file with several sheets is seldom named for the one that is chosen.
    const isChosen = reading.sheet !== undefined && part.choices.length > 1;
    this.name = isChosen && !/\d$/.test(sheets[0].name) ? sheets[0].name : undefined;
  }

  /** Each row is held back until the next has come, since the last may be a total. */
  async *#batches(): AsyncGenerator<RowBatch> {
    const { file } = this.#workbook;
    const { size } = await stampOf(file);
    let last: SheetRow | undefined;
    let beforeLast: SheetRow | undefined;
    let length = 0;
    for await (const batch of this.#dataRows()) {
      const rows: SourceRow[] = [];
      for (const row of batch.rows) {
        if (last) rows.push(this.#record(last));
        [beforeLast, last] = [last, row];
        // One long string can be shared by any number of cells.
        length += (rows.at(-1)?.raw.length ?? 0) + this.columns.length;
        checkExpansion(file, size, length);
      }
      yield { rows, fraction: batch.fraction };
    }
    if (!last) return;
    const { totalsRow } = this.#reading;
    const text = last.cells.join();
    const isTotal = totalsRow !== 'keep' && beforeLast && (isTotalsRow(text) || (last.addsUp && !beforeLast.addsUp));
    if (isTotal && !totalsRow) this.doubt ??= { code: 'totalsRow', text: excerpt(text) };
    yield { rows: [{ ...this.#record(last), ...(isTotal && { content: null }) }], fraction: 1 };
  }

  async *#dataRows(): AsyncGenerator<{ rows: readonly SheetRow[]; fraction: number }> {
    const workbook = this.#workbook;
    const { dataRow, headerRow } = this.#reading;
    await using strings = new SharedStrings(workbook.file, workbook.strings);
    for (const [nth, sheet] of this.#sheets.entries()) {
      let head: SheetRow[] | undefined = [];
      const dataIn = (rows: SheetRow[]): SheetRow[] => (nth === 0 ? this.#start(rows) : this.#goOn(rows, sheet.name));
      // Rows of a further sheet are numbered as if the one before it were full.
      const numbered = (rows: SheetRow[]): SheetRow[] =>
        nth === 0 ? rows : rows.map((row) => ({ ...row, line: row.line + nth * MAX_SHEET_ROWS }));
      for await (let { rows, fraction } of sheetRows(workbook, sheet, strings)) {
        if (head) {
          head.push(...rows);
          if (head.length < JUDGED_ROWS || head.at(-1)!.line < (dataRow ?? headerRow ?? 0)) continue;
          [rows, head] = [dataIn(head), undefined];
        }
        yield { rows: numbered(rows), fraction: (nth + fraction) / this.#sheets.length };
      }
      if (head) yield { rows: numbered(dataIn(head)), fraction: (nth + 1) / this.#sheets.length };
    }
    // Only its end shows whether the table of strings matches its checksum.
    await strings.readThrough(Infinity);
  }

  /** Settles the header and the columns, and returns the rows below them. */
  #start(head: readonly SheetRow[]): SheetRow[] {
    const reading = this.#reading;
    const fixedLine = reading.dataRow ?? reading.headerRow ?? 0;
    const judged = head.filter(({ line }, at) => at < JUDGED_ROWS || line <= fixedLine + JUDGED_ROWS);
    const width = judged.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
    const rows = judged.map(({ line, cells }) => ({ line, cells: padded(cells, width) }));
    this.firstRows = shownRows(rows);

    const isOwn = rows[0]?.line === 1 && [KEY_COLUMN, REJECT_COLUMNS[0]].includes(rows[0].cells[0]!);
    const headerRow = reading.headerRow ?? (isOwn ? 1 : undefined);
    const { row, isHeader, doubt } = tableStart({ rows, records: [] }, { ...reading, headerRow }, this.#workbook.file);
    this.doubt ??= doubt;
    this.headerRow = isHeader ? row.line : undefined;
    this.#header = isHeader ? head.find(({ line }) => line === row.line)!.cells : undefined;
    this.#headings = reading.columns ?? (isHeader ? row.cells : padded([], width));
    this.columns.push(...nameColumns(this.#headings));
    const dataLine = Math.max(reading.dataRow ?? 0, isHeader ? row.line + 1 : 0);
    return head.filter(({ line }) => line >= dataLine);
  }

  #goOn(head: SheetRow[], sheet: string): SheetRow[] {
    if (!this.#header || head.length === 0) return head;
    if (JSON.stringify(head[0]!.cells) !== JSON.stringify(this.#header))
      throw new Failure({ code: 'sheetsDiffer', sheet, first: this.#sheets[0].name });
    return head.slice(1);
  }

  #record(row: SheetRow): SourceRow {
    const { line, cells, sorts } = row;
    const { columns } = this;
    let { problem } = row;
    if (cells.length > columns.length) {
      if (this.#reading.columns) problem ??= { code: 'wrongCellCount', expected: columns.length, found: cells.length };
      else columns.push(...nameColumns(padded(this.#headings, cells.length)).slice(columns.length));
    }
    const content = { cells: padded(cells, columns.length), sorts: sorts.padEnd(columns.length, SORT.loose) };
    if (this.#header && repeatsHeader(content.cells, columns)) problem ??= { code: 'repeatedHeader' };
    return { line, raw: rawOf(row), content: problem ?? content };
  }
}

export const xlsxReader: RowReader = {
  async open(file, reading) {
    const workbook = await openWorkbook(file);
    return new SheetSource(workbook, await chooseSheet(workbook, reading.sheet), reading);
  },
  rejectsFile,
};
