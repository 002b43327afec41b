// What searching adds to a download.
import type { Search } from '../../../common/search.ts';
import type { Encoded } from '../../datastore/store.ts';
import { withoutTermsEncoded } from '../../mapping/search/word-index.ts';
import type { Link, Selector } from '../reads.ts';
import type { Scanned, ScanRequest } from '../scan/scan.ts';
import { find } from './find.ts';

const UNIT = { rows: 500, bytes: 2 * 1024 * 1024 };

/** It has no position: after a pause it starts again, and its job passes over the entities that it has had. */
export async function* foundPages(
  link: Link,
  { kinds, filter }: Pick<ScanRequest, 'kinds'> & Pick<Selector, 'filter'>,
  search: Search,
): AsyncGenerator<Scanned> {
  const kind = kinds[0]!;
  let page = { kind, entities: [] as Encoded[], bytes: 0 };
  const next = { stretches: [], snapshot: 'none' } as const;
  for await (const { encoded } of find(link, { kind, filter }, search)) {
    await link.courier.admitReads(1);
    page.entities.push(encoded);
    page.bytes += encoded.length;
    if (page.entities.length < UNIT.rows && page.bytes < UNIT.bytes) continue;
    yield { pages: [page], next };
    page = { kind, entities: [], bytes: 0 };
  }
  if (page.entities.length > 0) yield { pages: [page], next };
}

/** In a table, a word index is only its label: the terms would overflow a spreadsheet's cell. */
export async function* withoutWordTerms<Unit extends Scanned>(units: AsyncIterable<Unit>): AsyncGenerator<Unit> {
  for await (const unit of units)
    yield { ...unit, pages: unit.pages.map((page) => ({ ...page, entities: page.entities.map(withoutTermsEncoded) })) };
}
