import type { Target } from '../../common/target.ts';
import { LIMITS } from '../datastore/limits.ts';
import { openStore } from '../datastore/open-store.ts';
import { pagesOf } from '../datastore/queries.ts';
import type { Encoded, Query, Store } from '../datastore/store.ts';
import type { Entity } from '../datastore/values.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import type { Courier } from '../pacing/courier.ts';
import { quickCourier } from '../pacing/quick-calls.ts';
import { homeFolder } from './home.ts';

/** A store and the courier that its calls go through. */
export interface Link {
  readonly store: Store;
  readonly courier: Courier;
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

export async function firstEntities(link: Link, kind: string, limit: number): Promise<Entity[]> {
  return (await Array.fromAsync(readPages(link, { kind, limit }, limit))).flat().map(decodeEntity);
}

export async function isEmpty(link: Link, kind: string): Promise<boolean> {
  return (await Array.fromAsync(readPages(link, { kind, limit: 1, keysOnly: true }, 1))).flat().length === 0;
}

/** Where the store cannot aggregate, the keys are counted. */
export async function countEntities(link: Link, kind: string, upTo?: number): Promise<number> {
  const counted = await link.courier.call([], (deadline) => link.store.count(kind, upTo, deadline + 120_000));
  if (counted !== undefined) return counted;
  let count = 0;
  for await (const keys of readPages(link, { kind, limit: upTo ?? Infinity, keysOnly: true }, 1000))
    count += keys.length;
  return count;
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

const ROUGH_COUNT = { byAggregation: 1_000_000, byKeys: 1000 };

/** A count that is quick and cheap, by giving up on a large kind. */
export async function roughCount(link: Link, kind: string): Promise<{ count: number; isAtLeast: boolean }> {
  const counted = await link.courier.call([], (deadline) =>
    link.store.count(kind, ROUGH_COUNT.byAggregation, deadline),
  );
  const count = counted ?? (await countEntities(link, kind, ROUGH_COUNT.byKeys));
  return { count, isAtLeast: count === (counted === undefined ? ROUGH_COUNT.byKeys : ROUGH_COUNT.byAggregation) };
}
