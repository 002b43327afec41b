import { negated } from '../../mapping/search/amounts.ts';
import type { Share } from '../../mapping/search/shares.ts';
import { Journal } from '../journal.ts';
import { connect } from '../reads.ts';
import { logFailure } from '../log.ts';
import type { WorkContext } from '../work.ts';
import { completeCounting, dueShares } from './counting.ts';
import { beginCounting } from './opening.ts';

/** The row of a share that no write of its unit decides. */
const ALWAYS = -1;

/** An undo first adds whatever the earlier job still owed, so that it can take back exactly the shares that are due. */
export async function openTakingBack(context: WorkContext, of: string): Promise<void> {
  using earlier = Journal.open(of);
  const counting = earlier.get('counting');
  if (!counting || context.journal.get('counting')) return;
  await completeCounting(context, earlier);
  beginCounting(context.journal, counting.counters, earlier.get('openingRound')!);
}

/**
 * The shares of the undo's unit, whose rows are the earlier unit's `rows`. An entity that is left alone stays counted,
 * except by a count afresh, which is taken back whole.
 */
export function sharesTakenBack(
  earlier: Journal,
  unit: number,
  rows: readonly number[],
): (leftAlone: readonly { row: number }[]) => Share[] {
  const counters = earlier.get('counting')?.counters;
  const placeOf = new Map(rows.map((row, place) => [row, place]));
  const shares = (counters ? dueShares(earlier, unit) : []).map(([row, counter, group, amount]): Share => [
    counters![counter]!.afresh ? ALWAYS : (placeOf.get(row) ?? ALWAYS),
    counter,
    group,
    negated(amount),
  ]);
  return (leftAlone) => {
    const left = new Set(leftAlone.map(({ row }) => row));
    return shares.filter(([row]) => !left.has(row));
  };
}

/** What a cancelled job wrote stays, so it is counted. If the store is out of reach, the job's notes say so. */
export async function countCancelled(journal: Journal): Promise<void> {
  if (!journal.get('counting')) return;
  try {
    using link = await connect(journal.get('heading').target);
    await completeCounting(link, journal);
  } catch (error) {
    logFailure('job', error);
  }
}
