import type { JobSnapshot } from '../../common/job.ts';
import { countCancelled } from './counters/take-back.ts';
import { askToStop } from './history.ts';
import { Journal } from './journal.ts';
import { endJob, lockJob } from './runner.ts';
import { snapshotOf } from './snapshot.ts';

/** Ends a job for good. What it has written stays. */
export async function cancelJob(id: string): Promise<JobSnapshot> {
  const stopped = await askToStop(id, 'cancel');
  using journal = Journal.open(id);
  if (stopped.state === 'paused') {
    using _lock = lockJob(journal);
    await endJob(journal, { state: 'cancelled' });
  }
  await countCancelled(journal);
  return snapshotOf(journal);
}
