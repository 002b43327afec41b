// A geohash has no label. It is known by being the geohash of one of its entity's points.
import { type Entity, makeValue, type Value } from '../../datastore/values.ts';
import { GEOHASH_LENGTH, geohashOf } from './geohash.ts';

export interface CellIndex {
  readonly name: string;
  /** The property that holds the point. */
  readonly of: string;
}

export function cellIndexesOf({ properties }: Entity): CellIndex[] {
  // Asked of every entity that is downloaded or merged, so nothing is made for one that has none.
  const candidates: [string, Value][] = [];
  properties.forEach((each, name) => {
    if (each.indexed && each.type === 'string' && each.value.length === GEOHASH_LENGTH) candidates.push([name, each]);
  });
  if (candidates.length === 0) return [];
  return [...properties].flatMap(([of, point]) => {
    const cell = point.type === 'geo' && geohashOf(point.value);
    return cell ? candidates.flatMap(([name, { value }]) => (value === cell ? [{ name, of }] : [])) : [];
  });
}

export const cellOf = (point: Value | undefined): Value =>
  point?.type === 'geo' ? makeValue('string', geohashOf(point.value)) : makeValue('null', null);

/** Where a change moves a point and leaves its geohash as it was, the geohash follows. */
export function withCellsMoved(before: Entity, after: Entity): Entity {
  const moves = cellIndexesOf(before).flatMap(({ name, of }) => {
    const point = after.properties.get(of);
    const isKept = after.properties.get(name)?.value === before.properties.get(name)!.value;
    return isKept && point?.type === 'geo' ? [[name, cellOf(point)] as const] : [];
  });
  // Two points that were in one cell do not tell which of them it is for.
  const certain = moves.filter(([name]) => moves.filter(([other]) => other === name).length === 1);
  return certain.length === 0 ? after : { key: after.key, properties: new Map([...after.properties, ...certain]) };
}
