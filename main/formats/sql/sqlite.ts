import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { DatabaseSync, type SQLOutputValue, type StatementSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import type { PropertyType } from '../../../common/mapping.ts';
import { stampOf } from '../input.ts';
import { anyText, type Binder, blobs, floats, integers, textsWhere } from './binders.ts';
import { type Database, type Dialect, doubleQuoted, inBatches, type ResultBatch } from './database.ts';
import * as values from './values.ts';

const BUSY_TIMEOUT_MS = 10_000;

/** SQLite takes any word for a type. These are its own rules of affinity, then the names that people give by custom. */
const DECLARED: [RegExp, string, PropertyType | undefined][] = [
  [/INT/, 'INTEGER', 'integer'],
  [/CHAR|CLOB|TEXT/, 'TEXT', 'string'],
  [/BLOB/, 'BLOB', 'blob'],
  [/REAL|FLOA|DOUB/, 'REAL', 'double'],
  [/^$|^ANY$/, '', undefined],
  [/BOOL/, 'BOOLEAN', 'boolean'],
  [/DATE|TIMESTAMP/, 'TIMESTAMP', 'timestamp'],
  [/JSON/, 'JSON', 'json'],
  [/./, 'NUMERIC', undefined],
];
const declared = (type: string | null): (typeof DECLARED)[number] =>
  DECLARED.find(([pattern]) => pattern.test(type?.toUpperCase() ?? ''))!;

const firstOf =
  (...binders: Binder[]): Binder =>
  (text, type) =>
    binders.reduce<ReturnType<Binder>>((bound, bind) => bound ?? bind(text, type), undefined);

const numbers: Binder = (text, type) =>
  type === 'double' ? floats(64)(text, type) : type === 'string' ? undefined : integers(64)(text, type);

const BINDERS: Record<string, Binder> = {
  INTEGER: integers(64),
  BOOLEAN: integers(64),
  TEXT: anyText,
  BLOB: blobs(),
  REAL: floats(64),
  // Text that spells a number would be stored as one.
  TIMESTAMP: textsWhere((text) => /^\d{4}-/.test(text)),
  JSON: textsWhere((text) => /^[[{]/.test(text)),
  NUMERIC: firstOf(
    numbers,
    textsWhere((text) => Number.isNaN(Number(text)) && !/^\s*[-+]?[\d.]+e/i.test(text)),
  ),
  '': firstOf(blobs(), numbers, anyText),
};

const dialect: Dialect = {
  quote: doubleQuoted,
  placeholder: () => '?',
  begin: 'BEGIN IMMEDIATE',
  // A table may have been made to replace or ignore a row that conflicts.
  insert: 'INSERT OR ABORT INTO',
  locking: '',
  tableOptions: '',
  natives: {
    string: 'TEXT',
    integer: 'INTEGER',
    double: 'REAL',
    boolean: 'BOOLEAN',
    timestamp: 'TIMESTAMP',
    blob: 'BLOB',
  },
  keyDefinition: 'TEXT',
  binderFor: (definition) => BINDERS[definition]!,
};

/** Takes text as bytes and blobs as hex. Any column can hold any value, so each is judged by itself. */
function reading(
  type: PropertyType | undefined,
  decoder: TextDecoder,
): (stored: SQLOutputValue) => values.SqlValue | null {
  const plain = (stored: NonNullable<SQLOutputValue>): values.SqlValue => {
    if (typeof stored === 'bigint') return (type === 'boolean' ? values.flagValue : values.integerValue)(`${stored}`);
    if (typeof stored === 'number') return values.doubleValue(stored);
    if (typeof stored === 'string') return values.blobValue(Buffer.from(stored, 'hex'));
    const text = decoder.decode(stored);
    if (type === 'timestamp' && text !== '') return values.timeValue(text);
    return (type === 'json' && values.jsonIfValid(text)) || values.textValue(text);
  };
  return (stored) => {
    if (stored === null) return null;
    try {
      const value = plain(stored);
      // Among other values, base64 could not be told from text.
      const isStray = (value.type === 'blob') !== (type === 'blob');
      return isStray ? values.exactValue(values.typedJson(value.text, value.type), type) : value;
    } catch {
      const bytes = values.exactValue(values.typedJson(Buffer.from(stored as Uint8Array).toString('base64'), 'blob'));
      return { ...bytes, problem: { code: 'databaseBadText', encoding: decoder.encoding.toUpperCase() } };
    }
  };
}

async function* select(database: DatabaseSync, query: string): AsyncGenerator<ResultBatch> {
  const columns = database
    .prepare(query)
    .columns()
    .map(({ name, type }) => ({ name, type: declared(type)[2] }));
  const encoding = database.prepare('PRAGMA encoding').get()![0] as string;
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  const readers = columns.map(({ type }) => reading(type, decoder));
  // Node would put U+FFFD in place of text that is not valid, so that is fetched as its bytes.
  const aliases = columns.map((_, at) => `c${at}`);
  const fetched = aliases.map(
    (c) => `CASE typeof(${c}) WHEN 'text' THEN CAST(${c} AS BLOB) WHEN 'blob' THEN hex(${c}) ELSE ${c} END`,
  );
  const statement = database.prepare(
    `WITH longshore_query(${aliases.join()}) AS (${query.replace(/[\s;]+$/, '')}\n) SELECT ${fetched.join()} FROM longshore_query`,
  );
  const stored = statement.iterate() as Iterable<unknown> as Iterable<SQLOutputValue[]>;
  for await (const rows of inBatches(stored, (row) => row.map((value, at) => readers[at]!(value)))) {
    yield { columns, rows };
    await setImmediate();
  }
}

export async function openSqlite(file: string, toWrite: boolean): Promise<Database> {
  await (toWrite ? mkdir(path.dirname(file), { recursive: true }) : stampOf(file));
  const database = new DatabaseSync(file, {
    readOnly: !toWrite,
    readBigInts: true,
    returnArrays: true,
    timeout: BUSY_TIMEOUT_MS,
  });
  // A view of a table that is being replaced must not stop the new one from taking its name.
  database.exec('PRAGMA legacy_alter_table = ON');
  let inserting: StatementSync | undefined;
  const run: Database['run'] = async (sql, parameters = []) => {
    const statement = inserting?.sourceSQL === sql ? inserting : database.prepare(sql);
    if (sql.startsWith(dialect.insert)) inserting = statement;
    return statement.all(...parameters) as unknown as unknown[][];
  };
  const LISTED = `FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'`;
  return {
    dialect,
    run,
    select: (query) => select(database, query),
    tables: async () =>
      (await run(`SELECT name, type ${LISTED} ORDER BY name`)).map(([name, type]) => ({
        name: name as string,
        label: name as string,
        hasTransactions: type !== 'view',
        rows: undefined,
      })),
    async locate(label) {
      const [found] = await run(`SELECT name ${LISTED} AND name = ? COLLATE NOCASE`, [label]);
      return { name: (found?.[0] as string | undefined) ?? label };
    },
    columnsOf: async (table) =>
      (await run('SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?)', [table.name])).map(
        ([name, type, isRequired, byDefault, isKey]) => {
          const isRowId = Boolean(isKey) && type === 'INTEGER';
          return {
            name: name as string,
            definition: declared(type as string)[1],
            isNullable: !isRequired && !isRowId,
            hasDefault: byDefault !== null || isRowId,
          };
        },
      ),
    dependantsOf: async ({ name }) =>
      (
        await run(
          `SELECT DISTINCT t.name FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
           WHERE k."table" = ?1 COLLATE NOCASE AND t.name <> ?1 AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT')`,
          [name],
        )
      ).flat() as string[],
    async [Symbol.asyncDispose]() {
      if (database.isOpen) database.close();
    },
  };
}
