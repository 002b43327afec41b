// What a copy does with its entities, here or on a worker: transfer them, and then meet what is stored.
import { formatKeyPath } from '../../../common/key-path.ts';
import type { IfExists } from '../../../common/upload.ts';
import { needsReserving } from '../../datastore/limits.ts';
import { sameEntity } from '../../datastore/same-content.ts';
import type { Encoded } from '../../datastore/store.ts';
import { decodeEntity, pathOf } from '../../datastore/wire/decode.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { mutationAt, type Mutations, packMutations, rowsOf, upsertOf } from '../../datastore/wire/mutations.ts';
import { rowSeconds } from '../../mapping/conversions/attached.ts';
import { mapInTime } from '../../mapping/conversions/time-limit.ts';
import { HASH_WORDS, hashOfKey } from '../../mapping/key-hash.ts';
import { compileTransfer, type Transfer } from '../../mapping/transfer.ts';
import { type Changes, type Consequences, withConsequences } from '../consequences.ts';
import { meetStored } from '../existing.ts';
import { groupsOf } from '../prepared-writes.ts';
import type { Link } from '../reads.ts';
import type { Reject } from '../work.ts';

/** The claims of keys that a mapping builds are told from the scan's by being hashed in another partition. */
const BUILT = { project: '', database: '', namespace: 'built' };

/** A page's entities as upserts, and the rows of those that an earlier page had too. */
export interface SourcePage {
  readonly whole: Mutations;
  readonly repeats: readonly number[];
}

function entitiesOf(pages: readonly SourcePage[]): Encoded[] {
  return pages.flatMap(({ whole, repeats }) => {
    const seen = new Set(repeats);
    return rowsOf(whole).flatMap((row) => (seen.has(row) ? [] : [mutationAt(whole, row)!.entity!]));
  });
}

export interface Transferred {
  /** A row for each entity, which is empty if it is rejected or skipped. */
  readonly mutations: Mutations;
  /** Of each new key, where the mapping builds them. */
  readonly keyHashes: Uint32Array;
  readonly groups: Uint32Array | undefined;
  readonly toReserve: readonly number[];
  readonly rejects: readonly Reject[];
  readonly skipped: number;
}

export function transfer(setup: Transfer & { buildsKeys: boolean }): (pages: readonly SourcePage[]) => Transferred {
  const transferOne = compileTransfer(setup);
  const seconds = rowSeconds(setup.mapping, setup.attached);
  return (pages) => {
    const sources = entitiesOf(pages);
    const keyHashes = new Uint32Array(setup.buildsKeys ? sources.length * HASH_WORDS : 0);
    const rejects: Reject[] = [];
    const toReserve: number[] = [];
    const rows = mapInTime(seconds, sources.entries(), ([row, encoded]) => {
      const original = decodeEntity(encoded);
      const entity = transferOne(original);
      if (!entity) return undefined;
      if ('problem' in entity) {
        rejects.push({ row, key: formatKeyPath(original.key!.path), ...entity });
        return undefined;
      }
      const { path } = entity.key!;
      if (setup.buildsKeys) keyHashes.set(hashOfKey({ partition: BUILT, path }), row * HASH_WORDS);
      if (needsReserving(path)) toReserve.push(row);
      return upsertOf(encode(writeEntity, entity));
    });
    const skipped = rows.filter((row) => !row).length - rejects.length;
    return { mutations: packMutations(rows), keyHashes, groups: groupsOf(rows), toReserve, rejects, skipped };
  };
}

interface Copies extends Pick<Transferred, 'mutations' | 'toReserve'>, Pick<Changes, 'counters'> {
  readonly pages: readonly SourcePage[];
  /** Rows whose new key an earlier row has taken. */
  readonly repeats: readonly number[];
  readonly inPlace: boolean;
  readonly ifExists: IfExists | undefined;
}

export async function meetCopies(
  link: Link,
  { pages, mutations, toReserve, repeats, inPlace, ifExists, counters }: Copies,
): Promise<Omit<Consequences, 'writing'> & { skipped: number; rejects: Reject[] }> {
  const sources = entitiesOf(pages);
  const rows = sources.map((_, row) => mutationAt(mutations, row));
  if (inPlace) {
    const writes = rows.map((row, at) => (sameEntity(row?.entity, sources[at]) ? undefined : row));
    const isInOrder = (row: number): boolean => rows[row] !== undefined;
    const { writing, ...made } = await withConsequences(link, { writes, before: sources, isInOrder, counters });
    return { ...made, skipped: rows.filter(Boolean).length - writing, rejects: [] };
  }

  const keyOf = (entity: Encoded): string => formatKeyPath(pathOf(entity));
  const rejects = repeats.map((row): Reject => {
    const problem = { code: 'sameNewKey', key: keyOf(rows[row]!.entity!) } as const;
    rows[row] = undefined;
    return { row, key: keyOf(sources[row]!), problem };
  });
  const { misfits, ...met } = await meetStored(link, rows, {
    ifExists,
    counters,
    toReserve: toReserve.filter((row) => rows[row]),
  });
  const tooLarge = misfits.map(({ record: row, problem }) => ({ row, key: keyOf(rows[row]!.entity!), problem }));
  return { ...met, rejects: [...rejects, ...tooLarge] };
}
