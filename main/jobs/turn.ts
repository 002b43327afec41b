import { hash } from 'node:crypto';
import path from 'node:path';
import { Failure } from '../../common/problems.ts';
import { kindIdentity } from '../../common/target.ts';
import type { Wakeup } from '../pacing/waiting.ts';
import { homeFolder } from './home.ts';
import type { Journal } from './journal.ts';
import type { Ledger } from './ledger.ts';
import { tryLock } from './locks.ts';
import type { Monitor } from './monitor.ts';

/** Resuming would lay older data over what a later job wrote, so it needs the user's word. */
export function refuseIfOvertaken(journal: Journal, ledger: Ledger, hasWord = false): void {
  for (const kind of journal.get('heading').writesTo) {
    const later = ledger.overtaker(journal.id, kind, journal.get('status').aheadAt);
    if (!later) continue;
    if (!hasWord) throw new Failure({ code: 'overtaken', job: journal.id, later, kind });
    journal.updateStatus({ aheadAt: Date.now(), wasOvertaken: true });
  }
}

export interface Turn {
  readonly journal: Journal;
  readonly ledger: Ledger;
  readonly monitor: Monitor;
  readonly wakeup: Wakeup;
  readonly isNext: () => boolean;
}

/** Waits until the job has its kinds to itself: no other job runs on them, and no earlier commit can still land. */
export async function takeTurn({ journal, ledger, monitor, wakeup, isNext }: Turn): Promise<Disposable> {
  const { target, writesTo } = journal.get('heading');
  using locks = new DisposableStack();
  monitor.waitingFor = { by: 'queue' };
  while (!isNext()) await wakeup.wait();
  // In one order everywhere, so that two jobs never each hold a kind that the other needs.
  for (const kind of writesTo.toSorted()) {
    const file = path.join(homeFolder(), 'locks', hash('sha1', kindIdentity(target, kind)));
    while (!locks.use(tryLock(file))) {
      const retryAt = performance.now() + 500;
      while (performance.now() < retryAt) await wakeup.wait(retryAt - performance.now());
    }
  }

  const until = Math.max(0, ...writesTo.map((kind) => ledger.unsettledUntil(journal.id, kind)));
  monitor.waitingFor = { by: 'earlierCommits', until };
  while (Date.now() < until) await wakeup.wait(until - Date.now());
  monitor.waitingFor = { by: 'starting' };
  return locks.move();
}
