import { inequalityProperties } from './filter/filter.ts';
import type { Encoded, Order, Page, Query } from './store.ts';

/** What the results are sorted by before their keys: the chosen order, then each property that has an inequality. */
export function ordersOf({ filter, order }: Pick<Query, 'filter' | 'order'>): Order[] {
  const implied = inequalityProperties(filter).filter((property) => property !== order?.property);
  return [...(order ? [order] : []), ...implied.map((property) => ({ property, descending: false }))];
}

/** Follows a query's pages until `query.limit` entities have come, or there are no more. */
export async function* pagesOf(
  fetchPage: (query: Query) => Promise<Page>,
  query: Query,
  pageSize: number,
): AsyncGenerator<Encoded[]> {
  let { cursor, limit: wanted } = query;
  do {
    const page = await fetchPage({ ...query, cursor, limit: Math.min(wanted, pageSize) });
    yield page.entities;
    wanted -= page.entities.length;
    cursor = page.cursor;
  } while (cursor && wanted > 0);
}
