import { Failure, type Problem } from '../../../common/problems.ts';
import type { Part } from '../../../common/reading.ts';
import { continuedName } from './limits.ts';
import { storedRows } from './sheet-cells.ts';
import type { Sheet, Workbook } from './workbook.ts';

export interface SheetChoice {
  /** The chosen sheet, then any in which its table goes on. */
  readonly sheets: readonly [Sheet, ...Sheet[]];
  readonly part: Part;
  readonly doubt: Problem | undefined;
}

const MAX_NOTE_ROWS = 20;

/** Notes are a few lines, with one cell each. */
async function contentOf(file: string, sheet: Sheet): Promise<'nothing' | 'notes' | 'table'> {
  let count = 0;
  for await (const { rows } of storedRows(file, sheet)) {
    count += rows.length;
    if (count > MAX_NOTE_ROWS || rows.some(({ cells }) => cells.length > 1)) return 'table';
  }
  return count > 0 ? 'notes' : 'nothing';
}

async function likelySheets(file: string, sheets: readonly Sheet[]): Promise<Sheet[]> {
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  const contents = await Array.fromAsync(visible, (sheet) => contentOf(file, sheet));
  const best = contents.includes('table') ? 'table' : 'notes';
  return visible.filter((_, at) => contents[at] === best);
}

/** Sheets that are hidden, empty or only notes are passed over. Among several others, only the user can choose. */
export async function chooseSheet({ file, sheets }: Workbook, wanted: string | undefined): Promise<SheetChoice> {
  const byName = new Map(sheets.map((sheet) => [sheet.name.toLowerCase(), sheet]));
  const following = (first: Sheet, nth = 2): Sheet[] => {
    const next = byName.get(continuedName(first.name, nth).toLowerCase());
    return next && next !== first ? [next, ...following(first, nth + 1)] : [];
  };
  const continuations = new Set(sheets.flatMap((sheet) => following(sheet)));
  const tables = sheets.filter((sheet) => !continuations.has(sheet));
  const choices = tables.map(({ name }) => name);

  const likely = wanted === undefined ? await likelySheets(file, tables) : [];
  const chosen = wanted === undefined ? (likely[0] ?? tables[0]) : byName.get(wanted.toLowerCase());
  if (!chosen) throw new Failure({ code: 'noSuchSheet', file, sheet: wanted ?? '', choices });
  return {
    sheets: [chosen, ...following(chosen)],
    part: { option: 'sheet', chosen: likely.length > 1 ? [] : [chosen.name], choices },
    doubt: likely.length > 1 ? { code: 'sheetDoubt', file, choices: likely.map(({ name }) => name) } : undefined,
  };
}
