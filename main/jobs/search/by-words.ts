import type { KeyPath } from '../../../common/key-path.ts';
import { allOf, type Filter } from '../../datastore/filter/filter.ts';
import { sortableKey } from '../../datastore/key-order.ts';
import type { Encoded } from '../../datastore/store.ts';
import { makeValue } from '../../datastore/values.ts';
import { pathOf } from '../../datastore/wire/decode.ts';
import { encode, writeKey } from '../../datastore/wire/encode.ts';
import { partsKind } from '../../mapping/search/word-index.ts';
import { termsToSeek } from '../../mapping/search/words.ts';
import { type Link, readPages } from '../reads.ts';

/** A query takes at most 100 filters, and each costs an index scan. The text settles the rest. */
const MAX_TERMS = 12;
const KEYS_A_PAGE = 1000;
/** These are long, so few are read ahead. */
const PARENTS_A_LOOKUP = 5;

/** The entities whose parts have, between them, all the terms. */
async function spilledWith(link: Link, kind: string, filters: readonly Filter[]): Promise<KeyPath[]> {
  let parents: Map<string, KeyPath> | undefined;
  for (const filter of filters) {
    const having = new Map<string, KeyPath>();
    for await (const page of readPages(
      link,
      { kind: partsKind(kind), filter, keysOnly: true, limit: Infinity },
      KEYS_A_PAGE,
    )) {
      for (const parent of page.map((part) => pathOf(part).slice(0, -1)))
        if (parent.at(-1)?.kind === kind && (parents?.has(sortableKey(parent)) ?? true))
          having.set(sortableKey(parent), parent);
    }
    parents = having;
    if (parents.size === 0) break;
  }
  return [...parents!.values()];
}

/**
 * Every entity that may have all the words, once: first those that hold their own terms, then those with parts.
 * Equality filters alone need no composite index.
 */
export async function* candidatesWith(
  link: Link,
  kind: string,
  property: string,
  words: readonly string[],
  pageSize: number,
): AsyncGenerator<{ encoded: Encoded }> {
  const { store, courier } = link;
  // The longer a term, the rarer.
  const terms = [...new Set(words.flatMap(termsToSeek))].toSorted((a, b) => b.length - a.length).slice(0, MAX_TERMS);
  const filters = terms.map((term): Filter => ({ property, op: 'EQUAL', value: makeValue('string', term) }));
  const spilled = new Map((await spilledWith(link, kind, filters)).map((path) => [sortableKey(path), path]));
  for await (const page of readPages(link, { kind, filter: allOf(...filters), limit: Infinity }, pageSize)) {
    // Parts can outlive an application's own change to their parent.
    for (const entity of page) spilled.delete(sortableKey(pathOf(entity)));
    yield* page.map((encoded) => ({ encoded }));
  }
  const keys = [...spilled.values()].map((path) => encode(writeKey, { partition: store.partition, path }));
  for (let at = 0; at < keys.length; at += PARENTS_A_LOOKUP) {
    const some = keys.slice(at, at + PARENTS_A_LOOKUP);
    const found = await courier.call(some, (deadline) => store.lookup(some, deadline));
    yield* found.flatMap((encoded) => (encoded ? [{ encoded }] : []));
  }
}
