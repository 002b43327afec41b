// A search is given no mapping, so it learns a kind's indexes from the entities themselves.
import { Failure } from '../../../common/problems.ts';
import { type Readiness, USUAL_NAMES } from '../../../common/search.ts';
import { type Entity, makeValue } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { cellIndexesOf } from '../../mapping/search/cell-index.ts';
import { LABEL_START, wordIndexesOf } from '../../mapping/search/word-index.ts';
import { groupOfShard } from '../counters/shards.ts';
import { firstEntities, type Link, readPages } from '../reads.ts';

const SAMPLE = 20;
/** How far a search looks for an index that has an unusual name and that only some entities have. */
const DEEP_SAMPLE = 1000;

const SORTS = {
  words: { indexesOf: wordIndexesOf, least: LABEL_START, missing: 'noWordIndex' },
  geohash: { indexesOf: cellIndexesOf, least: '0', missing: 'noGeohash' },
} as const;

type Sort = keyof typeof SORTS;
type IndexOf<Given extends Sort> = ReturnType<(typeof SORTS)[Given]['indexesOf']>[number];

/** Where entities disagree on what an index is made from, as when two points coincide, most of them are right. */
function indexesIn<Given extends Sort>(sort: Given, entities: readonly Entity[]): IndexOf<Given>[] {
  const all = entities.flatMap((entity): IndexOf<Given>[] => SORTS[sort].indexesOf(entity));
  const byUse = [...Map.groupBy(all, (index) => JSON.stringify(index)).values()].toSorted(
    (a, b) => a.length - b.length,
  );
  return [...new Map(byUse.map(([index]) => [index!.name, index!])).values()];
}

function entitiesWith(link: Link, kind: string, sort: Sort, property: string): Promise<Entity[]> {
  const filter = { property, op: 'GREATER_THAN_OR_EQUAL', value: makeValue('string', SORTS[sort].least) } as const;
  return firstEntities(link, { kind, filter }, sort === 'words' ? 1 : SAMPLE);
}

async function quickLook<Given extends Sort>(
  link: Link,
  kind: string,
  sort: Given,
  sample: readonly Entity[],
): Promise<IndexOf<Given>[]> {
  const found = indexesIn(sort, sample);
  // With no indexes of its own, the sandbox would read the whole kind to answer.
  if (found.length > 0 || sample.length < SAMPLE || !link.store.isRemote) return found;
  return indexesIn(sort, await entitiesWith(link, kind, sort, USUAL_NAMES[sort]));
}

export async function readinessOf(link: Link, kind: string): Promise<Readiness> {
  const sample = await firstEntities(link, { kind }, link.store.isRemote ? SAMPLE : DEEP_SAMPLE);
  const names = async (sort: Sort): Promise<string[]> =>
    (await quickLook(link, kind, sort, sample)).map(({ name }) => name).toSorted();
  const [words, cells] = await Promise.all([names('words'), names('geohash')]);
  return { words, cells, isCounter: sample.length > 0 && sample.every((entity) => groupOfShard(entity) !== undefined) };
}

/** Undefined if the kind is empty. */
async function lookFor<Given extends Sort>(
  link: Link,
  kind: string,
  sort: Given,
  name: string | undefined,
): Promise<IndexOf<Given>[] | undefined> {
  const among = (entities: readonly Entity[]): IndexOf<Given>[] =>
    indexesIn(sort, entities).filter((index) => !name || index.name === name);
  let isEmpty = true;
  for await (const page of readPages(link, { kind, limit: name ? SAMPLE : DEEP_SAMPLE }, SAMPLE)) {
    const found = among(page.map(decodeEntity));
    if (found.length > 0) return found;
    isEmpty &&= page.length === 0;
  }
  return isEmpty ? undefined : among(await entitiesWith(link, kind, sort, name || USUAL_NAMES[sort]));
}

/** The index that is named, or else the kind's only one of that sort. An empty kind needs none. */
export async function findIndex<Given extends Sort>(
  link: Link,
  kind: string,
  sort: Given,
  name: string | undefined,
): Promise<IndexOf<Given> | undefined> {
  const indexes = await lookFor(link, kind, sort, name);
  if (!indexes) return undefined;
  if (indexes.length === 0) throw new Failure({ code: SORTS[sort].missing, kind, name });
  if (indexes.length > 1)
    throw new Failure({ code: 'severalIndexes', kind, indexes: indexes.map((index) => index.name).toSorted() });
  return indexes[0];
}
