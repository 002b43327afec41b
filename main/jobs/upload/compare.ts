import type { Comparison, IfExists } from '../../../common/upload.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { mutationAt } from '../../datastore/wire/mutations.ts';
import { OUTCOME } from '../../mapping/converted.ts';
import { resolveExisting } from '../existing.ts';
import { KeyTable } from '../key-table.ts';
import { callInChunks, type Link } from '../reads.ts';
import { decidedBlocks } from './decide.ts';
import { countMissing } from './missing.ts';
import type { OnProgress } from './opened-file.ts';
import { kindsOf, type UploadSource } from './spec.ts';

const MAX_DROPPED_NAMES = 50;

interface Asked {
  readonly ifExists?: IfExists | undefined;
  readonly deleteMissing?: boolean | undefined;
  /** Reads only the stored keys, and takes every row for new. */
  readonly onlyMissing?: boolean;
}

/** What the upload would do to the entities that are there, found by reading every one that the file names. */
export async function compareUpload(
  link: Link,
  source: UploadSource,
  { ifExists = 'replace', deleteMissing, onlyMissing }: Asked,
  onProgress?: OnProgress,
): Promise<Comparison> {
  const sums = { new: 0, changed: 0, unchanged: 0, rejected: 0 };
  const dropped = new Map<string, number>();
  const own = new KeyTable();
  for await (const { block, converted, rows, rejects } of decidedBlocks(source, undefined, { own })) {
    const keyed = rows
      .filter((row) => !onlyMissing && converted.outcomes[row] !== OUTCOME.needsId)
      .map((row) => mutationAt(converted.mutations, row)!);
    const found = await callInChunks(
      link.courier,
      keyed.map(({ key }) => key),
      (keys, deadline) => link.store.lookup(keys, deadline),
    );
    sums.rejected += rejects.length;
    sums.new += rows.length - found.filter(Boolean).length;
    for (const [at, stored] of found.entries()) {
      if (!stored) continue;
      const changes = resolveExisting(keyed[at]!, stored, ifExists) !== undefined;
      sums[changes ? 'changed' : 'unchanged']++;
      if (!changes || ifExists !== 'replace') continue;
      const kept = decodeEntity(keyed[at]!.entity!).properties;
      for (const name of decodeEntity(stored).properties.keys()) {
        if (!kept.has(name) && (dropped.has(name) || dropped.size < MAX_DROPPED_NAMES))
          dropped.set(name, (dropped.get(name) ?? 0) + 1);
      }
    }
    onProgress?.(block.end / source.size);
  }
  const missing = deleteMissing ? await countMissing(link, kindsOf(source), own) : undefined;
  return { ...sums, dropped: [...dropped].map(([property, entities]) => ({ property, entities })), missing };
}
