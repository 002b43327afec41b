import type { DatabaseSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import { compileQuery } from './filter/evaluate.ts';
import { sortableKey } from './key-order.ts';
import { ordersOf } from './queries.ts';
import type { Encoded, Page, Query } from './store.ts';
import { decodeEntity } from './wire/decode.ts';

const ROWS_AT_A_TIME = 1000;
const BEFORE_ALL = Buffer.of(0);
const AFTER_ALL = Buffer.of(0xff);

interface Row {
  readonly key: Uint8Array;
  readonly entity: Encoded;
}

/** The sandbox has no indexes: a filter reads the whole kind, and an order sorts it once in a temporary table. */
export class SandboxQueries {
  readonly #database: DatabaseSync;
  #sortedQuery: string | undefined;
  /** Sorted reads share one table, so they take turns. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  async page(collection: number | null, query: Query): Promise<Page> {
    const rows = await (ordersOf(query).length > 0
      ? this.#inTurn(() => this.#sortedRows(collection, query))
      : this.#rowsByKey(collection, query));
    return {
      entities: rows.map(({ entity }) => entity),
      cursor: rows.length === query.limit ? rows.at(-1)!.key : undefined,
      readTime: undefined,
    };
  }

  async count(collection: number | null, query: Omit<Query, 'limit'>, upTo = Number.MAX_SAFE_INTEGER): Promise<number> {
    if (!query.filter) {
      const counting = 'SELECT count(*) AS count FROM (SELECT 1 FROM entities WHERE collection = ? LIMIT ?)';
      return Number(this.#database.prepare(counting).get(collection, upTo)!.count);
    }
    let count = 0;
    for await (const _ of this.#matching(collection, { ...query, limit: upTo })) if (++count === upTo) break;
    return count;
  }

  #inTurn(read: () => Promise<Row[]>): Promise<Row[]> {
    const reading = this.#turn.then(read, read);
    this.#turn = reading;
    return reading;
  }

  async #rowsByKey(collection: number | null, query: Query): Promise<Row[]> {
    const rows: Row[] = [];
    for await (const row of this.#matching(collection, query, query.cursor)) if (rows.push(row) === query.limit) break;
    return rows;
  }

  async *#matching(
    collection: number | null,
    query: Query,
    cursor?: Uint8Array,
  ): AsyncGenerator<Row & { rank?: string }> {
    const { filter, range = {}, limit } = query;
    const orders = ordersOf(query);
    const rankOf = filter || orders.length > 0 ? compileQuery(filter, orders) : undefined;
    const reading = this.#database.prepare(
      'SELECT key, entity FROM entities WHERE collection = ? AND key > ? AND key <= ? ORDER BY key LIMIT ?',
    );
    const upTo = range.upTo ? Buffer.from(sortableKey(range.upTo)) : AFTER_ALL;
    for (
      let after = cursor ?? (range.after ? Buffer.from(sortableKey(range.after)) : BEFORE_ALL);
      ;
      await setImmediate()
    ) {
      const rows = reading.all(
        collection,
        after,
        upTo,
        rankOf ? 100 : Math.min(limit, ROWS_AT_A_TIME),
      ) as unknown as Row[];
      if (rows.length === 0) return;
      for (const row of rows) {
        const rank = rankOf?.(decodeEntity(row.entity));
        if (!rankOf || rank !== undefined) yield rankOf ? { ...row, rank: rank! } : row;
      }
      after = rows.at(-1)!.key;
    }
  }

  async #sortedRows(collection: number | null, query: Query): Promise<Row[]> {
    const name = JSON.stringify([collection, query.filter, query.order], (_, value: unknown) =>
      typeof value === 'bigint' ? `${value}` : value,
    );
    if (this.#sortedQuery !== name || !query.cursor) {
      this.#sortedQuery = undefined;
      await this.#sort(collection, query);
      this.#sortedQuery = name;
    }
    const reading =
      'SELECT rank AS key, entity FROM sorted JOIN entities ON collection = ? AND entities.key = sorted.key WHERE rank > ? ORDER BY rank LIMIT ?';
    return this.#database.prepare(reading).all(collection, query.cursor ?? BEFORE_ALL, query.limit) as unknown as Row[];
  }

  async #sort(collection: number | null, query: Query): Promise<void> {
    this.#database.exec(
      'CREATE TEMP TABLE IF NOT EXISTS sorted (rank BLOB PRIMARY KEY, key BLOB NOT NULL) WITHOUT ROWID; DELETE FROM sorted',
    );
    const adding = this.#database.prepare('INSERT INTO sorted VALUES (?, ?)');
    for await (const { rank, key } of this.#matching(collection, query)) adding.run(Buffer.from(rank!), key);
  }
}
