// What searches, indexes and counters add to the quick look at a selection.
import { fieldOf, sourcesOf } from '../../../common/derived.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Search } from '../../../common/search.ts';
import type { SelectionSize } from '../../../common/selection.ts';
import type { Entity } from '../../datastore/values.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { valuesAt } from '../../mapping/search/fields.ts';
import { compileIndexes } from '../../mapping/search/indexes.ts';
import { partsOf } from '../../mapping/search/word-index.ts';
import { counterWrites } from '../counters/writes.ts';
import type { Link, Selector } from '../reads.ts';
import { find } from './find.ts';

/** Datastore cannot count a search, and each result costs a read. */
const HITS_WORTH_COUNTING = 200;

export async function firstHits(
  link: Link,
  selectors: readonly Selector[],
  search: Search,
): Promise<{ entities: Entity[]; isAtLeast: boolean }> {
  if (selectors.length > 1) throw new Failure({ code: 'searchOneKind' });
  const { limit = Infinity } = search;
  const hits = find(link, selectors[0]!, { ...search, limit: Math.min(limit, HITS_WORTH_COUNTING) });
  const entities = await Array.fromAsync(hits, ({ entity }) => entity);
  return { entities, isAtLeast: entities.length === HITS_WORTH_COUNTING && limit > HITS_WORTH_COUNTING };
}

/** A copy's mapping may name any property, so only the entities can show that a name or a type is wrong. */
function checkSources(mapping: Mapping, sample: readonly Entity[], isWhole: boolean): void {
  for (const { name, type } of sourcesOf(mapping).filter((source) => fieldOf(mapping, source.name) === undefined)) {
    if (isWhole && sample.length > 0 && sample.every((entity) => valuesAt(entity, name).length === 0))
      throw new Failure({ code: 'noSuchProperty', name });
    const types = new Set(sample.flatMap((entity) => valuesAt(entity, name).map((value) => value.type)));
    types.delete('null');
    if (types.size === 0) continue;
    if (type === 'geo' && !types.has('geo')) throw new Failure({ code: 'geohashNeedsPoint', name });
    if (type === 'double' && !types.has('integer') && !types.has('double'))
      throw new Failure({ code: 'sumNeedsNumbers', name });
  }
}

/** The size of a copy's or a delete's entities as they are written, and how many other writes go with them. */
export function sizeOfWrites(
  sample: readonly Entity[],
  { count, isAtLeast }: Omit<SelectionSize, 'entityBytes'>,
  mapping?: Mapping,
): Pick<SelectionSize, 'entityBytes' | 'extraWrites'> {
  if (mapping) checkSources(mapping, sample, !isAtLeast && count === sample.length);
  // Near enough, and no reason to run the mapping's conversions.
  const unconverted: Mapping | undefined = mapping &&
    sample[0] && { ...mapping, kind: sample[0].key!.path.at(-1)!.kind, key: 'auto', properties: [] };
  const written = (unconverted ? sample.map(compileIndexes(unconverted)) : sample).map((entity) =>
    encode(writeEntity, entity),
  );
  const mean = (measure: (entity: Uint8Array) => number): number =>
    written.reduce((total, entity) => total + measure(entity), 0) / Math.max(1, written.length);
  return {
    entityBytes: mean(({ length }) => length),
    extraWrites:
      Math.round(count * mean((entity) => partsOf(entity).length)) + counterWrites(unconverted, written, count),
  };
}
