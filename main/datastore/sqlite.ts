import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Failure } from '../../common/problems.ts';

const BUSY_TIMEOUT_MS = 30_000;

/**
 * Opens one of Longshore's own databases and brings it up to date. `migrations[n]` takes the format from version
 * `n` to `n + 1`; a released migration is never edited.
 */
export function openDatabase(file: string, migrations: readonly string[]): DatabaseSync {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
  const version = (): number => Number(database.prepare('PRAGMA user_version').get()!.user_version);
  try {
    if (version() > migrations.length) throw new Failure({ code: 'newerFormat', file });
    if (version() < migrations.length) {
      database.exec('PRAGMA journal_mode = WAL');
      inTransaction(database, () => {
        for (const migration of migrations.slice(version())) database.exec(migration);
        database.exec(`PRAGMA user_version = ${migrations.length}`);
      });
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function inTransaction<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}
