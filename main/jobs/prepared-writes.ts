import { decodeKey } from '../datastore/wire/decode.ts';
import { type Mutation, packMutations, upsertOf } from '../datastore/wire/mutations.ts';
import { receiptOf } from '../datastore/wire/receipt.ts';
import type { Encoded } from '../datastore/store.ts';
import { hashGroup } from '../mapping/key-hash.ts';
import type { Preparation } from './work.ts';

export type PreparedWrites = Pick<Preparation, 'writes' | 'receipt' | 'before'>;

/** `before` has what is stored under each write's key. */
export function preparedWrites(
  rows: readonly (Mutation | undefined)[],
  before: readonly (Encoded | undefined)[] = [],
): PreparedWrites {
  const writes = packMutations(rows);
  const old = rows.map((row, at) => row && before[at] && upsertOf(before[at]));
  return { writes, receipt: receiptOf(writes), before: old.some(Boolean) ? packMutations(old) : undefined };
}

export const NO_WRITES = preparedWrites([]);

/** Undefined where no row has a parent. */
export function groupsOf(rows: readonly (Mutation | undefined)[]): Uint32Array | undefined {
  const paths = rows.map((row) => row && decodeKey(row.key).path);
  return paths.some((path) => path && path.length > 1)
    ? Uint32Array.from(paths, (path) => (path ? hashGroup(path[0]!) : 0))
    : undefined;
}
