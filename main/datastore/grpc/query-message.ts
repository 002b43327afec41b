import type { KeyPath } from '../../../common/key-path.ts';
import { allOf, type Filter, KEY_PROPERTY } from '../filter/filter.ts';
import { ordersOf } from '../queries.ts';
import type { Query } from '../store.ts';
import { makeValue, type Partition } from '../values.ts';
import { encode, writeValue } from '../wire/encode.ts';

export const KEY_REFERENCE = { name: KEY_PROPERTY };

export function filterMessage(filter: Filter): object {
  if ('filters' in filter) return { compositeFilter: { op: filter.op, filters: filter.filters.map(filterMessage) } };
  return {
    propertyFilter: { property: { name: filter.property }, op: filter.op, value: encode(writeValue, filter.value) },
  };
}

export function queryMessage(query: Query, partition: Partition): object {
  const { kind, limit, keysOnly, cursor, range = {} } = query;
  const bound = (op: 'GREATER_THAN' | 'LESS_THAN_OR_EQUAL', path: KeyPath | undefined): Filter | undefined =>
    path && { property: KEY_PROPERTY, op, value: makeValue('key', { partition, path }) };
  const filter = allOf(query.filter, bound('GREATER_THAN', range.after), bound('LESS_THAN_OR_EQUAL', range.upTo));
  const orders = ordersOf(query);
  // Order is unspecified unless it is asked for.
  if (!orders.some(({ property }) => property === KEY_PROPERTY))
    orders.push({ property: KEY_PROPERTY, descending: false });
  return {
    kind: [{ name: kind }],
    filter: filter && filterMessage(filter),
    projection: keysOnly ? [{ property: KEY_REFERENCE }] : [],
    order: orders.map(({ property, descending }) => ({
      property: { name: property },
      direction: descending ? 'DESCENDING' : 'ASCENDING',
    })),
    startCursor: cursor,
    limit: { value: limit },
  };
}
