import type { Int64 } from '../../common/int64.ts';
import type { KeyPath } from '../../common/key-path.ts';
import type { Filter } from './filter/filter.ts';
import type { Partition, Timestamp } from './values.ts';

/** Keys and entities cross this interface in their wire encoding, so that bulk work need not decode them. */
export type Encoded = Uint8Array;

/** One entry for each key asked for, in the same order; undefined where nothing is stored. */
export type Found = (Encoded | undefined)[];

export interface Order {
  readonly property: string;
  readonly descending: boolean;
}

/** Each end is open where it is absent. */
export interface KeyRange {
  readonly after?: KeyPath | undefined;
  readonly upTo?: KeyPath | undefined;
}

export interface Query {
  readonly kind: string;
  readonly filter?: Filter | undefined;
  readonly order?: Order | undefined;
  /** Only for a query that is in key order. */
  readonly range?: KeyRange | undefined;
  readonly limit: number;
  /** A store may send whole entities all the same. */
  readonly keysOnly?: boolean | undefined;
  readonly cursor?: Uint8Array | undefined;
  /** Reads the store as it was then. */
  readonly readTime?: Timestamp | undefined;
}

export interface Page {
  /** A page can be short, or even empty, and still not be the last. */
  readonly entities: Encoded[];
  /** Absent on the last page. */
  readonly cursor: Uint8Array | undefined;
  /** The moment that was read, where the store can read it again. */
  readonly readTime: Timestamp | undefined;
}

/** A place that holds entities. Each `deadline` is in epoch milliseconds. Failures are `StoreError`s. */
export interface Store {
  readonly partition: Partition;
  /** Calls are worth making side by side, and a commit that failed or timed out may still land, up to its deadline. */
  readonly isRemote: boolean;

  /** Applies runs of encoded mutations outside a transaction: after a failure, some may have been applied. */
  commit(mutations: readonly Uint8Array[], deadline: number): Promise<void>;
  /** Reads `keys` and applies the mutations that `change` makes of them, all or nothing. */
  transact(keys: readonly Encoded[], change: (found: Found) => Uint8Array, deadline: number): Promise<void>;
  lookup(keys: readonly Encoded[], deadline: number): Promise<Found>;
  query(query: Query, deadline: number): Promise<Page>;
  /** Undefined where the store cannot aggregate. */
  count(query: Pick<Query, 'kind' | 'filter'>, upTo: number | undefined, deadline: number): Promise<number | undefined>;
  /** Undefined where the store cannot list them. */
  list(what: 'kinds' | 'namespaces', deadline: number): Promise<string[] | undefined>;
  /** Up to `limit` keys from all over a kind, in no order. A store may give none. */
  scatter(kind: string, limit: number, deadline: number): Promise<KeyPath[]>;
  allocateIds(incompleteKeys: readonly Encoded[], deadline: number): Promise<Int64[]>;
  reserveIds(keys: readonly Encoded[], deadline: number): Promise<void>;
  /** A read that matches nothing and carries about `bytes` of incompressible data, for timing the line. */
  ping(kind: string, bytes: number, deadline: number): Promise<void>;
  /** Whether requests are gzipped on their way. */
  readonly compressing: boolean;
  /** Abandons calls that are under way. */
  close(): void;
}

export type Status =
  | 'CANCELLED'
  | 'UNKNOWN'
  | 'INVALID_ARGUMENT'
  | 'DEADLINE_EXCEEDED'
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'PERMISSION_DENIED'
  | 'RESOURCE_EXHAUSTED'
  | 'FAILED_PRECONDITION'
  | 'ABORTED'
  | 'OUT_OF_RANGE'
  | 'UNIMPLEMENTED'
  | 'INTERNAL'
  | 'UNAVAILABLE'
  | 'DATA_LOSS'
  | 'UNAUTHENTICATED';

export class StoreError extends Error {
  readonly status: Status;
  /** The request certainly never left this computer. */
  readonly unsent: boolean;

  constructor(status: Status, message: string, unsent = false) {
    super(message);
    this.status = status;
    this.unsent = unsent;
  }
}
