import type { Value } from '../values.ts';

export const KEY_PROPERTY = '__key__';

/** Named as in Datastore's own API. */
export type Operator =
  | 'EQUAL'
  | 'NOT_EQUAL'
  | 'LESS_THAN'
  | 'LESS_THAN_OR_EQUAL'
  | 'GREATER_THAN'
  | 'GREATER_THAN_OR_EQUAL'
  | 'IN'
  | 'NOT_IN'
  | 'HAS_ANCESTOR';

export interface Condition {
  readonly property: string;
  readonly op: Operator;
  readonly value: Value;
}

export type Filter = Condition | { readonly op: 'AND' | 'OR'; readonly filters: readonly Filter[] };

export const isInequality = ({ op }: Condition): boolean => op !== 'EQUAL' && op !== 'IN' && op !== 'HAS_ANCESTOR';

export function conditionsOf(filter: Filter | undefined): Condition[] {
  if (!filter) return [];
  return 'filters' in filter ? filter.filters.flatMap(conditionsOf) : [filter];
}

/** The properties by which Datastore must order the results. With any, the query cannot be split by key. */
export function inequalityProperties(filter: Filter | undefined): string[] {
  const properties = conditionsOf(filter)
    .filter(isInequality)
    .map(({ property }) => property);
  return [...new Set(properties)].filter((property) => property !== KEY_PROPERTY).toSorted();
}

export function allOf(...given: (Filter | undefined)[]): Filter | undefined {
  const filters = given.filter((filter) => filter !== undefined);
  return filters.length > 1 ? { op: 'AND', filters } : filters[0];
}

/** The filter as alternatives, each a list of conditions that must all hold. */
export function alternativesOf(filter: Filter): Condition[][] {
  if (!('filters' in filter)) return [[filter]];
  const parts = filter.filters.map(alternativesOf);
  if (filter.op === 'OR') return parts.flat();
  return parts.reduce((sofar, part) => sofar.flatMap((left) => part.map((right) => [...left, ...right])));
}

/** How many alternatives Datastore runs for it, counting each value of an IN. */
export function countAlternatives(filter: Filter): number {
  if (!('filters' in filter))
    return filter.op === 'IN' && filter.value.type === 'array' ? filter.value.value.length : 1;
  return filter.filters.map(countAlternatives).reduce((a, b) => (filter.op === 'OR' ? a + b : a * b));
}
