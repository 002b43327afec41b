import { Failure } from '../../../common/problems.ts';
import type { Encoded } from '../../datastore/store.ts';
import { decodeKey, keyBytesOf } from '../../datastore/wire/decode.ts';
import { mutationAt, rowsOf } from '../../datastore/wire/mutations.ts';
import { hashOfKey } from '../../mapping/key-hash.ts';
import { deletesOf } from '../delete-job.ts';
import type { KeyTable } from '../key-table.ts';
import { callInChunks, type Link } from '../reads.ts';
import { Scan, type Scanned, type ScanPosition } from '../scan/scan.ts';
import type { Unit, WorkContext } from '../work.ts';

/** A file that lacks more of its kind than this is more likely cut short than meant. */
const SHARE_NEEDING_A_WORD = 1 / 5;

export interface Missing {
  readonly missing: number;
  readonly stored: number;
}

export function refuseIfTooMany({ missing, stored }: Missing, hasWord: boolean | undefined): void {
  if (!hasWord && missing > stored * SHARE_NEEDING_A_WORD)
    throw new Failure({ code: 'deletesTooMany', missing, stored });
}

/** The stored keys, a few pages at a time, with those that the file does not have. */
async function* storedKeys(
  link: Link,
  kinds: readonly string[],
  inFile: KeyTable,
  from?: ScanPosition,
): AsyncGenerator<Scanned & { stored: number; missing: Encoded[] }> {
  for await (const scanned of new Scan(link, { kinds, keysOnly: true }, from)) {
    const keys = scanned.pages.flatMap(({ entities }) => entities.map(keyBytesOf));
    const isMissing = (key: Encoded): boolean =>
      inFile.lineOf(hashOfKey({ partition: link.store.partition, path: decodeKey(key).path }), 0) === 0;
    yield { ...scanned, stored: keys.length, missing: keys.filter(isMissing) };
  }
}

export async function countMissing(link: Link, kinds: readonly string[], inFile: KeyTable): Promise<Missing> {
  const sums = { missing: 0, stored: 0 };
  for await (const { stored, missing } of storedKeys(link, kinds, inFile)) {
    sums.missing += missing.length;
    sums.stored += stored;
  }
  return sums;
}

/** An upload's last units, which delete what the file no longer has. `from` is undefined for the first of them. */
export async function* missingUnits(
  context: WorkContext,
  inFile: KeyTable,
  hasWord: boolean | undefined,
  from: ScanPosition | undefined,
): AsyncGenerator<Unit> {
  const { journal, store, courier } = context;
  const { writesTo, noUndo } = journal.get('heading');
  let created = 0;
  // The file's rows with allocated IDs are known only by what was written.
  for (const id of journal.unitsAfter(0)) {
    const { receipt, before } = journal.unit(id);
    for (const row of rowsOf(receipt.keys).filter((each) => receipt.digests[each] !== 0)) {
      const key = decodeKey(mutationAt(receipt.keys, row)!.key);
      if (!writesTo.includes(key.path.at(-1)!.kind)) continue;
      inFile.set(hashOfKey(key), 0, 1);
      if (!noUndo && !(before && mutationAt(before, row))) created++;
    }
  }
  if (!from && !hasWord) {
    const { missing, stored } = await countMissing(context, writesTo, inFile);
    refuseIfTooMany({ missing, stored: stored - created }, hasWord);
  }

  const expected = journal.totals().read;
  for await (const { missing, next } of storedKeys(context, writesTo, inFile, from)) {
    yield {
      rows: missing.length,
      bytes: 0,
      async prepare() {
        const found = await callInChunks(courier, missing, (keys, deadline) => store.lookup(keys, deadline));
        const deletes = await deletesOf(
          context,
          found.filter((entity) => entity !== undefined),
        );
        return { read: 0, skipped: 0, rejects: [], isBeyondInput: true, next: { missing: next }, expected, ...deletes };
      },
    };
  }
}
