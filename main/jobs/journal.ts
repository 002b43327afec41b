import { randomBytes } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import path from 'node:path';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import type { Sample, Totals } from '../../common/job.ts';
import { Failure, type Problem } from '../../common/problems.ts';
import { inTransaction, openDatabase } from '../datastore/sqlite.ts';
import { rowsOf } from '../datastore/wire/mutations.ts';
import type { Census } from '../mapping/census.ts';
import { homeFolder } from './home.ts';
import type { JobEntries } from './job-record.ts';
import { countRecords, type Owners, recordsEnded } from './owners.ts';
import { bytesOf, type PackedUnit, packUnit, type StoredUnit, unpackUnit, wordsOf } from './unit-packing.ts';
import type { Piece, Preparation, Reject } from './work.ts';

const MIGRATIONS = [
  `CREATE TABLE entries (name TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE counts (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
   CREATE TABLE units (id INTEGER PRIMARY KEY, next TEXT NOT NULL, pending INTEGER NOT NULL, beyond_input INTEGER NOT NULL);
   CREATE TABLE pieces (kind TEXT NOT NULL, rank BLOB NOT NULL, offset INTEGER NOT NULL, length INTEGER NOT NULL, census TEXT);
   CREATE TABLE contents (
     unit INTEGER PRIMARY KEY, claims BLOB, groups BLOB, keys BLOB NOT NULL, digests BLOB NOT NULL, before BLOB
   );
   CREATE TABLE unfinished_writes (unit INTEGER PRIMARY KEY, writes BLOB NOT NULL);
   CREATE TABLE settled (unit INTEGER NOT NULL, outcome TEXT NOT NULL, rows BLOB NOT NULL);
   CREATE INDEX settled_by_unit ON settled (unit);
   CREATE TABLE rejects (
     unit INTEGER NOT NULL, row INTEGER NOT NULL, line INTEGER, key TEXT, "column" TEXT, problem TEXT NOT NULL, raw BLOB,
     PRIMARY KEY (unit, row)
   );
   CREATE TABLE samples (time INTEGER PRIMARY KEY, rate REAL NOT NULL, "limit" REAL, trouble TEXT);`,
  `ALTER TABLE contents ADD COLUMN owners BLOB;
   ALTER TABLE contents ADD COLUMN shares BLOB;`,
];

export type Outcome = 'written' | 'skipped' | 'rejected';

export interface Settlement {
  readonly unit: number;
  readonly outcome: Outcome;
  readonly rows: readonly number[];
  readonly rejects?: readonly Reject[];
}

export const jobsFolder = (): string => path.join(homeFolder(), 'jobs');
export const JOB_ID = /^\d{8}-\d{6}-[\da-f]{6}$/;

/** Sorts by age: the date and time in UTC, then milliseconds and a random part. */
function newJobId(time: number): string {
  const [date, clock] = new Date(time).toISOString().replace(/[-:]/g, '').split(/[T.]/);
  return `${date}-${clock}-${(time % 1000).toString(16).padStart(3, '0')}${randomBytes(2).toString('hex').slice(1)}`;
}

/** A job's durable record. Each change is one transaction, so the totals add up whenever the process is killed. */
export class Journal {
  readonly id: string;
  readonly folder: string;
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  private constructor(id: string, folder: string) {
    this.id = id;
    this.folder = folder;
    this.#database = openDatabase(path.join(folder, 'journal.db'), MIGRATIONS);
    this.#database.exec('PRAGMA synchronous = NORMAL');
  }

  static open(id: string): Journal {
    const folder = path.join(jobsFolder(), id);
    if (!JOB_ID.test(id) || !existsSync(path.join(folder, 'journal.db')))
      throw new Failure({ code: 'noSuchJob', job: id });
    return new Journal(id, folder);
  }

  /** The job appears under its name only once its entries are all there. */
  static create(entries: JobEntries): string {
    const id = newJobId(entries.heading.createdAt);
    const draft = path.join(jobsFolder(), `${id}.new`);
    {
      using journal = new Journal(id, draft);
      journal.#durably(() => {
        for (const [name, value] of Object.entries(entries)) journal.set(name as keyof JobEntries, value as never);
      });
    }
    renameSync(draft, path.join(jobsFolder(), id));
    return id;
  }

  get lockFile(): string {
    return path.join(this.folder, 'lock');
  }

  get<Name extends keyof JobEntries>(name: Name): JobEntries[Name] {
    const entry = this.#sql('SELECT value FROM entries WHERE name = ?').get(name);
    return (entry && JSON.parse(entry.value as string)) as JobEntries[Name];
  }

  set<Name extends keyof JobEntries>(name: Name, value: JobEntries[Name]): void {
    this.#run('REPLACE INTO entries VALUES (?, ?)', name, JSON.stringify(value));
  }

  /** It survives a power cut, and so does everything journalled before it. */
  setDurably<Name extends keyof JobEntries>(name: Name, value: JobEntries[Name]): void {
    this.#durably(() => this.set(name, value));
  }

  updateStatus(changes: Partial<JobEntries['status']>): void {
    this.set('status', { ...this.get('status'), updatedAt: Date.now(), ...changes });
  }

  counts(): Record<string, number | undefined> {
    const rows = this.#sql('SELECT name, value FROM counts').all() as { name: string; value: number }[];
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  }

  totals(): Totals {
    const { read = 0, written = 0, skipped = 0, rejected = 0 } = this.counts();
    return { read, written, skipped, rejected, pending: read - written - skipped - rejected };
  }

  /** Returns the unit's number once, if it has anything to send, its preparation would survive a power cut. */
  addUnit(preparation: Preparation, withWrites: boolean): number {
    const sent = rowsOf(preparation.writes);
    const pending = sent.length;
    const extraWrites = pending - countRecords(preparation.owners, sent);
    const { claims, groups, keys, digests, before, writes, owners, shares } = packUnit(
      preparation,
      (withWrites || preparation.owners !== undefined) && preparation.receipt.digests.some(Boolean),
    );
    const {
      read,
      written = 0,
      skipped,
      rejects,
      tallies,
      next,
      expected,
      isBeyondInput = false,
      pieces = [],
    } = preparation;
    const record = (): number => {
      const adding = this.#sql('INSERT INTO units (next, pending, beyond_input) VALUES (?, ?, ?)');
      const unit = Number(adding.run(JSON.stringify(next), pending, Number(isBeyondInput)).lastInsertRowid);
      this.#run(
        'INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        unit,
        claims,
        groups,
        keys,
        digests,
        before,
        owners,
        shares,
      );
      if (writes) this.#run('INSERT INTO unfinished_writes VALUES (?, ?)', unit, writes);
      for (const { kind, rank, offset, length, census } of pieces) {
        this.#run(
          'INSERT INTO pieces VALUES (?, ?, ?, ?, ?)',
          kind,
          Buffer.from(rank),
          offset,
          length,
          JSON.stringify(census ?? null),
        );
      }
      this.#addRejects(unit, rejects);
      this.#count({ read, written, skipped, rejected: rejects.length, extraWrites, ...tallies });
      this.set('expected', expected ?? null);
      return unit;
    };
    return pending > 0 ? this.#durably(record) : inTransaction(this.#database, record);
  }

  /** A power cut may lose this, and then the same rows are sent again, which is harmless. Returns the units that it finishes. */
  settle(settlements: readonly Settlement[]): Set<number> {
    return inTransaction(this.#database, () => {
      const finished = new Set<number>();
      for (const { unit, outcome, rows, rejects = [] } of settlements) {
        if (rows.length === 0) continue;
        const counting = this.#sql(
          'UPDATE units SET pending = pending - ? WHERE id = ? RETURNING pending, beyond_input',
        );
        const { pending, beyond_input: isBeyondInput } = counting.get(rows.length, unit)!;
        if (!isBeyondInput) this.#addRejects(unit, rejects);
        if (pending === 0) {
          finished.add(unit);
          this.#run('DELETE FROM unfinished_writes WHERE unit = ?', unit);
          // In a finished unit every row is written unless it is listed otherwise.
          this.#run("DELETE FROM settled WHERE unit = ? AND outcome = 'written'", unit);
        }
        if (pending !== 0 || outcome !== 'written') {
          this.#run('INSERT INTO settled VALUES (?, ?, ?)', unit, outcome, bytesOf(Uint32Array.from(rows)));
        }
        const owners = this.owners(unit);
        const ended = owners ? recordsEnded(owners, rows, this.outcomes(unit)) : { [outcome]: rows.length };
        this.#count(isBeyondInput ? { deleted: ended.written ?? 0 } : ended);
      }
      return finished;
    });
  }

  /** Where the source stood after `unit`, or after the last one. Undefined at the start. */
  positionAfter(unit = Number.MAX_SAFE_INTEGER): unknown {
    const found = this.#sql('SELECT next FROM units WHERE id <= ? ORDER BY id DESC LIMIT 1').get(unit);
    return found && JSON.parse(found.next as string);
  }

  unfinishedUnits(): number[] {
    return this.#sql('SELECT id FROM units WHERE pending > 0 ORDER BY id')
      .all()
      .map(({ id }) => Number(id));
  }

  unit(id: number): StoredUnit {
    return unpackUnit(
      id,
      this.#sql('SELECT * FROM contents LEFT JOIN unfinished_writes USING (unit) WHERE unit = ?').get(
        id,
      ) as unknown as PackedUnit,
    );
  }

  owners(unit: number): Owners {
    const { owners } = this.#sql('SELECT owners FROM contents WHERE unit = ?').get(unit)!;
    return owners ? wordsOf(owners as Uint8Array) : undefined;
  }

  unitsAfter(unit: number): number[] {
    return this.#sql('SELECT unit FROM contents WHERE unit > ? ORDER BY unit')
      .all(unit)
      .map((row) => Number(row.unit));
  }

  /** What became of each of a unit's writes; undefined for one that is still pending. */
  outcomes(unit: number): (row: number) => Outcome | undefined {
    const otherwise =
      this.#sql('SELECT pending FROM units WHERE id = ?').get(unit)!.pending === 0 ? 'written' : undefined;
    const settled = this.#sql('SELECT outcome, rows FROM settled WHERE unit = ?').all(unit) as {
      outcome: Outcome;
      rows: Uint8Array;
    }[];
    const listed = new Map(
      settled.flatMap(({ outcome, rows }) => Array.from(wordsOf(rows), (row) => [row, outcome] as const)),
    );
    return (row) => listed.get(row) ?? otherwise;
  }

  /** A kind's pieces in the order of the file. Their censuses are large, so they are handed over and not kept. */
  pieces(kind: string, onCensus: (census: Census) => void): Pick<Piece, 'offset' | 'length'>[] {
    const pieces = this.#sql('SELECT offset, length, census FROM pieces WHERE kind = ? ORDER BY rank, rowid').iterate(
      kind,
    );
    return Array.from(pieces, ({ offset, length, census }) => {
      if (census !== 'null') onCensus(JSON.parse(census as string) as Census);
      return { offset: Number(offset), length: Number(length) };
    });
  }

  get diskBytes(): number {
    return Number(
      this.#sql('SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size').get()!.bytes,
    );
  }

  dropUndoData(): void {
    this.updateStatus({ isUndoExpired: true, updatedAt: this.get('status').updatedAt });
    this.#database.exec('DELETE FROM contents; DELETE FROM unfinished_writes; DELETE FROM pieces; VACUUM');
  }

  *claims(): Generator<Uint32Array> {
    for (const { claims } of this.#sql('SELECT claims FROM contents WHERE claims NOT NULL').iterate()) {
      yield wordsOf(claims as Uint8Array);
    }
  }

  *rejects(limit = -1): Generator<Reject> {
    for (const { row, line, key, column, problem, raw } of this.#sql(
      'SELECT * FROM rejects ORDER BY unit, row LIMIT ?',
    ).iterate(limit)) {
      const optional = {
        line: line ?? undefined,
        key: key ?? undefined,
        column: column ?? undefined,
        raw: raw ?? undefined,
      };
      yield { row, ...optional, problem: JSON.parse(problem as string) as Problem } as Reject;
    }
  }

  addSample({ time, rate, limit, trouble }: Sample): void {
    this.#run('REPLACE INTO samples VALUES (?, ?, ?, ?)', time, rate, limit, trouble);
  }

  /** Averaged down to about `most`. Pauses are kept apart, so that their edges stay sharp. */
  samples(most: number): Sample[] {
    return this.#sql(
      `SELECT max(time) AS time, avg(rate) AS rate, max("limit") AS "limit", max(trouble) AS trouble FROM samples
       GROUP BY iif(trouble = 'paused', -time, time / (SELECT (max(time) - min(time)) / CAST(? AS INTEGER) + 1 FROM samples))
       ORDER BY 1`,
    )
      .all(most)
      .map((sample) => ({ ...sample })) as unknown as Sample[];
  }

  [Symbol.dispose](): void {
    this.#database.close();
  }

  #addRejects(unit: number, rejects: readonly Reject[]): void {
    for (const { row, line = null, key = null, column = null, problem, raw = null } of rejects) {
      this.#run(
        // A record is listed once, however many of its writes are refused.
        'INSERT OR IGNORE INTO rejects VALUES (?, ?, ?, ?, ?, ?, ?)',
        unit,
        row,
        line,
        key,
        column,
        JSON.stringify(problem),
        raw,
      );
    }
  }

  #count(amounts: Readonly<Record<string, number>>): void {
    for (const [name, amount] of Object.entries(amounts)) {
      if (amount !== 0)
        this.#run(
          'INSERT INTO counts VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value',
          name,
          amount,
        );
    }
  }

  #durably<Result>(work: () => Result): Result {
    this.#database.exec('PRAGMA synchronous = FULL');
    try {
      return inTransaction(this.#database, work);
    } finally {
      this.#database.exec('PRAGMA synchronous = NORMAL');
    }
  }

  #run(sql: string, ...values: SQLInputValue[]): void {
    this.#sql(sql).run(...values);
  }

  #sql(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#database.prepare(sql));
  }
}
