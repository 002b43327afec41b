import { isDatabaseUrl } from '../../../common/formats.ts';
import type { PropertyType } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { nameColumns } from '../csv/header.ts';
import { REJECT_COLUMNS, SORT } from '../records.ts';
import type { RowBatch, RowReader, RowSource, SourceRow } from '../rows.ts';
import { connect } from './connect.ts';
import { type Database, type ListedTable, quoteTable, type ResultBatch } from './database.ts';
import { MARKS_COLUMN, withMark } from './marks.ts';
import { type SavedMapping, savedMapping, someLabels, tableToRead, usersTables } from './tables.ts';
import { exactValue, jsonOf, type SqlValue } from './values.ts';

/** A result of unknown length is shown as half read after this many rows. */
const USUAL_ROWS = 100_000;

/** A cell with no text would be null. */
const NO_BYTES = exactValue({ blobValue: '' });

type Found = { -readonly [Field in keyof RowSource]: RowSource[Field] };
type Values = readonly (SqlValue | null)[];

const isValue = (value: ResultBatch['rows'][number][number]): value is SqlValue | null => !value || 'text' in value;

function marksIn(column: SqlValue | null | undefined): ReadonlyMap<string, unknown> | undefined {
  try {
    return new Map(column ? Object.entries(JSON.parse(column.text) as object) : []);
  } catch {
    return undefined;
  }
}

/** A downloaded table's values with their marks. Its text may spell any type, and the mapping says which. */
function asDownloaded(values: Values, names: readonly string[], marksAt: number): Values | Problem {
  const marks = marksIn(values[marksAt]);
  if (!marks) return { code: 'badMarks', column: MARKS_COLUMN };
  return values.map((value, at) => {
    const marked = withMark(value, marks.get(names[at]!));
    return marked?.text && marked.sort === SORT.text ? { ...marked, sort: SORT.loose } : marked;
  });
}

/** Turns results into rows, and notes in `source` what it learns of the columns. */
function rowMaker(
  source: Found,
  columns: ResultBatch['columns'],
  saved: SavedMapping | undefined,
): (stored: ResultBatch['rows'][number], line: number) => SourceRow {
  const names = columns.map(({ name }) => name);
  const marksAt = saved ? names.indexOf(MARKS_COLUMN) : -1;
  const shown = <Item>(items: readonly Item[]): readonly Item[] => (marksAt < 0 ? items : items.toSpliced(marksAt, 1));
  const types = shown(columns).map(({ type }): PropertyType | undefined => type);
  const hasValue = types.map(() => false);
  Object.assign(source, { columns: nameColumns(shown(names).map((name) => saved?.renamed.get(name) ?? name)), types });
  const members = source.columns.map((name) => `${JSON.stringify(name)}:`);

  return (stored, line) => {
    const readable = stored.map((value) => (isValue(value) ? value : null));
    const restored = saved ? asDownloaded(readable, names, marksAt) : readable;
    const values = shown('code' in restored ? readable : restored).map((value) =>
      value?.type === 'blob' && value.text === '' ? NO_BYTES : value,
    );
    const raw = `{${values.map((value, at) => members[at] + jsonOf(value)).join()}}`;
    const problem = 'code' in restored ? restored : stored.find((value) => !isValue(value));
    if (problem) return { line, raw, content: problem as Problem };
    let sorts = '';
    const cells = values.map((value, at) => {
      sorts += value?.sort ?? SORT.null;
      if (!value || value.sort === SORT.exact) return value?.text ?? '';
      if (types[at] !== value.type) types[at] = hasValue[at] ? undefined : value.type;
      hasValue[at] = true;
      return value.text;
    });
    return { line, raw, content: { cells, sorts } };
  };
}

async function roughCount(database: Database, place: string, table: ListedTable): Promise<number | undefined> {
  if (isDatabaseUrl(place) || !table.hasTransactions) return table.rows;
  return Number((await database.run(`SELECT count(*) FROM ${quoteTable(database.dialect, table)}`))[0]![0]);
}

async function* batchesOf(source: Found, place: string, reading: Reading, headOnly: boolean): AsyncGenerator<RowBatch> {
  const { query } = reading;
  await using database = await connect(place, 'read');
  const all = await database.tables();
  const tables = usersTables(all);
  const table = query === undefined ? tableToRead(tables, reading.table) : undefined;
  if (query === undefined) {
    if (tables.length === 0) throw new Failure({ code: 'noTables', database: place });
    source.parts = [{ option: 'table', chosen: table ? [table.label] : [], choices: tables.map(({ label }) => label) }];
    source.name = table?.name;
    source.doubt = table ? undefined : { code: 'chooseTable', tables: someLabels(tables) };
    if (!table) return;
  }
  const saved = table && (await savedMapping(database, all, table));
  const expected = table && !headOnly ? await roughCount(database, place, table) : undefined;

  let makeRow: ReturnType<typeof rowMaker> | undefined;
  let line = 0;
  for await (const batch of database.select(query ?? `SELECT * FROM ${quoteTable(database.dialect, table!)}`)) {
    if (batch.columns.length === 0) throw new Failure({ code: 'notASelect' });
    makeRow ??= rowMaker(source, batch.columns, saved);
    const rows = batch.rows.map((stored) => makeRow!(stored, ++line));
    yield { rows, fraction: line / (expected ? Math.max(expected, line) : line + USUAL_ROWS) };
  }
}

export const sqlReader: RowReader = {
  async open(place, reading, headOnly) {
    if (reading.table !== undefined && reading.query !== undefined) throw new Failure({ code: 'tableAndQuery' });
    // Nothing is opened until the rows are asked for, so that what opens it is sure to close it.
    const source: Found = {
      columns: [],
      batches: { [Symbol.asyncIterator]: () => batchesOf(source, place, reading, headOnly) },
    };
    return source;
  },

  /** As NDJSON: a database has no file of its own to correct. */
  async *rejectsFile(_, rejects) {
    for await (const { line, column, reason, raw } of rejects) {
      const added = [line, column, reason].map((value, at) => `"${REJECT_COLUMNS[at]}":${JSON.stringify(value)},`);
      yield Buffer.concat([Buffer.from(`{${added.join('')}`), raw.subarray(1), Buffer.from('\n')]);
    }
  },
};
