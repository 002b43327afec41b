import { buffer } from 'node:stream/consumers';
import { Failure, type Problem } from '../../common/problems.ts';
import { PLAIN_LAYOUT, type Reading } from '../../common/reading.ts';
import type { Writing } from '../../common/writing.ts';
import { SORT, withSorts } from '../../main/formats/records.ts';
import type { RowReader, SourceRow } from '../../main/formats/rows.ts';
import { spread } from '../../main/formats/staged.ts';
import type { Writer } from '../../main/formats/writers.ts';
import { fileOf } from './files.ts';

/** A loose cell is its text, a list is an array, and any other is named by its sort. */
export type Cell = string | null | string[] | { text: string } | { literal: string };
export type Row = Record<string, Cell>;

function cellOf(text: string, sort: string): Cell {
  if (sort === SORT.null) return null;
  if (sort === SORT.list) return JSON.parse(text);
  if (sort === SORT.loose) return text;
  return sort === SORT.text ? { text } : { literal: text };
}

function sorted(cell: Cell | undefined): [string, string] {
  if (cell === undefined) return ['', SORT.absent];
  if (cell === null) return ['', SORT.null];
  if (typeof cell === 'string') return [cell, SORT.loose];
  if (Array.isArray(cell)) return [JSON.stringify(cell), SORT.list];
  return 'text' in cell ? [cell.text, SORT.text] : [cell.literal, SORT.literal];
}

/** All that a reader makes of some content. A rejected record is its problem's code. */
export async function readWith(reader: RowReader, content: string | Uint8Array, reading: Reading = {}) {
  const rows: SourceRow[] = [];
  let broken: Problem | undefined;
  let source;
  try {
    source = await reader.open(fileOf(content, 'document'), reading, false);
    for await (const batch of source.batches) rows.push(...batch.rows);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    broken = error.problem;
  }
  const { columns = [], doubt, parts, frame, encoding } = source ?? {};
  const records = rows.map(({ content: found }) => {
    if (found === null || 'code' in found) return found?.code ?? null;
    const row = spread(found, columns.length);
    const cells = row.map((text, at) => [columns[at]!, cellOf(text, row.sorts![at]!)] as const);
    return Object.fromEntries(cells.filter((_, at) => row.sorts![at] !== SORT.absent));
  });
  return { rows, records, columns, broken, doubt, parts, frame, encoding };
}

/** The rejects file that would hold every record. */
export function rejectsOf(reader: RowReader, { rows, frame }: { rows: SourceRow[]; frame: string | undefined }) {
  async function* rejects() {
    for (const { line, raw } of rows) yield { line, column: 'a--', reason: '"--->\0" is bad-', raw: Buffer.from(raw) };
  }
  return buffer(reader.rejectsFile({ ...PLAIN_LAYOUT, format: 'json', frame }, rejects()));
}

export const tableOf = (names: readonly string[], writing: Writing = {}) => ({
  kind: 'Item',
  columns: names.map((name) => ({ name, type: 'string' as const })),
  writing,
});

/** Each row is a run of its own, after an empty one. */
export async function writeWith(writer: Writer, names: readonly string[], rows: Row[], writing: Writing = {}) {
  const table = tableOf(names, writing);
  const encode = writer.encoder(table);
  async function* runs() {
    yield { bytes: encode([]), rows: 0 };
    for (const row of rows) {
      const cells = names.map((name) => sorted(Object.hasOwn(row, name) ? row[name] : undefined));
      const texts = cells.map(([text]) => text);
      yield { bytes: encode([withSorts(texts, cells.map(([, sort]) => sort).join(''))]), rows: 1 };
    }
  }
  return buffer(writer.file(table, runs()));
}
