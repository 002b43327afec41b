// A job's side of its counters. Units carry their shares into the journal, and rounds of finished units are added
// from there. A round is journalled before it is sent, so its markers always stand for the same amounts.
import { sizeOf } from '../../datastore/wire/mutations.ts';
import type { Counter, Share } from '../../mapping/search/shares.ts';
import type { Journal } from '../journal.ts';
import type { Ledger } from '../ledger.ts';
import type { Link } from '../reads.ts';
import { addOnce, type GroupAmounts, GROUPS_PER_ADDITION, summed } from './shards.ts';

/** Totals are gathered over this many records, so that a few groups cost a few writes. */
export const ROUND_RECORDS = 5000;
const MAX_ROUND_SHARES = 100_000;
const CHECK_EVERY_MS = 500;

/** A list of amounts for each counter. */
export type Round = readonly GroupAmounts[];

export interface Counting {
  readonly counters: readonly Counter[];
  /** Counters that know nothing of the entities that were stored before the job. */
  readonly partial: readonly string[];
  /** Counters that still hold what was added for entities that have all gone. */
  readonly outlived: readonly string[];
  readonly isComplete: boolean;
}

interface LatestRound {
  /** Its last unit. */
  readonly upTo: number;
  /** Undefined once it has been added. */
  readonly adding: Round | undefined;
}

/** A job with counters has these from its first run. Rounds can be large, so snapshots read only `counting`. */
export interface CountingEntries {
  counting?: Counting;
  /** What is added before any unit: a count afresh first takes back what its kind had added. */
  openingRound?: Round;
  latestRound?: LatestRound;
}

/** Those of a unit's shares that count, going by what became of its rows. */
export function dueShares(journal: Journal, unit: number): Share[] {
  const { shares = [], receipt } = journal.unit(unit);
  const outcomeOf = journal.outcomes(unit);
  return shares.filter(([row]) => row < 0 || sizeOf(receipt.keys, row) === 0 || outcomeOf(row) === 'written');
}

function nextRound(journal: Journal, after: number, before: number): LatestRound | undefined {
  const shares: Share[][] = [];
  let upTo = after;
  let size = 0;
  for (const unit of journal.unitsAfter(upTo)) {
    if (unit >= before || size >= MAX_ROUND_SHARES) break;
    shares.push(dueShares(journal, unit));
    size += shares.at(-1)!.length;
    upTo = unit;
  }
  if (upTo === after) return undefined;
  const byCounter = Map.groupBy(shares.flat(), ([, counter]) => counter);
  const adding = journal
    .get('counting')!
    .counters.map((_, at) => summed((byCounter.get(at) ?? []).map(([, , ...amount]) => amount)));
  return { upTo, adding };
}

/** Called before each addition with the number of its writes. */
type Admit = (writes: number) => Promise<void>;

/** Adds the shares of every unit numbered below `before`. */
async function addUnits(link: Link, journal: Journal, before: number, admit?: Admit): Promise<void> {
  const { counters } = journal.get('counting')!;
  for (let round = journal.get('latestRound'); round; round = nextRound(journal, round.upTo, before)) {
    const { upTo, adding } = round;
    if (!adding) continue;
    journal.setDurably('latestRound', round);
    const additions: Promise<void>[] = [];
    for (const [at, amounts] of adding.entries()) {
      for (let start = 0; start < amounts.length; start += GROUPS_PER_ADDITION) {
        const some = amounts.slice(start, start + GROUPS_PER_ADDITION);
        await admit?.(some.length + 1);
        additions.push(addOnce(link, counters[at]!, `${journal.id}/${upTo}/${start / GROUPS_PER_ADDITION}`, some));
        // Its failure is thrown below, unless a pause gets there first.
        additions.at(-1)!.catch(() => undefined);
      }
    }
    await Promise.all(additions);
    journal.set('latestRound', { upTo, adding: undefined });
  }
}

/** For a job that will send no more: adds what is left, down to the written rows of unfinished units. */
export async function completeCounting(link: Link, journal: Journal, admit?: Admit): Promise<void> {
  if (journal.get('counting')?.isComplete ?? true) return;
  await addUnits(link, journal, Infinity, admit);
  journal.setDurably('counting', { ...journal.get('counting')!, isComplete: true });
}

/** Keeps the counters close behind a running job, within its pace. `sending` settles when its last unit has. */
export async function countAlong(
  link: Link,
  journal: Journal,
  ledger: Ledger,
  sending: Promise<unknown>,
): Promise<void> {
  const { throttle, wakeup } = link.courier;
  if (!journal.get('counting')) return;
  // It waits at the head of the line, or under a rate cap the job's own rows would take every turn.
  const admit: Admit = (writes) =>
    link.courier.inTurn(async () => {
      for (let admission; 'waitMs' in (admission = throttle.admit());) await wakeup.wait(admission.waitMs);
      throttle.spendEntities(writes);
      ledger.beginSend(journal.id, [], writes, 0);
    });
  const job = { isSending: true, countedAt: 0 };
  void sending.finally(() => {
    job.isSending = false;
    wakeup.notify();
  });
  while (job.isSending) {
    const { read, pending } = journal.totals();
    if (read - pending < job.countedAt + ROUND_RECORDS) {
      await wakeup.wait(CHECK_EVERY_MS);
      continue;
    }
    job.countedAt = read - pending;
    await addUnits(link, journal, journal.unfinishedUnits()[0] ?? (journal.unitsAfter(0).at(-1) ?? 0) + 1, admit);
  }
  wakeup.throwIfStopped();
  await completeCounting(link, journal, admit);
}
