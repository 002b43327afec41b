import { sortableKey } from '../datastore/key-order.ts';
import type { Query } from '../datastore/store.ts';
import type { Entity } from '../datastore/values.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import type { Link } from './reads.ts';

/** A full page unless there are no more, with each entity only once, though an array can match several times. */
export async function browsePage(
  { store, courier }: Link,
  query: Query,
): Promise<{ entities: Entity[]; cursor: Uint8Array | undefined }> {
  const entities = new Map<string, Entity>();
  let { cursor } = query;
  do {
    const asked = { ...query, cursor, limit: query.limit - entities.size };
    const page = await courier.call([], (deadline) => store.query(asked, deadline));
    for (const entity of page.entities.map(decodeEntity)) entities.set(sortableKey(entity.key!.path), entity);
    cursor = page.cursor;
  } while (cursor && entities.size < query.limit);
  return { entities: [...entities.values()], cursor };
}

export async function listNames({
  store,
  courier,
}: Link): Promise<Record<'kinds' | 'namespaces', string[] | undefined>> {
  const [kinds, namespaces] = await Promise.all(
    (['kinds', 'namespaces'] as const).map((what) => courier.call([], (deadline) => store.list(what, deadline))),
  );
  return { kinds, namespaces };
}
