import type { Mapping } from '../../../common/mapping.ts';
import { negated } from '../../mapping/search/amounts.ts';
import { type Counter, countersOf } from '../../mapping/search/shares.ts';
import type { Journal } from '../journal.ts';
import { areEmpty } from '../reads.ts';
import type { WorkContext } from '../work.ts';
import type { Counting, Round } from './counting.ts';
import { addedSoFar, dropStaleMarkers, hasCounted } from './shards.ts';

/** The job starts by taking `earlier` back. */
export function beginCounting(
  journal: Journal,
  counters: readonly Counter[],
  earlier: Round,
  doubts: Pick<Counting, 'partial' | 'outlived'> = { partial: [], outlived: [] },
): void {
  const opening: Round = earlier.map((amounts) => amounts.map(([group, amount]) => [group, negated(amount)]));
  journal.set('openingRound', opening);
  journal.set('latestRound', { upTo: 0, adding: opening });
  journal.setDurably('counting', { counters, ...doubts, isComplete: false });
}

/**
 * The job's counters, fixed at its first run. A copy in place counts its entities afresh, unless it takes only some
 * of a kind that has been counted already.
 */
export async function openCounters(
  context: WorkContext,
  mapping: Mapping | undefined,
  inPlace?: { readonly where: string | undefined },
): Promise<readonly Counter[]> {
  if (!mapping?.counters?.length) return [];
  const { journal } = context;
  const begun = journal.get('counting');
  if (begun) return begun.counters;

  const isWhole = !inPlace?.where?.trim() && !mapping.filter?.length;
  const hasEntities = !(await areEmpty(context, [mapping.kind]));
  const counters: Counter[] = [];
  const partial: string[] = [];
  const outlived: string[] = [];
  for (const counter of countersOf(mapping)) {
    await dropStaleMarkers(context, counter);
    const isNew = !(await hasCounted(context, counter));
    counters.push({ ...counter, afresh: inPlace !== undefined && (isWhole || isNew) });
    if (isNew && hasEntities && !inPlace) partial.push(counter.kind);
    // It is not taken back unasked, since a running total may be meant to outlast what it counts.
    if (!isNew && !hasEntities && !inPlace && (await addedSoFar(context, counter)).length > 0)
      outlived.push(counter.kind);
  }
  const earlier = await Promise.all(
    counters.map(async (counter) => (counter.afresh ? addedSoFar(context, counter) : [])),
  );
  beginCounting(journal, counters, earlier, { partial, outlived });
  return counters;
}
