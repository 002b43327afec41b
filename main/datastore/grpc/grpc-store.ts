import { randomBytes } from 'node:crypto';
import type { Int64 } from '../../../common/int64.ts';
import type { KeyPath } from '../../../common/key-path.ts';
import { Failure } from '../../../common/problems.ts';
import { compileQuery } from '../filter/evaluate.ts';
import { allOf, type Filter } from '../filter/filter.ts';
import { indexFor } from '../filter/index-advice.ts';
import { sortableKey } from '../key-order.ts';
import { isReservedName, LIMITS } from '../limits.ts';
import { ordersOf, pagesOf } from '../queries.ts';
import { type Encoded, type Found, type Page, type Query, type Store, StoreError } from '../store.ts';
import { makeValue, type Partition, type Timestamp } from '../values.ts';
import { decodeEntity, decodeKey, decodeValue, keyBytesOf, pathOf } from '../wire/decode.ts';
import { asBuffer } from '../wire/reader.ts';
import { release } from '../wire/release.ts';
import { Channel, type ChannelSettings } from './channel.ts';
import { decodeResponse, encodeRequest, MORE_RESULTS, type Responses } from './messages.ts';
import { filterMessage, KEY_REFERENCE, queryMessage } from './query-message.ts';

/** Marks the cursors of `#filterHere`. A server's own are protobuf messages, which cannot begin with zero. */
const FILTERED_HERE = 0;

const isRefusal = (error: unknown): boolean =>
  error instanceof StoreError && ['INVALID_ARGUMENT', 'UNIMPLEMENTED', 'UNKNOWN'].includes(error.status);

/** The service usually recommends the index itself. */
function withIndexAdvice(error: unknown, query: Pick<Query, 'kind' | 'filter' | 'order'>): unknown {
  if (!(error instanceof StoreError) || error.status !== 'FAILED_PRECONDITION' || !/index/i.test(error.message))
    return error;
  return new Failure({
    code: 'missingIndex',
    index: /^- kind:[^]*/m.exec(error.message)?.[0].trimEnd() ?? indexFor(query),
  });
}

const identify = (key: Encoded): string => sortableKey(decodeKey(key).path);

/** Google Cloud, or either of Google's emulators. */
export class GrpcStore implements Store {
  readonly partition: Partition;
  readonly isRemote = true;
  readonly #channel: Channel;
  readonly #database: { projectId: string; databaseId?: string };
  readonly #commitHeader: Uint8Array;
  readonly #isEmulator: boolean;

  constructor(partition: Partition, settings: Omit<ChannelSettings, 'routing'>) {
    const { project, database } = partition;
    const routing = new URLSearchParams({ project_id: project, ...(database && { database_id: database }) });
    this.partition = partition;
    this.#isEmulator = !settings.authorise;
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

  async query(query: Query, deadline: number): Promise<Page> {
    const { filter, cursor } = query;
    if (filter && cursor?.[0] === FILTERED_HERE)
      return this.#filterHere({ ...query, cursor: cursor.subarray(1) }, deadline);
    try {
      return await this.#page(queryMessage(query, this.partition), query.readTime, deadline);
    } catch (error) {
      if (filter && !cursor && this.#isEmulator && isRefusal(error)) return this.#filterHere(query, deadline);
      throw withIndexAdvice(error, query);
    }
  }

  /** The Datastore emulator has no OR, IN or !=, so it is asked for everything. */
  async #filterHere(query: Query, deadline: number): Promise<Page> {
    const { entities, cursor, readTime } = await this.query({ ...query, filter: undefined, keysOnly: false }, deadline);
    const rankOf = compileQuery(query.filter, ordersOf(query));
    return {
      entities: entities.filter((entity) => rankOf(decodeEntity(entity)) !== undefined),
      cursor: cursor && Buffer.concat([Buffer.of(FILTERED_HERE), cursor]),
      readTime,
    };
  }

  async count(
    query: Pick<Query, 'kind' | 'filter'>,
    upTo: number | undefined,
    deadline: number,
  ): Promise<number | undefined> {
    const aggregationQuery = {
      nestedQuery: { kind: [{ name: query.kind }], filter: query.filter && filterMessage(query.filter) },
      aggregations: [{ alias: 'total', count: upTo === undefined ? {} : { upTo: { value: upTo } } }],
    };
    try {
      const request = { partitionId: this.#partitionId(), aggregationQuery };
      const { batch } = await this.#call('RunAggregationQuery', request, deadline);
      return Number(decodeValue(batch.aggregationResults[0]!.aggregateProperties.total!).value);
    } catch (error) {
      if (this.#isEmulator && isRefusal(error)) return undefined;
      throw withIndexAdvice(error, query);
    }
  }

  async list(what: 'kinds' | 'namespaces', deadline: number): Promise<string[] | undefined> {
    const query = { kind: what === 'kinds' ? '__kind__' : '__namespace__', limit: Infinity, keysOnly: true };
    try {
      const entities = (await Array.fromAsync(pagesOf((page) => this.query(page, deadline), query, 1000))).flat();
      // The default namespace has no name, so it has an ID.
      const names = entities.map((entity) => pathOf(entity)[0]!.id).map((id) => (typeof id === 'string' ? id : ''));
      return names.filter((name) => !isReservedName(name));
    } catch (error) {
      if (isRefusal(error)) return undefined;
      throw error;
    }
  }

  async scatter(kind: string, limit: number, deadline: number): Promise<KeyPath[]> {
    const order = [{ property: { name: '__scatter__' } }];
    const query = { kind: [{ name: kind }], projection: [{ property: KEY_REFERENCE }], order, limit: { value: limit } };
    return (await this.#page(query, undefined, deadline)).entities.map(pathOf);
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
    const filters = Array.from({ length: Math.max(1, Math.round(bytes / size)) }, (_, index): Filter => {
      return { property: `longshore_ping_${index}`, op: 'EQUAL', value: makeValue('blob', randomBytes(size)) };
    });
    await this.#page(queryMessage({ kind, filter: allOf(...filters), limit: 1 }, this.partition), undefined, deadline);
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

  async #page(query: object, readTime: Timestamp | undefined, deadline: number): Promise<Page> {
    const request = { partitionId: this.#partitionId(), readOptions: readTime && { readTime }, query };
    const { batch } = await this.#call('RunQuery', request, deadline);
    const entities = batch.entityResults.map(({ entity }) => entity);
    // One emulator never reports the end, and the other follows it with an empty cursor that would start over.
    const goesOn =
      batch.moreResults === MORE_RESULTS.NOT_FINISHED ||
      (batch.moreResults !== MORE_RESULTS.NO_MORE_RESULTS && entities.length > 0);
    return {
      entities,
      cursor: goesOn && batch.endCursor.length > 0 ? batch.endCursor : undefined,
      readTime: batch.readTime ? { seconds: Number(batch.readTime.seconds), nanos: batch.readTime.nanos } : undefined,
    };
  }

  #partitionId(): object {
    return { ...this.#database, namespaceId: this.partition.namespace };
  }

  async #call<Name extends keyof Responses>(method: Name, fields: object, deadline: number): Promise<Responses[Name]> {
    const request = asBuffer(encodeRequest(method, { ...this.#database, ...fields }));
    return decodeResponse(method, await this.#channel.call(method, request, deadline));
  }
}
