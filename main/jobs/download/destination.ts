import { Failure } from '../../../common/problems.ts';
import { type Database, quoteTable, type TableColumn, type TableName } from '../../formats/sql/database.ts';
import { isLegalName, legalNames } from '../../formats/sql/names.ts';
import { findTable, isOwnTable, type SavedMapping, savedMapping, signatureOf } from '../../formats/sql/tables.ts';
import type { DownloadSpec } from './spec.ts';

/** The table that a download is about to write, as it stands. */
export interface Destination {
  readonly label: string;
  /** None if there is no such table. */
  readonly existing: readonly TableColumn[];
  readonly hasRows: boolean;
  readonly saved: SavedMapping | undefined;
  /** Longshore made it, and no one has altered its columns since. No other table is ever dropped or altered. */
  readonly isAsMade: boolean;
  /** It is as made, and has no rows that are to stay. */
  readonly mayRecreate: boolean;
  readonly overwrite: boolean;
}

/** The name of each kind's table. */
export function tablesOf({ kinds, style }: DownloadSpec): Map<string, string> {
  if (style?.table !== undefined && kinds.length > 1) throw new Failure({ code: 'oneTableOnly' });
  const names = style?.table === undefined ? legalNames(kinds) : [style.table];
  return new Map(kinds.map((kind, at) => [kind, names[at]!]));
}

/** Throws unless the table may be written. */
export async function destinationAt(
  database: Database,
  table: TableName,
  { overwrite, append }: DownloadSpec,
): Promise<Destination> {
  const all = await database.tables();
  const listed = findTable(all, table);
  const label = listed?.label ?? table.name;
  if (isOwnTable(table) || (!listed && !isLegalName(table.name)))
    throw new Failure({ code: 'badTableName', table: label });
  if (!listed)
    return { label, existing: [], hasRows: false, saved: undefined, isAsMade: false, mayRecreate: false, overwrite };
  if (!listed.hasTransactions) throw new Failure({ code: 'tableWithoutTransactions', table: label });

  const hasRows = (await database.run(`SELECT 1 FROM ${quoteTable(database.dialect, table)} LIMIT 1`)).length > 0;
  if (hasRows && !overwrite && !append) throw new Failure({ code: 'tableHasRows', table: label });
  const dependants = hasRows && overwrite ? await database.dependantsOf(table) : [];
  if (dependants.length > 0) throw new Failure({ code: 'tableHasDependants', table: label, dependants });
  const existing = await database.columnsOf(table);
  const saved = await savedMapping(database, all, table);
  const isAsMade = saved?.madeWith === signatureOf(existing);
  return { label, existing, hasRows, saved, isAsMade, mayRecreate: isAsMade && (overwrite || !hasRows), overwrite };
}
