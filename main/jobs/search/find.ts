import { excerpt, Failure } from '../../../common/problems.ts';
import type { Course, Passage, Search } from '../../../common/search.ts';
import { compileQuery } from '../../datastore/filter/evaluate.ts';
import type { Encoded } from '../../datastore/store.ts';
import type { Entity } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { type Circle, parseCircle } from '../../mapping/search/circle.ts';
import { passageOf } from '../../mapping/search/passage.ts';
import { indexedText, wordIndexesOf } from '../../mapping/search/word-index.ts';
import { hasAllWords, wordsOf } from '../../mapping/search/words.ts';
import type { Link, Selector } from '../reads.ts';
import { nearestFirst } from './by-distance.ts';
import { candidatesWith } from './by-words.ts';
import { findIndex } from './discover.ts';

const PAGE_SIZE = 100;

export interface Hit {
  readonly encoded: Encoded;
  readonly entity: Entity;
  readonly course: Course | undefined;
  readonly passage: () => Passage | undefined;
}

export function parseSearch({ words, near, within }: Search): {
  sought: string[] | undefined;
  circle: Circle | undefined;
} {
  const circle = near === undefined && within === undefined ? undefined : parseCircle(near ?? '', within ?? '');
  const sought = circle && words === undefined ? undefined : wordsOf(words ?? '');
  if (sought?.length === 0) throw new Failure({ code: 'noWordsGiven', text: excerpt(words ?? '') });
  return { sought, circle };
}

/**
 * An index only proposes entities. Each is then checked against its own text and point, and against the filter, which
 * in a query would need a composite index.
 */
export async function* find(link: Link, { kind, filter }: Selector, search: Search): AsyncGenerator<Hit> {
  const { sought, circle } = parseSearch(search);
  let { limit: wanted = Infinity } = search;
  const words = sought && (await findIndex(link, kind, 'words', circle ? undefined : search.index))?.name;
  const cells = circle && (await findIndex(link, kind, 'geohash', search.index));
  if (!cells && (circle || !words)) return;
  const candidates: AsyncIterable<{ encoded: Encoded; course?: Course }> = cells
    ? nearestFirst(link, kind, cells, circle, wanted < Infinity)
    : candidatesWith(link, kind, words!, sought!, filter ? PAGE_SIZE : Math.min(wanted, PAGE_SIZE));
  const rankOf = compileQuery(filter, []);

  for await (const { encoded, course } of candidates) {
    const entity = decodeEntity(encoded);
    const index = wordIndexesOf(entity).find(({ name }) => name === words);
    const text = index ? indexedText(entity, index) : '';
    if (rankOf(entity) === undefined || (sought && !hasAllWords(text, sought))) continue;
    yield { encoded, entity, course, passage: () => sought && passageOf(text, sought) };
    if (--wanted === 0) return;
  }
}
