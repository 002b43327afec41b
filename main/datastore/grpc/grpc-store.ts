import { randomBytes } from 'node:crypto';
import { sortableKey } from '../key-order.ts';
import { LIMITS } from '../limits.ts';
import { type Encoded, type Found, type Page, type Query, type Store, StoreError } from '../store.ts';
import { type Int64, makeValue, type Partition } from '../values.ts';
import { decodeKey, decodeValue, keyBytesOf } from '../wire/decode.ts';
import { encode, writeValue } from '../wire/encode.ts';
import { asBuffer } from '../wire/reader.ts';
import { release } from '../wire/release.ts';
import { Channel, type ChannelSettings } from './channel.ts';
import { decodeResponse, encodeRequest, MORE_RESULTS, type Responses } from './messages.ts';

const KEY_PROPERTY = { name: '__key__' };

const identify = (key: Encoded): string => sortableKey(decodeKey(key).path);

/** Google Cloud, or either of Google's emulators. */
export class GrpcStore implements Store {
  readonly partition: Partition;
  readonly commitsCanLandLate = true;
  readonly #channel: Channel;
  readonly #database: { projectId: string; databaseId?: string };
  readonly #commitHeader: Uint8Array;

  constructor(partition: Partition, settings: Omit<ChannelSettings, 'routing'>) {
    const { project, database } = partition;
    const routing = new URLSearchParams({ project_id: project, ...(database && { database_id: database }) });
    this.partition = partition;
    this.#channel = new Channel({ ...settings, routing: routing.toString() });
    this.#database = { projectId: project, ...(database && { databaseId: database }) };
    this.#commitHeader = encodeRequest('Commit', { ...this.#database, mode: 'NON_TRANSACTIONAL' });
  }

  get compressing(): boolean {
    return this.#channel.compressing;
  }

  async commit(mutations: readonly Uint8Array[], deadline: number): Promise<void> {
    const request = Buffer.concat([this.#commitHeader, ...mutations]);
    await this.#channel.call('Commit', request, deadline);
    release(request);
  }

  async transact(keys: readonly Encoded[], change: (found: Found) => Uint8Array, deadline: number): Promise<void> {
    const { transaction } = await this.#call('BeginTransaction', {}, deadline);
    try {
      const mutations = change(await this.#lookup(keys, { transaction }, deadline));
      const header = encodeRequest('Commit', { ...this.#database, mode: 'TRANSACTIONAL', transaction });
      await this.#channel.call('Commit', Buffer.concat([header, mutations]), deadline);
    } catch (error) {
      // Frees the locks early. If this fails too, they expire.
      await this.#call('Rollback', { transaction }, Date.now() + 5000).catch(() => undefined);
      throw error;
    }
  }

  lookup(keys: readonly Encoded[], deadline: number): Promise<Found> {
    return this.#lookup(keys, undefined, deadline);
  }

  async query({ kind, limit, keysOnly, cursor }: Query, deadline: number): Promise<Page> {
    const { batch } = await this.#runQuery(kind, deadline, {
      projection: keysOnly ? [{ property: KEY_PROPERTY }] : [],
      order: [{ property: KEY_PROPERTY, direction: 'ASCENDING' }],
      startCursor: cursor,
      limit: { value: limit },
    });
    const entities = batch.entityResults.map(({ entity }) => entity);
    // One emulator never reports the end, and the other follows it with an empty cursor that would start over.
    const goesOn =
      batch.moreResults === MORE_RESULTS.NOT_FINISHED ||
      (batch.moreResults !== MORE_RESULTS.NO_MORE_RESULTS && entities.length > 0);
    return { entities, cursor: goesOn && batch.endCursor.length > 0 ? batch.endCursor : undefined };
  }

  async count(kind: string, upTo: number | undefined, deadline: number): Promise<number | undefined> {
    const aggregationQuery = {
      nestedQuery: { kind: [{ name: kind }] },
      aggregations: [{ alias: 'total', count: upTo === undefined ? {} : { upTo: { value: upTo } } }],
    };
    try {
      const request = { partitionId: this.#partitionId(), aggregationQuery };
      const { batch } = await this.#call('RunAggregationQuery', request, deadline);
      return Number(decodeValue(batch.aggregationResults[0]!.aggregateProperties.total!).value);
    } catch (error) {
      if (error instanceof StoreError && error.status === 'UNIMPLEMENTED') return undefined;
      throw error;
    }
  }

  async allocateIds(incompleteKeys: readonly Encoded[], deadline: number): Promise<Int64[]> {
    const { keys } = await this.#call('AllocateIds', { keys: incompleteKeys }, deadline);
    return keys.map((key) => decodeKey(key).path.at(-1)!.id as Int64);
  }

  async reserveIds(keys: readonly Encoded[], deadline: number): Promise<void> {
    await this.#call('ReserveIds', { keys }, deadline);
  }

  /** Equality filters need no composite index, and a query that matches nothing is billed as one read. */
  async ping(kind: string, bytes: number, deadline: number): Promise<void> {
    const size = Math.min(Math.max(bytes, 16), LIMITS.indexedValue);
    const filters = Array.from({ length: Math.max(1, Math.round(bytes / size)) }, (_, index) => ({
      propertyFilter: {
        property: { name: `longshore_ping_${index}` },
        op: 'EQUAL',
        value: encode(writeValue, makeValue('blob', randomBytes(size))),
      },
    }));
    await this.#runQuery(kind, deadline, { filter: { compositeFilter: { op: 'AND', filters } }, limit: { value: 1 } });
  }

  close(): void {
    this.#channel.close();
  }

  async #lookup(keys: readonly Encoded[], readOptions: object | undefined, deadline: number): Promise<Found> {
    const entities = new Map<string, Encoded>();
    for (let wanted = keys; wanted.length > 0;) {
      const { found, deferred } = await this.#call('Lookup', { keys: wanted, readOptions }, deadline);
      for (const { entity } of found) entities.set(identify(keyBytesOf(entity)), entity);
      wanted = deferred;
    }
    return keys.map((key) => (entities.size === 0 ? undefined : entities.get(identify(key))));
  }

  #runQuery(kind: string, deadline: number, query: object): Promise<Responses['RunQuery']> {
    const request = { partitionId: this.#partitionId(), query: { kind: [{ name: kind }], ...query } };
    return this.#call('RunQuery', request, deadline);
  }

  #partitionId(): object {
    return { ...this.#database, namespaceId: this.partition.namespace };
  }

  async #call<Name extends keyof Responses>(method: Name, fields: object, deadline: number): Promise<Responses[Name]> {
    const request = asBuffer(encodeRequest(method, { ...this.#database, ...fields }));
    return decodeResponse(method, await this.#channel.call(method, request, deadline));
  }
}
