import { isDatabaseUrl } from '../../../common/formats.ts';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { REJECT_COLUMNS } from '../records.ts';
import type { RowBatch, RowReader, RowSource } from '../rows.ts';
import { connect } from './connect.ts';
import { type Database, type ListedTable, quoteTable } from './database.ts';
import { type RowMaker, rowMaker } from './source-rows.ts';
import { savedMapping, someLabels, tableToRead, usersTables } from './tables.ts';

/** A result of unknown length is shown as half read after this many rows. */
const USUAL_ROWS = 100_000;

type Found = { -readonly [Field in keyof RowSource]: RowSource[Field] };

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

  let maker: RowMaker | undefined;
  let line = 0;
  for await (const batch of database.select(query ?? `SELECT * FROM ${quoteTable(database.dialect, table!)}`)) {
    if (batch.columns.length === 0) throw new Failure({ code: 'notASelect' });
    maker ??= rowMaker(batch.columns, saved);
    const { columns, types, exactColumns, make } = maker;
    const rows = batch.rows.map((stored) => make(stored, ++line));
    Object.assign(source, { columns, types, frame: JSON.stringify([...exactColumns]) });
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
