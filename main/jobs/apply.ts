import type { Problem } from '../../common/problems.ts';
import { sameEntity, sameValue } from '../datastore/same-content.ts';
import { type Encoded, type Store, StoreError } from '../datastore/store.ts';
import type { Entity } from '../datastore/values.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import { encode, writeEntity } from '../datastore/wire/encode.ts';
import { type Mutation, mutationAt, packMutations, upsertOf } from '../datastore/wire/mutations.ts';
import { release } from '../datastore/wire/release.ts';
import { countRows, type Parts } from '../pacing/batches.ts';
import { mayStillLand } from '../pacing/faults.ts';
import type { Delivery } from '../pacing/sender.ts';
import type { Journal, Settlement } from './journal.ts';
import type { Ledger } from './ledger.ts';
import { keyText } from './scan/selected.ts';
import type { ReadyUnit, Reject, Work } from './work.ts';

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
  work: Work,
  parts: Parts<ReadyUnit>,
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
        if (work.whenChanged === 'rebase' && current && wanted.entity) return rebase(current, before, wanted.entity);
        leftAlone[part]!.add(row);
        return undefined;
      });
      return packMutations(mutations).bytes;
    },
    deadline,
  );
  return leftAlone;
}

/** The second phase of a unit: sends its writes and journals what became of each. */
export function delivery(store: Store, work: Work, journal: Journal, ledger: Ledger): Delivery<ReadyUnit> {
  const { writesTo } = journal.get('heading');
  const byKey = ({ writes }: ReadyUnit, row: number, problem: Problem): Reject => ({
    row,
    key: keyText(mutationAt(writes, row)!.key),
    problem,
  });
  const untouched = (unit: ReadyUnit, rows: readonly number[]): Settlement =>
    work.whenChanged === 'report'
      ? {
          unit: unit.id,
          outcome: 'rejected',
          rows,
          rejects: rows.map((row) => byKey(unit, row, { code: 'changedSince' })),
        }
      : { unit: unit.id, outcome: 'skipped', rows };
  return {
    async write(parts, slices, deadline) {
      const sends = ledger.beginSend(journal.id, writesTo, countRows(parts), store.isRemote ? deadline : 0);
      let leftAlone: Set<number>[] = [];
      try {
        if (work.whenChanged === 'overwrite') await store.commit(slices, deadline);
        else leftAlone = await writeGuarded(store, work, parts, deadline);
      } catch (error) {
        if (error instanceof StoreError && !mayStillLand(error)) ledger.resolve(sends, error.unsent);
        throw error;
      }
      const finished = journal.settle(
        parts.flatMap(({ unit, rows }, part): Settlement[] => [
          untouched(unit, [...(leftAlone[part] ?? [])]),
          {
            unit: unit.id,
            outcome: 'written',
            rows: leftAlone[part] ? rows.filter((row) => !leftAlone[part]!.has(row)) : rows,
          },
        ]),
      );
      ledger.resolve(sends, false);
      for (const { unit } of parts) if (finished.has(unit.id)) release(unit.writes.bytes);
    },

    async refuse({ unit, rows }, detail) {
      const problem = { code: 'rowRefused', detail } as const;
      const isOfInput = work.reject && mutationAt(unit.writes, rows[0]!)!.entity;
      const reject = isOfInput
        ? await work.reject!(journal.positionAfter(unit.id - 1), rows[0]!, problem)
        : byKey(unit, rows[0]!, problem);
      journal.settle([{ unit: unit.id, outcome: 'rejected', rows, rejects: [reject] }]);
    },
  };
}
