// A counter as it is stored: shards, and a marker for each addition that has been made to them.
import { randomInt } from 'node:crypto';
import type { Encoded } from '../../datastore/store.ts';
import { type Entity, makeValue, type Value } from '../../datastore/values.ts';
import { decodeEntity, decodeKey, keyBytesOf } from '../../datastore/wire/decode.ts';
import { encode, writeEntity, writeKey } from '../../datastore/wire/encode.ts';
import { type Mutation, packMutations, upsertOf } from '../../datastore/wire/mutations.ts';
import { type Amount, amountOf, plus, valueOfAmount } from '../../mapping/search/amounts.ts';
import type { Counter } from '../../mapping/search/shares.ts';
import { areEmpty, callInChunks, firstEntities, type Link, readPages, type Selector } from '../reads.ts';

/** With its marker, as many entity groups as a transaction may touch in the older concurrency mode. */
export const GROUPS_PER_ADDITION = 24;
const PAGE_SIZE = 500;

export type GroupAmounts = [group: string, amount: Amount][];

const markersKind = (kind: string): string => `${kind}_added`;

/** Groups that come to nothing are left out. */
export function summed(amounts: Iterable<readonly [string, Amount]>): GroupAmounts {
  const sums = new Map<string, Amount>();
  for (const [group, amount] of amounts) sums.set(group, plus(sums.get(group) ?? '0', amount));
  return [...sums].filter(([, amount]) => amount !== '0');
}

const upsert = (key: Encoded, properties: Iterable<[string, Value]>): Mutation =>
  upsertOf(encode(writeEntity, { key: decodeKey(key), properties: new Map(properties) }));

/** Adds the amounts unless `marker` says that they have been. Each try draws other shards, to get round contention. */
export function addOnce(
  { store, courier }: Link,
  counter: Counter,
  marker: string,
  amounts: GroupAmounts,
): Promise<void> {
  const keyOf = (kind: string, id: string): Encoded =>
    encode(writeKey, { partition: store.partition, path: [{ kind, id }] });
  const markerKey = keyOf(markersKind(counter.kind), marker);
  const record = upsert(markerKey, [
    ['source', makeValue('string', counter.of)],
    ['amounts', makeValue('string', JSON.stringify(amounts), false)],
  ]);
  return courier.call([record.entity!], (deadline) => {
    const keys = amounts.map(([group]) => keyOf(counter.kind, `${group}#${randomInt(counter.shards)}`));
    return store.transact(
      [markerKey, ...keys],
      ([isAdded, ...shards]) => {
        if (isAdded) return new Uint8Array();
        const writes = amounts.map(([group, amount], at) => {
          const old: Entity['properties'] = shards[at] ? decodeEntity(shards[at]).properties : new Map();
          const count = valueOfAmount(plus(amountOf(old.get('count')), amount));
          return upsert(keys[at]!, [...old, ['group', makeValue('string', group)], ['count', count]]);
        });
        return packMutations([record, ...writes]).bytes;
      },
      deadline,
    );
  });
}

async function sumOver(
  pages: AsyncIterable<Encoded[]>,
  amountsIn: (entity: Entity) => GroupAmounts,
): Promise<GroupAmounts> {
  const amounts: GroupAmounts[] = [];
  for await (const page of pages) amounts.push(summed(page.map(decodeEntity).flatMap(amountsIn)));
  return summed(amounts.flat());
}

const textOf = ({ properties }: Entity, name: string): string | undefined => {
  const value = properties.get(name);
  return value?.type === 'string' ? value.value : undefined;
};

const markersOf = ({ kind, of }: Counter): Selector => ({
  kind: markersKind(kind),
  filter: { property: 'source', op: 'EQUAL', value: makeValue('string', of) },
});

/** All that jobs have added to the counter for the entities of its source kind. */
export function addedSoFar(link: Link, counter: Counter): Promise<GroupAmounts> {
  const markers = readPages(link, { ...markersOf(counter), limit: Infinity }, PAGE_SIZE);
  return sumOver(markers, (marker) => JSON.parse(textOf(marker, 'amounts') ?? '[]') as GroupAmounts);
}

/**
 * Deleting a counter's shards resets it, and its markers then tell of amounts that are gone. They are listed before
 * the shards are seen to be gone, so none that another job has just added is lost.
 */
export async function dropStaleMarkers(link: Link, { kind }: Counter): Promise<void> {
  const { store, courier } = link;
  if (!(await areEmpty(link, [kind]))) return;
  const markers = await Array.fromAsync(
    readPages(link, { kind: markersKind(kind), keysOnly: true, limit: Infinity }, PAGE_SIZE),
  );
  const keys = markers.flat().map(keyBytesOf);
  if (keys.length === 0 || !(await areEmpty(link, [kind]))) return;
  await callInChunks(courier, keys, (some, deadline) =>
    store.commit([packMutations(some.map((key) => ({ key, entity: undefined }))).bytes], deadline),
  );
}

export const hasCounted = async (link: Link, counter: Counter): Promise<boolean> =>
  (await firstEntities(link, markersOf(counter), 1)).length > 0;

/** A shard that an application made may have only its `count`, so the group is then read from its name. */
export function groupOfShard(shard: Entity): string | undefined {
  const { id } = shard.key!.path.at(-1)!;
  if (!shard.properties.has('count')) return undefined;
  return textOf(shard, 'group') ?? /^([^]*)#\d+$/.exec(String(id))?.[1];
}

export function sumOfShards(link: Link, kind: string, only?: string): Promise<GroupAmounts> {
  // The names of a group's shards are all between these two.
  const range =
    only === undefined ? undefined : { after: [{ kind, id: `${only}#` }], upTo: [{ kind, id: `${only}#:` }] };
  return sumOver(readPages(link, { kind, range, limit: Infinity }, PAGE_SIZE), (shard) => {
    const group = groupOfShard(shard);
    return group === undefined || group !== (only ?? group) ? [] : [[group, amountOf(shard.properties.get('count'))]];
  });
}
