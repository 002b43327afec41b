import type { IfExists } from '../../../common/upload.ts';
import { decodeKey } from '../../datastore/wire/decode.ts';
import { receiptOf } from '../../datastore/wire/receipt.ts';
import type { StoredUnit } from '../unit-packing.ts';
import {
  type Mutation,
  mutationAt,
  type Mutations,
  packMutations,
  rowsOf,
  upsertOf,
  withKey,
} from '../../datastore/wire/mutations.ts';
import { type Converted, OUTCOME } from '../../mapping/convert-block.ts';
import { resolveExisting } from '../existing.ts';
import { callInChunks, type Link } from '../reads.ts';
import type { Preparation } from '../work.ts';
import { type Decided, rejectOf } from './decide.ts';
import type { UploadSource } from './spec.ts';

export type PreparedRows = Pick<Preparation, 'skipped' | 'rejects' | 'writes' | 'receipt' | 'before'>;

/** Fixes a block's IDs and, unless `ifExists` is undefined because the kind was empty, meets what is stored. */
export async function prepareRows(
  { store, courier }: Link,
  source: UploadSource,
  decided: Decided,
  ifExists: IfExists | undefined,
): Promise<PreparedRows> {
  const { block, converted, rows } = decided;
  const { outcomes, mutations } = converted;
  const keysOf = (some: readonly number[]): Uint8Array[] => some.map((row) => mutationAt(mutations, row)!.key);
  const needingIds = rows.filter((row) => outcomes[row] === OUTCOME.needsId);
  const lookedUp = ifExists ? rows.filter((row) => outcomes[row] !== OUTCOME.needsId) : [];
  const [ids, found] = await Promise.all([
    callInChunks(courier, keysOf(needingIds), (keys, deadline) => store.allocateIds(keys, deadline)),
    callInChunks(courier, keysOf(lookedUp), (keys, deadline) => store.lookup(keys, deadline)),
  ]);
  const stored = new Map(lookedUp.flatMap((row, at) => (found[at] ? [[row, found[at]] as const] : [])));
  const toReserve = rows.filter((row) => outcomes[row] === OUTCOME.numbered && !stored.has(row));
  await callInChunks(courier, keysOf(toReserve), (keys, deadline) => store.reserveIds(keys, deadline));

  const untouched = needingIds.length === 0 && stored.size === 0 && rows.length === rowsOf(mutations).length;
  if (untouched)
    return { skipped: decided.skipped, rejects: decided.rejects, writes: mutations, receipt: converted.receipt };

  const writes = Array.from<Mutation | undefined>({ length: outcomes.length });
  const before = [...writes];
  const rejects = [...decided.rejects];
  let { skipped } = decided;
  for (const row of rows) writes[row] = mutationAt(mutations, row);
  for (const [at, row] of needingIds.entries()) {
    writes[row] = withKey(writes[row]!, ({ partition, path }) => ({
      partition,
      path: path.with(-1, { kind: path.at(-1)!.kind, id: ids[at] }),
    }));
  }
  for (const [row, entity] of stored) {
    const resolved = resolveExisting(writes[row]!, entity, ifExists!);
    writes[row] = undefined;
    if (!resolved) {
      skipped++;
    } else if ('code' in resolved) {
      rejects.push(rejectOf(source, block, { record: row, problem: resolved }));
    } else {
      writes[row] = resolved;
      before[row] = upsertOf(entity);
    }
  }
  const packed = packMutations(writes);
  return {
    skipped,
    rejects,
    writes: packed,
    receipt: receiptOf(packed),
    before: stored.size > 0 ? packMutations(before) : undefined,
  };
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
