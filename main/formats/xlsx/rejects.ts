import type { Layout } from '../../../common/reading.ts';
import { type KeptReject, REJECT_COLUMNS, SORT } from '../records.ts';
import type { Written } from '../writers.ts';
import { booleanCell, errorCell, numberCell, rowOfCells, textCell } from './cell-xml.ts';
import { ERROR_SORT, type SheetRow } from './sheet-rows.ts';
import { workbookFile } from './workbook-file.ts';

const NOTE_WIDTHS = [10, 16, 60];

export const rawOf = ({ sorts, cells }: SheetRow): string => sorts + JSON.stringify(cells);

/** An error stays one, so that a row that is sent again uncorrected is rejected again. */
function cellsOfRaw(raw: Uint8Array): string[] {
  const text = new TextDecoder().decode(raw);
  return (JSON.parse(text.slice(text.indexOf('['))) as string[]).map((cell, at) => {
    if (text[at] === ERROR_SORT) return errorCell(cell);
    if (text[at] !== SORT.literal) return textCell(cell);
    return /^[tf]/.test(cell) ? booleanCell(cell) : numberCell(cell);
  });
}

/** A workbook of the rejected rows, each after its notes. One that is rejected again keeps its first line. */
export function rejectsFile({ columns }: Layout, rejects: AsyncIterable<KeptReject>): AsyncIterable<Uint8Array> {
  const earlierNotes = REJECT_COLUMNS.every((name, at) => columns[at] === name) ? REJECT_COLUMNS.length : 0;
  async function* rows(): AsyncGenerator<Written> {
    for await (const { line, column, reason, raw } of rejects) {
      const cells = cellsOfRaw(raw);
      const notes = [earlierNotes > 0 ? cells[0]! : numberCell(String(line)), textCell(column), textCell(reason)];
      yield { bytes: Buffer.from(rowOfCells([...notes, ...cells.slice(earlierNotes)])), rows: 1 };
    }
  }
  const names = [...REJECT_COLUMNS, ...columns.slice(earlierNotes)];
  return workbookFile(
    {
      name: 'Rejects',
      hasHeader: true,
      columns: names.map((name, at) => ({ name, style: 'general', width: NOTE_WIDTHS[at] ?? 20 })),
    },
    rows(),
  );
}
