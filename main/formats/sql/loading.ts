// Rows go first into a draft table, in batches, each committed with the count so far. The user's table is touched only
// by the last step, which records that it was taken. So a load can stop at any instant, and no row arrives twice.
import { hash } from 'node:crypto';
import { Failure } from '../../../common/problems.ts';
import type { Parameter } from './binders.ts';
import { type Database, inTransaction, quoteTable, type TableColumn, type TableName } from './database.ts';
import { findTable, makeRoomForMapping, type SavedMapping, saveMapping, signatureOf } from './tables.ts';

const BATCH_ROWS = 2000;
/** SQLite takes 32,766, and the servers twice that. */
const BATCH_PARAMETERS = 30_000;
/** Well within the smallest packet that MySQL allows by default, 4 MB. */
const BATCH_BYTES = 800_000;

export type Defined = Pick<TableColumn, 'name' | 'definition'>;

export interface LoadPlan {
  /** The first two put the draft in the table's place, and the others copy its rows into the table. */
  readonly action: 'create' | 'recreate' | 'add' | 'refill';
  readonly columns: readonly Defined[];
  readonly primaryKey: string | undefined;
  /** One that the table does not have yet. */
  readonly newColumn: Defined | undefined;
  readonly saved: SavedMapping;
}

interface Progress {
  /** A digest of what the draft was made for. */
  readonly plan: unknown;
  readonly sent: number;
  readonly placed: LoadPlan['action'] | null;
}

type Rows = AsyncIterable<readonly (readonly Parameter[])[]>;

const sizeOf = (parameter: Parameter): number =>
  typeof parameter === 'string' ? parameter.length : parameter instanceof Uint8Array ? parameter.length : 8;

export class Loading {
  readonly #database: Database;
  readonly #table: TableName;
  readonly #names: Record<'draft' | 'progress', TableName>;
  readonly #draft: string;
  readonly #progress: string;

  /** `job` is whatever tells this load from any other into the same table. */
  constructor(database: Database, table: TableName, job: string) {
    const tag = hash('sha1', JSON.stringify([job, table.name.toLowerCase()])).slice(0, 12);
    const own = (purpose: string): TableName => ({ schema: table.schema, name: `longshore_${purpose}_${tag}` });
    this.#database = database;
    this.#table = table;
    this.#names = { draft: own('draft'), progress: own('progress') };
    this.#draft = quoteTable(database.dialect, this.#names.draft);
    this.#progress = quoteTable(database.dialect, this.#names.progress);
  }

  /** Whether an earlier run got as far as the last step, which is then completed. */
  async wasPlaced(): Promise<boolean> {
    const { placed } = (await this.#standing()) ?? {};
    // MySQL commits before it renames, so it can have stopped between the two.
    if (placed && (await this.#exists('draft'))) await this.#putInPlace(placed);
    return Boolean(placed);
  }

  /** `rows` must be the same each time that the plan is. */
  async load(plan: LoadPlan, rows: Rows): Promise<void> {
    const { dialect, run } = this.#database;
    const names = plan.columns.map(({ name }) => dialect.quote(name)).join();
    await this.#send(plan, rows, await this.#begin(plan));

    const table = quoteTable(dialect, this.#table);
    const isCopied = plan.action === 'refill' || plan.action === 'add';
    const madeWith = isCopied ? plan.saved.madeWith : signatureOf(await this.#database.columnsOf(this.#names.draft));
    if (plan.newColumn) await run(`ALTER TABLE ${table} ADD COLUMN ${this.#defined(plan.newColumn)}`);
    await inTransaction(this.#database, async () => {
      if ((await this.#lockedProgress())!.placed) return;
      if (plan.action === 'refill') await run(`DELETE FROM ${table}`);
      if (isCopied) await run(`${dialect.insert} ${table} (${names}) SELECT ${names} FROM ${this.#draft}`);
      await saveMapping(this.#database, this.#table, { ...plan.saved, madeWith });
      await run(`UPDATE ${this.#progress} SET placed = ${dialect.placeholder(1)}`, [plan.action]);
      await this.#putInPlace(plan.action);
    });
  }

  /** Only once the job has its own record of how the load ended. */
  async tidy(): Promise<void> {
    for (const table of [this.#draft, this.#progress]) await this.#database.run(`DROP TABLE IF EXISTS ${table}`);
  }

  #defined({ name, definition }: Defined): string {
    return `${this.#database.dialect.quote(name)} ${definition}`;
  }

  async #exists(own: 'draft' | 'progress'): Promise<boolean> {
    return findTable(await this.#database.tables(), this.#names[own]) !== undefined;
  }

  /** The lock waits out a commit that a killed run had already sent. */
  async #lockedProgress(): Promise<Progress | undefined> {
    const { run, dialect } = this.#database;
    const [row] = await run(`SELECT plan, sent, placed FROM ${this.#progress} ${dialect.locking}`);
    return row && { plan: row[0], sent: Number(row[1]), placed: row[2] as LoadPlan['action'] | null };
  }

  async #standing(): Promise<Progress | undefined> {
    if (!(await this.#exists('progress'))) return undefined;
    return inTransaction(this.#database, () => this.#lockedProgress());
  }

  /** How many rows the draft has already. It is made anew if the table has changed, so that other rows are wanted. */
  async #begin({ columns, primaryKey, saved }: LoadPlan): Promise<number> {
    const { dialect, run } = this.#database;
    const { natives, keyDefinition, tableOptions, quote, placeholder } = dialect;
    const plan = hash('sha1', JSON.stringify([columns, primaryKey, saved.text]));
    await makeRoomForMapping(this.#database, this.#table);
    const standing = await this.#standing();
    if (standing?.plan === plan && (await this.#exists('draft'))) return standing.sent;

    await this.tidy();
    const parts = [
      ...columns.map((column) => this.#defined(column)),
      primaryKey && `PRIMARY KEY (${quote(primaryKey)})`,
    ];
    await run(`CREATE TABLE ${this.#draft} (${parts.filter(Boolean).join(', ')}) ${tableOptions}`);
    await run(
      `CREATE TABLE ${this.#progress} (plan ${keyDefinition} PRIMARY KEY, sent BIGINT, placed ${natives.string}) ${tableOptions}`,
    );
    await run(`INSERT INTO ${this.#progress} VALUES (${placeholder(1)}, 0, NULL)`, [plan]);
    return 0;
  }

  async #send({ columns }: LoadPlan, rows: Rows, sentBefore: number): Promise<void> {
    const { dialect, run } = this.#database;
    const mostRows = Math.min(BATCH_ROWS, Math.ceil(BATCH_PARAMETERS / columns.length));
    const tuples = Array.from(
      { length: mostRows },
      (_, row) => `(${columns.map((__, at) => dialect.placeholder(row * columns.length + at + 1)).join()})`,
    );
    let sent = sentBefore;
    const commit = (batch: readonly (readonly Parameter[])[]): Promise<void> =>
      inTransaction(this.#database, async () => {
        if ((await this.#lockedProgress())?.sent !== sent)
          throw new Failure({ code: 'draftChanged', table: this.#names.draft.name });
        await run(`${dialect.insert} ${this.#draft} VALUES ${tuples.slice(0, batch.length).join()}`, batch.flat());
        sent += batch.length;
        await run(`UPDATE ${this.#progress} SET sent = ${dialect.placeholder(1)}`, [BigInt(sent)]);
      });

    let batch: (readonly Parameter[])[] = [];
    let [passed, size] = [0, 0];
    for await (const some of rows) {
      for (const row of some) {
        if (passed++ < sentBefore) continue;
        batch.push(row);
        size += row.reduce<number>((total, parameter) => total + sizeOf(parameter), 0);
        if (batch.length < mostRows && size < BATCH_BYTES) continue;
        await commit(batch);
        [batch, size] = [[], 0];
      }
    }
    if (batch.length > 0) await commit(batch);
  }

  async #putInPlace(action: LoadPlan['action']): Promise<void> {
    const { dialect, run } = this.#database;
    if (action === 'recreate') await run(`DROP TABLE IF EXISTS ${quoteTable(dialect, this.#table)}`);
    if (action === 'recreate' || action === 'create')
      await run(`ALTER TABLE ${this.#draft} RENAME TO ${dialect.quote(this.#table.name)}`);
  }
}
