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
import { type Converted, OUTCOME } from '../../mapping/converted.ts';
import type { Crew } from '../crew.ts';
import { type Meeting, meetStored, type Met, reserveIds, resolveExisting } from '../existing.ts';
import { callInChunks, type Link } from '../reads.ts';
import { keyText } from '../scan/selected.ts';
import type { Preparation } from '../work.ts';
import { type Decided, rejectOf } from './decide.ts';
import type { UploadSource } from './spec.ts';

export type PreparedRows = Pick<
  Preparation,
  'skipped' | 'rejects' | 'writes' | 'receipt' | 'before' | 'owners' | 'shares'
>;

/** Some rows of a converted block. */
interface Rows extends Pick<Converted, 'mutations'> {
  readonly rows: readonly number[];
}

const keysOf = ({ mutations, rows }: Rows): Uint8Array[] => rows.map((row) => mutationAt(mutations, row)!.key);

/** Fixes a block's IDs and, unless `ifExists` is undefined because the kind was empty, meets what is stored. */
export async function prepareRows(
  crew: Crew,
  source: UploadSource,
  decided: Decided,
  { ifExists, counters }: Pick<Meeting, 'ifExists' | 'counters'>,
): Promise<PreparedRows> {
  const { block, converted, rows, skipped, rejects } = decided;
  const { outcomes, mutations, receipt, owners, parts } = converted;
  const isPlain = !ifExists && !owners && parts === 0 && !counters?.length;
  if (isPlain && !outcomes.includes(OUTCOME.needsId) && rows.length === rowsOf(mutations).length) {
    // The bytes that the thread made go out as they are.
    const toReserve = rows.filter((row) => outcomes[row] === OUTCOME.keyedToReserve);
    if (toReserve.length > 0) await crew.run('reserveRows', { mutations, rows: toReserve });
    return { skipped, rejects, writes: mutations, receipt };
  }
  // A reshaped record can name any kind and any key, and only the mapping's own were seen to be free.
  const { kind, key } = source.conversion.mapping;
  const meeting =
    owners && !ifExists
      ? { ifExists: source.ifExists ?? ('reject' as const), freeKind: key === 'auto' ? undefined : kind }
      : { ifExists };
  const { misfits, ...met } = await crew.run('meetRows', { outcomes, mutations, rows, owners, counters, ...meeting });
  const tooLarge = misfits.map((misfit) => {
    const row = owners ? owners.indexOf(misfit.record) : misfit.record;
    return { ...rejectOf(source, block, misfit), key: keyText(mutationAt(receipt.keys, row)!.key) };
  });
  return { ...met, skipped: skipped + met.skipped, rejects: [...rejects, ...tooLarge] };
}

export const reserveRows = (link: Link, rows: Rows): Promise<void> => reserveIds(link, keysOf(rows));

interface RowsToMeet extends Rows, Pick<Converted, 'outcomes'>, Pick<Meeting, 'ifExists' | 'owners' | 'counters'> {
  /** A kind that need not be read. */
  readonly freeKind?: string | undefined;
}

export async function meetRows(
  link: Link,
  { outcomes, mutations, rows, freeKind, ...meeting }: RowsToMeet,
): Promise<Met> {
  const needingIds = rows.filter((row) => outcomes[row] === OUTCOME.needsId);
  const toReserve = rows.filter((row) => outcomes[row] === OUTCOME.keyedToReserve);
  const ids = await callInChunks(link.courier, keysOf({ mutations, rows: needingIds }), (keys, deadline) =>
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
  const free = freeKind ? rows.filter((row) => decodeKey(incoming[row]!.key).path.at(-1)!.kind === freeKind) : [];
  return meetStored(link, incoming, { ...meeting, toReserve, fresh: new Set([...needingIds, ...free]) });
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
