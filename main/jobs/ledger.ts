import path from 'node:path';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { databaseIdentity, kindIdentity, type Target } from '../../common/target.ts';
import { inTransaction, openDatabase } from '../datastore/sqlite.ts';
import { nextQuotaReset } from '../pacing/quota-day.ts';
import { homeFolder } from './home.ts';

const MIGRATIONS = [
  `CREATE TABLE sends (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, job TEXT NOT NULL, deadline INTEGER NOT NULL);
   CREATE TABLE writers (kind TEXT NOT NULL, job TEXT NOT NULL, last_send INTEGER NOT NULL, PRIMARY KEY (kind, job));
   CREATE TABLE usage (database TEXT NOT NULL, day INTEGER NOT NULL, writes INTEGER NOT NULL, PRIMARY KEY (database, day));`,
];

/** The server starts a request's clock when it arrives, a little after Longshore did. */
const GRACE_MS = 3000;

export interface Send {
  readonly id: number | bigint;
  readonly day: number;
  readonly writes: number;
}

/** What jobs must know of each other: writes today, who wrote to a kind last, and commits that may yet land. */
export class Ledger {
  readonly #database: DatabaseSync;
  readonly #target: Target;
  readonly #targetDatabase: string;
  readonly #addSend: StatementSync;
  readonly #removeSend: StatementSync;
  readonly #addUsage: StatementSync;
  readonly #noteWriter: StatementSync;

  constructor(target: Target) {
    const database = openDatabase(path.join(homeFolder(), 'ledger.db'), MIGRATIONS);
    database.exec('PRAGMA synchronous = NORMAL');
    this.#database = database;
    this.#target = target;
    this.#targetDatabase = databaseIdentity(target);
    this.#addSend = database.prepare('INSERT INTO sends (kind, job, deadline) VALUES (?, ?, ?)');
    this.#removeSend = database.prepare('DELETE FROM sends WHERE id = ? OR deadline < ?');
    this.#addUsage = database.prepare(
      'INSERT INTO usage VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET writes = writes + excluded.writes',
    );
    this.#noteWriter = database.prepare('REPLACE INTO writers VALUES (?, ?, ?)');
  }

  /** Call before a commit goes out. Its writes count from now, since one that fails may still be applied and billed. */
  beginSend(job: string, kinds: readonly string[], writes: number, deadline: number): Send[] {
    const now = Date.now();
    const day = nextQuotaReset(now);
    return inTransaction(this.#database, () => {
      this.#addUsage.run(this.#targetDatabase, day, writes);
      return kinds.map((kind, place) => {
        const identity = kindIdentity(this.#target, kind);
        this.#noteWriter.run(identity, job, now);
        return {
          id: this.#addSend.run(identity, job, deadline + GRACE_MS).lastInsertRowid,
          day,
          writes: place === 0 ? writes : 0,
        };
      });
    });
  }

  /** The commit can no longer land. */
  resolve(sends: readonly Send[], wasUnsent: boolean): void {
    for (const { id, day, writes } of sends) {
      this.#removeSend.run(id, Date.now());
      if (wasUnsent) this.#addUsage.run(this.#targetDatabase, day, -writes);
    }
  }

  writtenToday(): number {
    const usage = this.#database.prepare('SELECT writes FROM usage WHERE database = ? AND day = ?');
    return Number(usage.get(this.#targetDatabase, nextQuotaReset(Date.now()))?.writes ?? 0);
  }

  /** Until when another job's commit to the kind may land. A job's own are harmless: it would send the same again. */
  unsettledUntil(job: string, kind: string): number {
    const latest = this.#database.prepare('SELECT max(deadline) AS until FROM sends WHERE kind = ? AND job <> ?');
    return Number(latest.get(kindIdentity(this.#target, kind), job)?.until ?? 0);
  }

  /** A later job that has written to the kind since `time`. Job IDs sort by age. */
  overtaker(job: string, kind: string, time: number): string | undefined {
    const later = this.#database.prepare('SELECT job FROM writers WHERE kind = ? AND job > ? AND last_send > ?');
    return later.get(kindIdentity(this.#target, kind), job, time)?.job as string | undefined;
  }

  [Symbol.dispose](): void {
    this.#database.close();
  }
}
