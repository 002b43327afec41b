import { userInfo } from 'node:os';
import pg from 'pg';
import Cursor from 'pg-cursor';
import { type Address, tlsFor } from './address.ts';
import { type Database, FETCHED_BYTES, FETCHED_ROWS, quoteTable, type ResultBatch, sizeOfRow } from './database.ts';
import { postgresDialect, readingOf } from './postgres-types.ts';

/** Whatever the server's own settings: UTC, and the spellings that lose nothing. */
const SESSION = `SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET extra_float_digits = 3; SET bytea_output = 'hex'`;
/** After a lost network the server would hold a batch's locks for hours, and the resumed job would wait for them. */
const UNLOCKING = `SET idle_in_transaction_session_timeout = '60s'`;
const AS_TEXT = { rowMode: 'array', types: { getTypeParser: () => (text: string) => text } } as const;
const FIRST_ROWS = 20;

const TABLES = `
  SELECT n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind IN ('r', 'p'), c.reltuples
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT, INSERT')
  ORDER BY 3 DESC, 1, 2`;
/** A domain is as good as the type beneath it. */
const COLUMNS = `
  SELECT a.attname,
    CASE t.typtype WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod) ELSE format_type(a.atttypid, a.atttypmod) END,
    a.attnotnull, a.atthasdef OR a.attidentity <> ''
  FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
  WHERE a.attrelid = $1::regclass AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`;
const ARRAYS = `
  SELECT typarray, CASE typtype WHEN 'd' THEN typbasetype ELSE oid END FROM pg_type WHERE typarray <> 0 AND typdelim = ','`;

async function* select(client: pg.Client, run: Database['run'], sql: string): AsyncGenerator<ResultBatch> {
  await run('BEGIN READ ONLY');
  const elements = new Map((await run(ARRAYS)).map(([array, element]) => [Number(array), Number(element)]));
  const cursor = client.query(new Cursor<(string | null)[]>(sql, [], AS_TEXT));
  const fetch = (count: number): Promise<pg.QueryResult<(string | null)[]>> =>
    new Promise((resolve, reject) =>
      cursor.read(count, (error, rows, result) => (error ? reject(error) : resolve({ ...result, rows }))),
    );
  let count = FIRST_ROWS;
  let fetched = await fetch(count);
  const columns = fetched.fields.map(({ name, dataTypeID }) => ({ name, ...readingOf(dataTypeID, elements) }));
  for (; ; fetched = await fetch(count)) {
    const rows = fetched.rows.map((row) => row.map((text, at) => (text === null ? null : columns[at]!.read(text))));
    yield { columns, rows };
    if (rows.length < count) return;
    const size = rows.reduce((total, row) => total + sizeOfRow(row), 1);
    count = Math.min(FETCHED_ROWS, Math.ceil((FETCHED_BYTES * rows.length) / size));
  }
}

export async function openPostgres(
  address: Address,
  password: string | undefined,
  toWrite: boolean,
): Promise<Database> {
  const { host, port, socket, user = userInfo().username, database = user } = address;
  const tls = await tlsFor(address);
  const client = new pg.Client({
    host: socket ?? host,
    port,
    user,
    database,
    // Called only if the server wants one.
    password: () => password ?? Promise.reject(Object.assign(new Error('No password'), { code: '28P01' })),
    ssl: tls ? { ...tls, ...(address.tls !== 'verify-full' && { checkServerIdentity: () => undefined }) } : false,
    application_name: 'Longshore',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  // A lost connection is reported by the statement that meets it.
  client.on('error', () => undefined);
  const run: Database['run'] = async (text, parameters = []) =>
    (await client.query({ text, values: [...parameters], ...AS_TEXT })).rows;
  try {
    await client.connect();
    await client.query(SESSION);
    if (toWrite) await client.query(UNLOCKING);
  } catch (error) {
    await client.end();
    throw error;
  }

  const tables: Database['tables'] = async () =>
    ((await run(TABLES)) as string[][]).map(([schema, name, isVisible, isTable, rows]) => ({
      schema,
      name: name!,
      label: isVisible === 't' ? name! : `${schema}.${name}`,
      hasTransactions: isTable === 't',
      rows: Number(rows) > 0 ? Number(rows) : undefined,
    }));
  return {
    dialect: postgresDialect,
    run,
    select: (sql) => select(client, run, sql),
    tables,
    async locate(label) {
      const listed = (await tables()).find((table) => table.label === label);
      if (listed) return listed;
      const [prefix, ...rest] = label.split('.');
      const [named, current] = (
        await run('SELECT (SELECT nspname FROM pg_namespace WHERE nspname = $1), current_schema()', [prefix!])
      )[0] as (string | null)[];
      return named && rest.length > 0
        ? { schema: named, name: rest.join('.') }
        : { schema: current ?? 'public', name: label };
    },
    columnsOf: async (table) =>
      (await run(COLUMNS, [quoteTable(postgresDialect, table)])).map(([name, definition, isRequired, hasDefault]) => ({
        name: name as string,
        definition: definition as string,
        isNullable: isRequired === 'f',
        hasDefault: hasDefault === 't',
      })),
    dependantsOf: async (table) =>
      (
        await run(
          `SELECT DISTINCT conrelid::regclass FROM pg_constraint
           WHERE confrelid = $1::regclass AND conrelid <> confrelid AND confdeltype IN ('c', 'n', 'd')`,
          [quoteTable(postgresDialect, table)],
        )
      ).map(String),
    [Symbol.asyncDispose]: () => client.end(),
  };
}
