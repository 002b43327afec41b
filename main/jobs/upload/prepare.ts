import type { IfExists } from '../../../common/upload.ts';
import { decodeKey } from '../../datastore/wire/decode.ts';
import type { StoredUnit } from '../unit-packing.ts';
import {
  type Mutation,
  mutationAt,
  type Mutations,
  packMutations,
  rowsOf,
  withKey,
} from '../../datastore/wire/mutations.ts';
import { type Converted, OUTCOME } from '../../mapping/convert-block.ts';
import { meetStored, reserveIds, resolveExisting } from '../existing.ts';
import { callInChunks, type Link } from '../reads.ts';
import type { Preparation } from '../work.ts';
import { type Decided, rejectOf } from './decide.ts';
import type { UploadSource } from './spec.ts';

export type PreparedRows = Pick<Preparation, 'skipped' | 'rejects' | 'writes' | 'receipt' | 'before'>;

/** Fixes a block's IDs and, unless `ifExists` is undefined because the kind was empty, meets what is stored. */
export async function prepareRows(
  link: Link,
  source: UploadSource,
  decided: Decided,
  ifExists: IfExists | undefined,
): Promise<PreparedRows> {
  const { block, converted, rows, skipped, rejects } = decided;
  const { outcomes, mutations, receipt } = converted;
  const keysOf = (some: readonly number[]): Uint8Array[] => some.map((row) => mutationAt(mutations, row)!.key);
  const needingIds = rows.filter((row) => outcomes[row] === OUTCOME.needsId);
  const toReserve = rows.filter((row) => outcomes[row] === OUTCOME.keyedToReserve);
  if (!ifExists && needingIds.length === 0 && rows.length === rowsOf(mutations).length) {
    // The bytes that the thread made go out as they are.
    await reserveIds(link, keysOf(toReserve));
    return { skipped, rejects, writes: mutations, receipt };
  }

  const ids = await callInChunks(link.courier, keysOf(needingIds), (keys, deadline) =>
    link.store.allocateIds(keys, deadline),
  );
  const incoming = Array.from<Mutation | undefined>({ length: outcomes.length });
  for (const row of rows) incoming[row] = mutationAt(mutations, row);
  for (const [at, row] of needingIds.entries()) {
    incoming[row] = withKey(incoming[row]!, ({ partition, path }) => ({
      partition,
      path: path.with(-1, { kind: path.at(-1)!.kind, id: ids[at] }),
    }));
  }
  const { misfits, ...met } = await meetStored(link, incoming, { ifExists, toReserve, fresh: new Set(needingIds) });
  const tooLarge = misfits.map(({ row, problem }) => rejectOf(source, block, { record: row, problem }));
  return { ...met, skipped: skipped + met.skipped, rejects: [...rejects, ...tooLarge] };
}

/** The same writes as `prepareRows` made, from the block converted afresh and the journal's keys and old values. */
export function rebuildRows(
  { mutations }: Converted,
  { receipt, before }: StoredUnit,
  ifExists: IfExists | undefined,
): Mutations {
  const writes = Array.from(mutations.ends.keys(), (row) => {
    const key = mutationAt(receipt.keys, row)?.key;
    const incoming = key && withKey(mutationAt(mutations, row)!, () => decodeKey(key));
    const stored = before && mutationAt(before, row)?.entity;
    return incoming && stored && ifExists === 'merge'
      ? (resolveExisting(incoming, stored, ifExists) as Mutation)
      : incoming;
  });
  return packMutations(writes);
}
