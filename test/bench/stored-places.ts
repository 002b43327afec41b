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
  // Laid end to end, so that serving a page costs next to nothing.
  const results = new WireWriter(count * 330);
  const ends = Float64Array.from({ length: count }, (_, row) => {
    const cells = placeCells(row, random).map((cell) => cell.replaceAll('"', ''));
    const { key: bare, properties } = placeEntity(cells);
    const key = { ...bare, partitionId: { projectId: 'bench' } };
    names.push(cells[0]!);
    if (random() < SCATTERED)
      scattered.splice(random() * scattered.length, 0, proto.EntityResult.encode({ entity: { key } }).finish());
    results.blob(field(2), proto.EntityResult.encode({ entity: { key, properties } }).finish());
    return results.length;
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

  function page(rows: Uint8Array, moreResults: number, cursor = 0) {
    const rest = proto.QueryResultBatch.encode({ moreResults, endCursor: Buffer.from(String(cursor)) }).finish();
    const head = new WireWriter();
    head.integer(field(1), rows.length + rest.length);
    return [head.finish(), rows, rest];
  }

  function scatteredPage(wanted: number) {
    const rows = new WireWriter();
    for (const row of scattered.slice(0, wanted)) rows.blob(field(2), row);
    return page(rows.finish(), MORE.none);
  }

  return {
    query(request: Buffer) {
      const { kind, filter, order, limit, startCursor } = proto.RunQueryRequest.decode(request).query!;
      if (kind![0]!.name !== 'Place') return page(Buffer.of(), MORE.none);
      const wanted = limit?.value ?? Infinity;
      if (order![0]?.property!.name === '__scatter__') return scatteredPage(wanted);
      let [from, to] = [Number(Buffer.from(startCursor!).toString()), count];
      for (const { op, value } of conditionsOf(filter)) {
        if (!value!.keyValue) return page(Buffer.of(), MORE.none);
        const bound = countUpTo(value!.keyValue.path![0]!.name ?? '');
        if (op === proto.PropertyFilter.Operator.GREATER_THAN) from = Math.max(from, bound);
        else to = bound;
      }
      const end = Math.min(to, from + wanted, from + PAGE_ROWS);
      const more = end >= to ? MORE.none : end === from + wanted ? MORE.afterLimit : MORE.notFinished;
      return page(results.bytes.subarray(ends[from - 1] ?? 0, ends[end - 1] ?? 0), more, end);
    },
    count: () =>
      proto.RunAggregationQueryResponse.encode({
        batch: { aggregationResults: [{ aggregateProperties: { total: { integerValue: count } } }] },
      }).finish(),
  };
}
