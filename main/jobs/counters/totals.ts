import { Failure } from '../../../common/problems.ts';
import type { CounterTotals } from '../../../common/search.ts';
import { byName } from '../../datastore/wire/encode.ts';
import { plus } from '../../mapping/search/amounts.ts';
import { firstEntities, type Link } from '../reads.ts';
import { groupOfShard, sumOfShards } from './shards.ts';

const SAMPLE = 5;

/** A kind that is empty is a counter at zero. */
export async function counterTotals(link: Link, kind: string, only?: string): Promise<CounterTotals> {
  const sample = await firstEntities(link, { kind }, SAMPLE);
  if (sample.length > 0 && sample.every((entity) => groupOfShard(entity) === undefined))
    throw new Failure({ code: 'notACounter', kind });
  const groups = (await sumOfShards(link, kind, only)).map(([group, total]) => ({ group, total }));
  return {
    total: groups.reduce((sum, { total }) => plus(sum, total), '0'),
    groups: groups.toSorted((a, b) => Number(b.total) - Number(a.total) || byName(a.group, b.group)),
  };
}
