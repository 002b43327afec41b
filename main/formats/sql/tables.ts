// Finding the user's tables, and the mappings that downloads have saved for them in a table of Longshore's own.
import { hash } from 'node:crypto';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import type { Column } from '../writers.ts';
import { connect } from './connect.ts';
import { type Database, type ListedTable, quoteTable, type TableColumn, type TableName } from './database.ts';
import { MARKS_COLUMN } from './marks.ts';

const MAPPINGS = 'longshore_mappings';
const OWN_TABLE = /^longshore_(?:mappings|(?:draft|progress)_[\da-f]+)$/i;
const NAMED_IN_A_MESSAGE = 20;

export const isOwnTable = ({ name }: TableName): boolean => OWN_TABLE.test(name);
export const usersTables = (all: readonly ListedTable[]): ListedTable[] => all.filter((table) => !isOwnTable(table));

export const findTable = (all: readonly ListedTable[], { schema, name }: TableName): ListedTable | undefined =>
  all.find((table) => table.schema === schema && table.name === name);

export const someLabels = (tables: readonly ListedTable[]): string[] =>
  tables.slice(0, NAMED_IN_A_MESSAGE).map(({ label }) => label);

/** The table to read: the one named, in any letter case if only one fits, or else the only one there is. */
export function tableToRead(tables: readonly ListedTable[], wanted: string | undefined): ListedTable | undefined {
  if (wanted === undefined) return tables.length === 1 ? tables[0] : undefined;
  const namesOf = ({ label, schema, name }: ListedTable): string[] => (schema ? [label, `${schema}.${name}`] : [label]);
  const alike = tables.filter((table) => namesOf(table).some((name) => name.toLowerCase() === wanted.toLowerCase()));
  const found = alike.length === 1 ? alike[0] : alike.find((table) => namesOf(table).includes(wanted));
  if (!found) throw new Failure({ code: 'noSuchTable', table: wanted, tables: someLabels(tables) });
  return found;
}

export interface SavedMapping {
  /** As in a mapping file. */
  readonly text: string;
  /** For each of the table's columns, what the mapping calls it and what its cells spell. */
  readonly columns: ReadonlyMap<string, Column>;
  /** The signature with which Longshore made the table; empty if it was someone else's. */
  readonly madeWith: string;
}

export const signatureOf = (columns: readonly TableColumn[]): string =>
  hash('sha1', JSON.stringify(columns.filter(({ name }) => name !== MARKS_COLUMN)));

export async function savedMapping(
  { dialect, run }: Database,
  all: readonly ListedTable[],
  { schema, name }: TableName,
): Promise<SavedMapping | undefined> {
  const mappings = findTable(all, { schema, name: MAPPINGS });
  if (!mappings) return undefined;
  const [row] = await run(
    `SELECT mapping, columns, made_with FROM ${quoteTable(dialect, mappings)} WHERE table_name = ${dialect.placeholder(1)}`,
    [name],
  );
  if (!row) return undefined;
  const [text, columns, madeWith] = row.map(String) as [string, string, string];
  try {
    return { text, columns: new Map(JSON.parse(columns) as [string, Column][]), madeWith };
  } catch {
    throw new Failure({ code: 'badSavedMapping', table: name, mappings: MAPPINGS });
  }
}

/** Not for use in a transaction, which in MySQL it would commit. */
export async function makeRoomForMapping({ dialect, run, tables }: Database, { schema }: TableName): Promise<void> {
  const { keyDefinition, natives, tableOptions } = dialect;
  const texts = ['mapping', 'columns', 'made_with'].map((name) => `${name} ${natives.string} NOT NULL`);
  if (findTable(await tables(), { schema, name: MAPPINGS })) return;
  await run(
    `CREATE TABLE IF NOT EXISTS ${quoteTable(dialect, { schema, name: MAPPINGS })}
     (table_name ${keyDefinition} PRIMARY KEY, ${texts.join()}) ${tableOptions}`,
  );
}

export async function saveMapping(
  { dialect, run }: Database,
  { schema, name }: TableName,
  { text, columns, madeWith }: SavedMapping,
): Promise<void> {
  const mappings = quoteTable(dialect, { schema, name: MAPPINGS });
  await run(`DELETE FROM ${mappings} WHERE table_name = ${dialect.placeholder(1)}`, [name]);
  const row = [name, text, JSON.stringify([...columns]), madeWith];
  await run(`INSERT INTO ${mappings} VALUES (${row.map((_, at) => dialect.placeholder(at + 1)).join()})`, row);
}

/** The mapping that a download saved for what an upload is about to read, and where that is, in words. */
export async function mappingInDatabase(
  place: string,
  { table, query }: Reading,
): Promise<{ text: string; where: string } | undefined> {
  if (query !== undefined) return undefined;
  await using database = await connect(place, 'read');
  const all = await database.tables();
  const chosen = tableToRead(usersTables(all), table);
  const saved = chosen && (await savedMapping(database, all, chosen));
  return saved && { text: saved.text, where: `${MAPPINGS} (${chosen.label})` };
}
