import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;

/** Undefined if the database is locked against `statement`. */
function openAndRun(file: string, statement: string, timeout: number): DatabaseSync | undefined {
  const database = new DatabaseSync(file, { timeout });
  try {
    database.exec(statement);
    return database;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}

/**
 * Takes a lock that no other process can have, or returns undefined. It is SQLite's lock on an empty file, so the
 * system frees it however the process ends, on every platform.
 */
export function tryLock(file: string): Disposable | undefined {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  // The wait outlasts the instant for which `isLocked` holds the file.
  const database = openAndRun(file, 'PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE', 50);
  return database && { [Symbol.dispose]: () => database.close() };
}

export function isLocked(file: string): boolean {
  const database = openAndRun(file, 'PRAGMA user_version', 0);
  database?.close();
  return database === undefined;
}
