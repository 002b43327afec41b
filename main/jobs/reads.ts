import type { Target } from '../../common/target.ts';
import { sortableKey } from '../datastore/key-order.ts';
import { LIMITS } from '../datastore/limits.ts';
import { openStore } from '../datastore/open-store.ts';
import { ordersOf, pagesOf } from '../datastore/queries.ts';
import type { Encoded, Query, Store } from '../datastore/store.ts';
import type { Entity } from '../datastore/values.ts';
import { decodeEntity, pathOf } from '../datastore/wire/decode.ts';
import type { Courier } from '../pacing/courier.ts';
import { quickCourier } from '../pacing/quick-calls.ts';
import type { Crew } from './crew.ts';
import { homeFolder } from './home.ts';

/** A store and the courier that its calls go through. */
export interface Link {
  readonly store: Store;
  readonly courier: Courier;
  /** Within a job, who reads its scans. */
  readonly crew?: Crew;
}

/** For reads outside any job. */
export async function connect(
  target: Target,
  options: { compress?: boolean | undefined; signal?: AbortSignal } = {},
): Promise<Link & Disposable> {
  const store = await openStore(target, homeFolder(), options.compress);
  options.signal?.addEventListener('abort', () => store.close());
  return { store, courier: quickCourier(store, options.signal), [Symbol.dispose]: () => store.close() };
}

export function readPages({ store, courier }: Link, query: Query, pageSize: number): AsyncGenerator<Encoded[]> {
  return pagesOf((page) => courier.call([], (deadline) => store.query(page, deadline)), query, pageSize);
}

export type Selector = Pick<Query, 'kind' | 'filter'>;

export async function firstEntities(link: Link, selector: Selector, limit: number): Promise<Entity[]> {
  return (await Array.fromAsync(readPages(link, { ...selector, limit }, limit))).flat().map(decodeEntity);
}

export async function areEmpty(link: Link, kinds: readonly string[]): Promise<boolean> {
  const firstKeys = await Promise.all(
    kinds.map((kind) => Array.fromAsync(readPages(link, { kind, limit: 1, keysOnly: true }, 1))),
  );
  return firstKeys.flat(2).length === 0;
}

const COUNTING_MS = 120_000;

async function countKeys(link: Link, selector: Selector, upTo = Infinity): Promise<number> {
  // An inequality on an array can bring one entity up on several pages.
  const seen = ordersOf(selector).length > 0 ? new Set<string>() : undefined;
  let count = 0;
  for await (const page of readPages(link, { ...selector, limit: Infinity, keysOnly: true }, 1000)) {
    if (seen) for (const entity of page) seen.add(sortableKey(pathOf(entity)));
    count = seen?.size ?? count + page.length;
    if (count >= upTo) return upTo;
  }
  return count;
}

/** The keys are counted where the store cannot aggregate, or would count an entity once for each match in an array. */
export async function countEntities(link: Link, selector: Selector, upTo?: number): Promise<number> {
  if (ordersOf(selector).length > 0) return countKeys(link, selector, upTo);
  const counted = await link.courier.call([], (deadline) => link.store.count(selector, upTo, deadline + COUNTING_MS));
  return counted ?? countKeys(link, selector, upTo);
}

/** Makes one call for each few hundred keys, side by side, and joins the answers in order. */
export async function callInChunks<Answer>(
  courier: Courier,
  keys: readonly Encoded[],
  send: (keys: readonly Encoded[], deadline: number) => Promise<readonly Answer[] | void>,
): Promise<Answer[]> {
  const chunks = Array.from({ length: Math.ceil(keys.length / LIMITS.keysPerCall) }, (_, chunk) =>
    keys.slice(chunk * LIMITS.keysPerCall, (chunk + 1) * LIMITS.keysPerCall),
  );
  const answers = await Promise.all(chunks.map((chunk) => courier.call(chunk, (deadline) => send(chunk, deadline))));
  return answers.flatMap((answer) => answer ?? []);
}

const KEYS_WORTH_COUNTING = 1000;

/** A count that is quick, by giving up at `upTo`, or much sooner where the store cannot aggregate. */
export async function roughCount(
  link: Link,
  selector: Selector,
  upTo?: number,
): Promise<{ count: number; isAtLeast: boolean }> {
  const counted = await link.courier.call([], (deadline) => link.store.count(selector, upTo, deadline + COUNTING_MS));
  const count = counted ?? (await countKeys(link, selector, KEYS_WORTH_COUNTING));
  return { count, isAtLeast: count === (counted === undefined ? KEYS_WORTH_COUNTING : upTo) };
}
