import type { Encoded } from '../datastore/store.ts';
import { type Mutation, rowsOf } from '../datastore/wire/mutations.ts';
import { type Counter, sharesOf } from '../mapping/search/shares.ts';
import { countRecords, ownerOf, type Owners } from './owners.ts';
import { groupsOf, preparedWrites, type PreparedWrites } from './prepared-writes.ts';
import type { Link } from './reads.ts';
import { partChanges } from './search/parts.ts';
import type { Preparation } from './work.ts';

/** What a unit does to the entities that its source names. Each list has an entry for each row. */
export interface Changes {
  readonly writes: readonly (Mutation | undefined)[];
  readonly before: readonly (Encoded | undefined)[];
  /** Whether a row with no write is stored just as the job wants it. */
  readonly isInOrder?: (row: number) => boolean;
  readonly owners?: Owners;
  readonly counters?: readonly Counter[] | undefined;
}

export interface Consequences extends PreparedWrites, Pick<Preparation, 'owners' | 'groups' | 'shares'> {
  /** How many records have something to write. */
  readonly writing: number;
}

/** Adds what follows from the changes: writes to the parts of long word indexes, and the counters' shares. */
export async function withConsequences(link: Link, changes: Changes): Promise<Consequences> {
  const { writes, before, isInOrder, counters = [] } = changes;
  const changed = writes.flatMap((write, row) => {
    if (write) return [{ row, before: before[row], after: write.entity }];
    return isInOrder?.(row) ? [{ row, before: before[row], after: before[row] }] : [];
  });
  const shares =
    counters.length > 0 ? changed.flatMap((each) => sharesOf(counters, each.row, each.before, each.after)) : [];
  const parts = await partChanges(link, changed);

  const all = [...writes, ...parts.map(({ write }) => write)];
  const prepared = preparedWrites(all, [...writes.map((_, row) => before[row]), ...parts.map((part) => part.before)]);
  const owners =
    parts.length === 0
      ? changes.owners
      : Uint32Array.from([...writes.keys(), ...parts.map(({ row }) => row)], (row) => ownerOf(changes.owners, row));
  return {
    ...prepared,
    ...(parts.length > 0 && { groups: groupsOf(all) }),
    owners,
    shares,
    writing: countRecords(owners, rowsOf(prepared.writes)),
  };
}
