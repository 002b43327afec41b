import { sameEntity, sameValue } from '../datastore/same-content.ts';
import type { Encoded, Store } from '../datastore/store.ts';
import type { Entity } from '../datastore/values.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import { encode, writeEntity } from '../datastore/wire/encode.ts';
import { type Mutation, mutationAt, packMutations, slicesOf, upsertOf } from '../datastore/wire/mutations.ts';
import type { Parts } from '../pacing/batches.ts';
import type { ReadyUnit, WhenChanged } from './work.ts';

export type Writable = Pick<ReadyUnit, 'writes' | 'before' | 'groups'>;

/** Makes in `current` the changes that lead from `before` to `wanted`. */
function rebase(current: Encoded, before: Encoded | undefined, wanted: Encoded): Mutation {
  const { key, properties: goal } = decodeEntity(wanted);
  const old: Entity['properties'] = before ? decodeEntity(before).properties : new Map();
  const properties = new Map(decodeEntity(current).properties);
  for (const name of old.keys()) if (!goal.has(name)) properties.delete(name);
  for (const [name, value] of goal) {
    const was = old.get(name);
    const untouched = was ? sameValue(was, value) : value.type === 'null' && properties.has(name);
    if (!untouched) properties.set(name, value);
  }
  return upsertOf(encode(writeEntity, { key, properties }));
}

/** Writes in a transaction, and returns which rows of each part were left alone because someone had changed them. */
async function writeGuarded(
  store: Store,
  whenChanged: WhenChanged,
  parts: Parts<Writable>,
  deadline: number,
): Promise<Set<number>[]> {
  const rows = parts.flatMap(({ unit, rows: own }, part) =>
    own.map((row) => ({
      part,
      row,
      wanted: mutationAt(unit.writes, row)!,
      before: unit.before && mutationAt(unit.before, row)?.entity,
    })),
  );
  const leftAlone = parts.map(() => new Set<number>());
  await store.transact(
    rows.map(({ wanted }) => wanted.key),
    (found) => {
      const mutations = rows.map(({ part, row, wanted, before }, at) => {
        const current = found[at];
        // An earlier try, whose answer was lost, has already written it.
        if (sameEntity(current, wanted.entity)) return undefined;
        if (sameEntity(current, before)) return wanted;
        if (whenChanged === 'rebase' && current && wanted.entity) return rebase(current, before, wanted.entity);
        leftAlone[part]!.add(row);
        return undefined;
      });
      return packMutations(mutations).bytes;
    },
    deadline,
  );
  return leftAlone;
}

/** One commit, made here or on a worker. Returns which rows of each part were left alone. */
export async function write(
  store: Store,
  whenChanged: WhenChanged,
  parts: Parts<Writable>,
  deadline: number,
): Promise<Set<number>[]> {
  if (whenChanged !== 'overwrite') return writeGuarded(store, whenChanged, parts, deadline);
  await store.commit(
    parts.flatMap(({ unit, rows }) => slicesOf(unit.writes, rows)),
    deadline,
  );
  return [];
}
