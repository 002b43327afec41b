import type { Encoded, Page, Query } from './store.ts';

export type FetchPage = (query: Query) => Promise<Page>;

/** Follows a query's pages until `query.limit` entities have come, or there are no more. */
export async function* pagesOf(fetchPage: FetchPage, query: Query, pageSize: number): AsyncGenerator<Encoded[]> {
  let { cursor, limit: wanted } = query;
  do {
    const page = await fetchPage({ ...query, cursor, limit: Math.min(wanted, pageSize) });
    yield page.entities;
    wanted -= page.entities.length;
    cursor = page.cursor;
  } while (cursor && wanted > 0);
}
