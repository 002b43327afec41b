import { formatKeyPath } from '../../../common/key-path.ts';
import type { Search } from '../../../common/search.ts';
import { parseFilter } from '../../datastore/filter/parse.ts';
import { decodeKey, keyBytesOf } from '../../datastore/wire/decode.ts';
import { HASH_WORDS, hashOfKey } from '../../mapping/key-hash.ts';
import type { Journal } from '../journal.ts';
import { KeyTable } from '../key-table.ts';
import type { Link } from '../reads.ts';
import { foundPages } from '../search/found.ts';
import { Scan, type Scanned, type ScannedPage, type ScanPosition, type ScanRequest } from './scan.ts';

/** The part of a job's spec that says which entities it works on. */
export interface SelectionSpec {
  readonly kinds: readonly string[];
  readonly where: string | undefined;
  readonly search?: Search | undefined;
  /** How many there seemed to be when the job was made. */
  readonly count: number | undefined;
}

export interface Selected extends Scanned {
  readonly read: number;
  readonly bytes: number;
  readonly claims: Uint32Array | undefined;
  readonly expected: number | undefined;
}

export const keyText = (key: Uint8Array): string => formatKeyPath(decodeKey(key).path);

/** A job's entities, each exactly once: a filter on an array can bring one up again for each element that matches. */
export async function* selected(
  link: Link,
  journal: Journal,
  { kinds, where, search, count }: SelectionSpec,
  how: Pick<ScanRequest, 'keysOnly' | 'snapshot' | 'paced' | 'mayPark'>,
  from: unknown,
): AsyncGenerator<Selected> {
  const filter = parseFilter(where, link.store.partition);
  const seen = (filter ?? search) && KeyTable.of(journal.claims());
  let total = journal.totals().read;
  const source = search
    ? foundPages(link, { kinds, filter }, search)
    : new Scan(link, { kinds, filter, ...how }, from as ScanPosition | undefined);
  for await (const scanned of source) {
    const claims: number[] = [];
    const isNew = (entity: Uint8Array): boolean => {
      const hash = hashOfKey(decodeKey(keyBytesOf(entity)));
      if (seen!.lineOf(hash, 0) !== 0) return false;
      seen!.set(hash, 0, 1);
      claims.push(...hash.subarray(0, HASH_WORDS), 1);
      return true;
    };
    const withoutRepeats = (page: ScannedPage): ScannedPage => {
      const isKept = page.entities.map(isNew);
      const repeats = [...isKept.keys()].filter((row) => !isKept[row]);
      return { ...page, entities: page.entities.filter((_, row) => isKept[row]), repeats };
    };
    const pages = seen ? scanned.pages.map(withoutRepeats) : scanned.pages;
    const read = pages.reduce((sum, { entities }) => sum + entities.length, 0);
    total += read;
    yield {
      pages,
      next: scanned.next,
      read,
      bytes: pages.reduce((sum, { bytes }) => sum + bytes, 0),
      claims: seen && Uint32Array.from(claims),
      expected: count === undefined ? undefined : Math.max(count, total),
    };
  }
}
