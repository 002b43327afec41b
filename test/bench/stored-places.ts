// What the null server has to download: places in key order, served by range, by cursor and by `__scatter__`.
import { WireWriter } from '../../main/datastore/wire/writer.ts';
import { proto } from '../support/google.ts';
import { seeded } from '../support/random.ts';
import { placeCells } from './inputs.ts';
import { placeEntity } from './place-entity.ts';

const PAGE_ROWS = 300;
/** The service gives about one entity in 128 a scatter property. */
const SCATTERED = 1 / 128;
const MORE = { notFinished: 1, afterLimit: 2, none: 3 };
const field = (number: number) => (number << 3) | 2;

type Filter = NonNullable<ReturnType<typeof proto.Query.decode>['filter']>;
const conditionsOf = (filter: Filter | null | undefined): NonNullable<Filter['propertyFilter']>[] =>
  filter?.propertyFilter ? [filter.propertyFilter] : (filter?.compositeFilter?.filters?.flatMap(conditionsOf) ?? []);

export function storedPlaces(count: number) {
  const random = seeded(count);
  const names: string[] = [];
  const scattered: Uint8Array[] = [];
  const results = Array.from({ length: count }, (_, row) => {
    const cells = placeCells(row, random).map((cell) => cell.replaceAll('"', ''));
    const { key: bare, properties } = placeEntity(cells);
    const key = { ...bare, partitionId: { projectId: 'bench' } };
    names.push(cells[0]!);
    if (random() < SCATTERED)
      scattered.splice(random() * scattered.length, 0, proto.EntityResult.encode({ entity: { key } }).finish());
    return Buffer.from(proto.EntityResult.encode({ entity: { key, properties } }).finish());
  });

  function countUpTo(name: string) {
    let [low, high] = [0, count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (names[middle]! <= name) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function page(rows: Uint8Array[], moreResults: number, cursor = 0) {
    const batch = new WireWriter(rows.length * 400);
    for (const row of rows) batch.blob(field(2), row);
    const rest = proto.QueryResultBatch.encode({ moreResults, endCursor: Buffer.from(String(cursor)) }).finish();
    const reply = new WireWriter(batch.length + 64);
    reply.blob(field(1), Buffer.concat([batch.finish(), rest]));
    return reply.finish();
  }

  return {
    query(request: Buffer) {
      const { kind, filter, order, limit, startCursor } = proto.RunQueryRequest.decode(request).query!;
      if (kind![0]!.name !== 'Place') return page([], MORE.none);
      const wanted = limit?.value ?? Infinity;
      if (order![0]?.property!.name === '__scatter__') return page(scattered.slice(0, wanted), MORE.none);
      let [from, to] = [Number(Buffer.from(startCursor!).toString()), count];
      for (const { op, value } of conditionsOf(filter)) {
        if (!value!.keyValue) return page([], MORE.none);
        const bound = countUpTo(value!.keyValue.path![0]!.name ?? '');
        if (op === proto.PropertyFilter.Operator.GREATER_THAN) from = Math.max(from, bound);
        else to = bound;
      }
      const end = Math.min(to, from + wanted, from + PAGE_ROWS);
      const more = end >= to ? MORE.none : end === from + wanted ? MORE.afterLimit : MORE.notFinished;
      return page(results.slice(from, end), more, end);
    },
    count: () =>
      proto.RunAggregationQueryResponse.encode({
        batch: { aggregationResults: [{ aggregateProperties: { total: { integerValue: count } } }] },
      }).finish(),
  };
}
