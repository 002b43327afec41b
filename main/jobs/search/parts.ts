import { sortableKey } from '../../datastore/key-order.ts';
import { sameEntity } from '../../datastore/same-content.ts';
import type { Encoded } from '../../datastore/store.ts';
import { encode, writeEntity, writeKey } from '../../datastore/wire/encode.ts';
import type { Mutation } from '../../datastore/wire/mutations.ts';
import { type Part, partsKind, partsOf } from '../../mapping/search/word-index.ts';
import { areEmpty, callInChunks, type Link } from '../reads.ts';

interface Change {
  readonly row: number;
  readonly before: Encoded | undefined;
  readonly after: Encoded | undefined;
}

interface PartChange {
  /** The parent's. */
  readonly row: number;
  readonly write: Mutation;
  readonly before: Encoded | undefined;
}

const identify = ({ key }: Part): string => sortableKey(key.path);

/** The parts are read even where their parent stays as it is, so that a job that was cut short is mended by the next. */
export async function partChanges({ store, courier }: Link, changes: readonly Change[]): Promise<PartChange[]> {
  const wanted = changes.flatMap(({ row, before, after }) => {
    const [old, now] = [partsOf(before), partsOf(after)];
    if (old.length + now.length === 0) return [];
    const kept = new Set(now.map(identify));
    return [...now, ...old.filter((part) => !kept.has(identify(part)))].map(({ key, entity }, at) => ({
      row,
      write: { key: encode(writeKey, key), entity: at < now.length ? encode(writeEntity, entity()) : undefined },
    }));
  });
  const stored = await callInChunks(
    courier,
    wanted.map(({ write }) => write.key),
    (keys, deadline) => store.lookup(keys, deadline),
  );
  return wanted
    .map((each, at) => ({ ...each, before: stored[at] }))
    .filter(({ write, before }) => !sameEntity(write.entity, before));
}

/** If so, a job must read what it replaces or deletes, even when it keeps nothing for undo. */
export const haveParts = async (link: Link, kinds: readonly string[]): Promise<boolean> =>
  !(await areEmpty(link, kinds.map(partsKind)));

/** Tells the parts of the given entities from other keys. */
export function partsAmong(parents: readonly (Encoded | undefined)[]): (key: Encoded) => boolean {
  const keys = new Set(parents.flatMap(partsOf).map(({ key }) => encode(writeKey, key).toString('base64')));
  return (key) => keys.size > 0 && keys.has(Buffer.from(key).toString('base64'));
}
