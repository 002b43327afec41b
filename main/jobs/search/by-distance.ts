import type { Course } from '../../../common/search.ts';
import type { Filter } from '../../datastore/filter/filter.ts';
import { sortableKey } from '../../datastore/key-order.ts';
import type { Encoded } from '../../datastore/store.ts';
import { makeValue } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { byName } from '../../datastore/wire/encode.ts';
import type { CellIndex } from '../../mapping/search/cell-index.ts';
import type { Circle } from '../../mapping/search/circle.ts';
import { courseTo, rangesAround } from '../../mapping/search/geohash.ts';
import { type Link, readPages } from '../reads.ts';

const PAGE_SIZE = 300;
/** Shares of the radius. Each circle has a sixteenth of the area of the next, so little is read twice. */
const RINGS = [1 / 64, 1 / 16, 1 / 4, 1];

interface Nearby {
  readonly encoded: Encoded;
  readonly course: Course;
}

async function inCircle(
  link: Link,
  kind: string,
  { name: property, of }: CellIndex,
  { centre, radius }: Circle,
): Promise<Nearby[]> {
  const ranges = rangesAround(centre, radius).map(([first, last]): Filter => ({
    op: 'AND',
    filters: [
      { property, op: 'GREATER_THAN_OR_EQUAL', value: makeValue('string', first) },
      { property, op: 'LESS_THAN_OR_EQUAL', value: makeValue('string', last) },
    ],
  }));
  const found = new Map<string, Nearby>();
  const read = async (filter: Filter): Promise<void> => {
    for await (const page of readPages(link, { kind, filter, limit: Infinity }, PAGE_SIZE)) {
      for (const encoded of page) {
        const { key, properties } = decodeEntity(encoded);
        const point = properties.get(of);
        const course = point?.type === 'geo' ? courseTo(centre, point.value) : undefined;
        if (course && course.metres <= radius) found.set(sortableKey(key!.path), { encoded, course });
      }
    }
  };
  // The sandbox reads the whole kind for each query, so it gets only one.
  await Promise.all((link.store.isRemote ? ranges : [{ op: 'OR', filters: ranges } as const]).map(read));
  return [...found]
    .toSorted(([keyA, a], [keyB, b]) => a.course.metres - b.course.metres || byName(keyA, keyB))
    .map(([, each]) => each);
}

/** Nearest first. Where only the first few are wanted, it works outwards and reads no further than it must. */
export async function* nearestFirst(
  link: Link,
  kind: string,
  index: CellIndex,
  { centre, radius }: Circle,
  isLimited: boolean,
): AsyncGenerator<Nearby> {
  let reached = -1;
  for (const share of isLimited && link.store.isRemote ? RINGS : [1]) {
    const inner = reached;
    reached = radius * share;
    yield* (await inCircle(link, kind, index, { centre, radius: reached })).filter(
      ({ course }) => course.metres > inner,
    );
  }
}
