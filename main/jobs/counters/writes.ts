import type { Mapping } from '../../../common/mapping.ts';
import { countersOf, sharesOf } from '../../mapping/search/shares.ts';
import { ROUND_RECORDS } from './counting.ts';
import { GROUPS_PER_ADDITION } from './shards.ts';

/** About how many shards and markers a job of `total` entities like these will write. Each is read first. */
export function counterWrites(mapping: Mapping | undefined, sample: readonly Uint8Array[], total: number): number {
  if (!mapping?.counters?.length || sample.length === 0 || total === 0) return 0;
  const counters = countersOf(mapping);
  const shares = sample.flatMap((entity, row) => sharesOf(counters, row, undefined, entity));
  const rounds = Math.ceil(total / ROUND_RECORDS);
  const writes = [...Map.groupBy(shares, ([, counter]) => counter).values()].map((own) => {
    const uses = [...Map.groupBy(own, ([, , group]) => group).values()];
    // New groups go on turning up about as often as one was seen only once.
    const seenOnce = uses.filter(({ length }) => length === 1).length;
    const groups = Math.ceil(uses.length + seenOnce * (total / rounds / sample.length - 1));
    return rounds * (groups + Math.ceil(groups / GROUPS_PER_ADDITION));
  });
  return writes.reduce((sum, each) => sum + each, 0);
}
