import { randomInt } from 'node:crypto';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import type { Int64 } from '../../common/int64.ts';
import type { KeyPath } from '../../common/key-path.ts';
import { describeProblem } from '../../common/messages/index.ts';
import { sortableKey } from './key-order.ts';
import { checkEntity, checkKeyPath, LIMITS } from './limits.ts';
import { SandboxQueries } from './sandbox-queries.ts';
import { inTransaction, openDatabase } from './sqlite.ts';
import { type Encoded, type Found, type Page, type Query, type Store, StoreError } from './store.ts';
import type { Partition } from './values.ts';
import { decodeEntity, decodeKey } from './wire/decode.ts';
import { readMutations } from './wire/mutations.ts';

const MIGRATIONS = [
  `CREATE TABLE collections (
     id INTEGER PRIMARY KEY, database TEXT NOT NULL, namespace TEXT NOT NULL, kind TEXT NOT NULL,
     UNIQUE (database, namespace, kind)
   );
   CREATE TABLE entities (
     collection INTEGER NOT NULL, key BLOB NOT NULL, entity BLOB NOT NULL, UNIQUE (collection, key)
   );
   CREATE TABLE allocator (next INTEGER NOT NULL);`,
];

/** Allocated IDs have 16 digits, like the service's, and are handed out in order from a random start. */
const FIRST_ID = 2 ** 52;
const ID_SPREAD = 2 ** 47;

const refuse = (reason: string): StoreError => new StoreError('INVALID_ARGUMENT', reason);
const storedKey = (path: KeyPath): Buffer => Buffer.from(sortableKey(path));

/** A Datastore in one local file, which enforces the service's documented limits. */
export class SandboxStore implements Store {
  readonly partition: Partition;
  readonly isRemote = false;
  readonly compressing = false;
  readonly #database: DatabaseSync;
  readonly #collections = new Map<string, number>();
  readonly #queries: SandboxQueries;
  readonly #get: StatementSync;
  readonly #put: StatementSync;
  readonly #delete: StatementSync;

  constructor(file: string, partition: Partition) {
    this.partition = partition;
    this.#database = openDatabase(file, MIGRATIONS);
    this.#queries = new SandboxQueries(this.#database);
    this.#get = this.#database.prepare('SELECT entity FROM entities WHERE collection = ? AND key = ?');
    this.#delete = this.#database.prepare('DELETE FROM entities WHERE collection = ? AND key = ?');
    this.#put = this.#database.prepare(
      'INSERT INTO entities VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET entity = excluded.entity',
    );
  }

  commit(mutations: readonly Uint8Array[]): Promise<void> {
    return this.#write(() => this.#apply(Buffer.concat(mutations)));
  }

  transact(keys: readonly Encoded[], change: (found: Found) => Uint8Array): Promise<void> {
    return this.#write(() => this.#apply(change(this.#find(keys))));
  }

  async lookup(keys: readonly Encoded[]): Promise<Found> {
    return this.#find(keys);
  }

  query(query: Query): Promise<Page> {
    return this.#queries.page(this.#collection(query.kind), query);
  }

  count(query: Pick<Query, 'kind' | 'filter'>, upTo: number | undefined): Promise<number> {
    return this.#queries.count(this.#collection(query.kind), query, upTo);
  }

  async list(what: 'kinds' | 'namespaces'): Promise<string[]> {
    const inUse =
      'SELECT namespace, kind FROM collections WHERE database = ? AND EXISTS (SELECT 1 FROM entities WHERE collection = id) ORDER BY 1, 2';
    const rows = this.#database.prepare(inUse).all(this.partition.database) as { namespace: string; kind: string }[];
    if (what === 'namespaces') return [...new Set(rows.map(({ namespace }) => namespace))];
    return rows.filter(({ namespace }) => namespace === this.partition.namespace).map(({ kind }) => kind);
  }

  async scatter(): Promise<KeyPath[]> {
    return [];
  }

  allocateIds(incompleteKeys: readonly Encoded[]): Promise<Int64[]> {
    return this.#write(() => {
      let next = this.#nextId();
      const ids = incompleteKeys.map((key) => {
        const { path } = decodeKey(key);
        const { kind } = path.at(-1)!;
        while (this.#read(path.with(-1, { kind, id: next }))) next++;
        return next++;
      });
      this.#setNextId(next);
      return ids;
    });
  }

  /** Moves the allocator past any of these IDs that it could otherwise reach. */
  async reserveIds(keys: readonly Encoded[]): Promise<void> {
    const inReach = keys
      .map((key) => decodeKey(key).path.at(-1)!.id)
      .filter((id): id is number => typeof id === 'number' && id >= FIRST_ID && id < FIRST_ID + 2 * ID_SPREAD);
    if (inReach.length === 0) return;
    await this.#write(() => this.#setNextId(Math.max(this.#nextId(), Math.max(...inReach) + 1)));
  }

  async ping(): Promise<void> {
    // There is no line to time.
  }

  close(): void {
    if (this.#database.isOpen) this.#database.close();
  }

  /** SQLite blocks, so each write first lets timers and signals have their turn. */
  async #write<Result>(work: () => Result): Promise<Result> {
    await setImmediate();
    if (!this.#database.isOpen) throw new StoreError('CANCELLED', 'The sandbox is closed', true);
    try {
      return inTransaction(this.#database, work);
    } catch (error) {
      this.#collections.clear();
      throw error;
    }
  }

  #apply(mutations: Uint8Array): void {
    if (mutations.length > LIMITS.request) throw refuse('The request is too large');
    const written = new Set<string>();
    for (const mutation of readMutations(mutations)) {
      const entity = mutation.entity && decodeEntity(mutation.entity);
      const { path } = entity?.key ?? decodeKey(mutation.key);
      if (path.length === 0 || path.some(({ id }) => id === undefined)) throw refuse('The key is incomplete');
      const problem = entity ? checkEntity(entity) : checkKeyPath(path);
      if (problem) throw refuse(describeProblem(problem));
      const key = sortableKey(path);
      if (written.has(key)) throw refuse('A commit may not change one entity twice');
      written.add(key);
      const collection = this.#collectionForWriting(path.at(-1)!.kind);
      if (mutation.entity) this.#put.run(collection, Buffer.from(key), mutation.entity);
      else this.#delete.run(collection, Buffer.from(key));
    }
  }

  #find(keys: readonly Encoded[]): Found {
    if (keys.length > LIMITS.keysPerLookup) throw refuse(`A lookup takes at most ${LIMITS.keysPerLookup} keys`);
    return keys.map((key) => this.#read(decodeKey(key).path));
  }

  #read(path: KeyPath): Encoded | undefined {
    const collection = this.#collection(path.at(-1)!.kind);
    return collection === null
      ? undefined
      : (this.#get.get(collection, storedKey(path))?.entity as Encoded | undefined);
  }

  /** Null, which matches no row, until something has been written to the kind. */
  #collection(kind: string): number | null {
    if (!this.#collections.has(kind)) {
      const found = this.#database
        .prepare('SELECT id FROM collections WHERE database = ? AND namespace = ? AND kind = ?')
        .get(this.partition.database, this.partition.namespace, kind);
      if (!found) return null;
      this.#collections.set(kind, Number(found.id));
    }
    return this.#collections.get(kind)!;
  }

  #collectionForWriting(kind: string): number {
    const adding = 'INSERT INTO collections (database, namespace, kind) VALUES (?, ?, ?)';
    const { database, namespace } = this.partition;
    return (
      this.#collection(kind) ?? Number(this.#database.prepare(adding).run(database, namespace, kind).lastInsertRowid)
    );
  }

  #nextId(): number {
    return Number(this.#database.prepare('SELECT next FROM allocator').get()?.next ?? FIRST_ID + randomInt(ID_SPREAD));
  }

  #setNextId(next: number): void {
    this.#database.prepare('REPLACE INTO allocator (rowid, next) VALUES (1, ?)').run(next);
  }
}
