// What Longshore needs of a database system. Each system's file gives one of these.
import type { PropertyType } from '../../../common/mapping.ts';
import { SORT } from '../records.ts';
import type { Capacity } from '../writers.ts';
import type { Binder, Parameter } from './binders.ts';
import type { SqlValue } from './values.ts';

export interface TableName {
  /** Only in PostgreSQL. */
  readonly schema?: string | undefined;
  readonly name: string;
}

export interface ListedTable extends TableName {
  /** What the user calls it: with its schema only where the name alone would not find it. */
  readonly label: string;
  /** A view, or a table whose engine has no transactions, cannot be filled exactly once. */
  readonly hasTransactions: boolean;
  /** The server's own rough count, if it has one. */
  readonly rows: number | undefined;
}

export interface TableColumn {
  readonly name: string;
  /** Its type, as CREATE TABLE takes it. */
  readonly definition: string;
  readonly isNullable: boolean;
  readonly hasDefault: boolean;
}

export interface ResultBatch {
  readonly columns: readonly { readonly name: string; readonly type: PropertyType | undefined }[];
  readonly rows: readonly (readonly (SqlValue | null)[])[];
}

export interface Dialect {
  readonly quote: (identifier: string) => string;
  /** From 1. */
  readonly placeholder: (place: number) => string;
  readonly begin: string;
  readonly insert: string;
  /** Ends a SELECT that must wait for any transaction that is changing its rows. */
  readonly locking: string;
  readonly tableOptions: string;
  /** The column for each type of value. The one for strings holds anything. */
  readonly natives: { readonly string: string } & Partial<Record<PropertyType, string>>;
  /** For a primary key of up to `MAX_KEY_LENGTH` characters. */
  readonly keyDefinition: string;
  readonly binderFor: (definition: string) => Binder;
}

export interface Database extends AsyncDisposable {
  readonly dialect: Dialect;
  readonly run: (sql: string, parameters?: readonly Parameter[]) => Promise<unknown[][]>;
  /** In a transaction that can change nothing. There is always a first batch, even with no rows. */
  readonly select: (sql: string) => AsyncIterable<ResultBatch>;
  readonly tables: () => Promise<ListedTable[]>;
  /** The table that the system itself takes this name to mean, whether or not there is one. */
  readonly locate: (label: string) => Promise<TableName>;
  readonly columnsOf: (table: TableName) => Promise<TableColumn[]>;
  /** The tables whose rows would be deleted or changed along with this one's. */
  readonly dependantsOf: (table: TableName) => Promise<string[]>;
}

/** PostgreSQL's text has no NUL, and the other systems' own tools stop at one. */
export const SQL_CAPACITY: Capacity = { sorts: [SORT.null, SORT.text], unfit: /\0/ };

/** At four bytes a character, this is within what MySQL and PostgreSQL can index. */
export const MAX_KEY_LENGTH = 600;

/** A result is fetched in batches of at most this many rows. */
export const FETCHED_ROWS = 1000;
export const FETCHED_BYTES = 4_000_000;

export const doubleQuoted = (identifier: string): string => `"${identifier.replaceAll('"', '""')}"`;

export function quoteTable({ quote }: Dialect, { schema, name }: TableName): string {
  return schema === undefined ? quote(name) : `${quote(schema)}.${quote(name)}`;
}

export const sizeOfRow = (row: ResultBatch['rows'][number]): number =>
  row.reduce((size, value) => size + (value?.text.length ?? 0), 0);

/** The last batch may be empty. */
export async function* inBatches<Stored>(
  stored: Iterable<Stored> | AsyncIterable<Stored>,
  read: (row: Stored) => ResultBatch['rows'][number],
): AsyncGenerator<ResultBatch['rows']> {
  let rows: ResultBatch['rows'][number][] = [];
  let size = 0;
  try {
    for await (const each of stored) {
      size += sizeOfRow(rows[rows.push(read(each)) - 1]!);
      if (rows.length < FETCHED_ROWS && size < FETCHED_BYTES) continue;
      yield rows;
      [rows, size] = [[], 0];
    }
  } catch (error) {
    if (rows.length > 0) yield rows;
    throw error;
  }
  yield rows;
}

export async function inTransaction<Result>(database: Database, work: () => Promise<Result>): Promise<Result> {
  await database.run(database.dialect.begin);
  // After a failure the connection is closed, which rolls back.
  const result = await work();
  await database.run('COMMIT');
  return result;
}
