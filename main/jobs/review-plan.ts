import { isUnfinished, type JobSnapshot } from '../../common/job.ts';
import type { Pace } from '../../common/pace.ts';
import { Failure } from '../../common/problems.ts';
import type { Demand } from '../pacing/estimate.ts';
import { createJob, readJob } from './history.ts';
import { Journal } from './journal.ts';
import { endJob, lockJob } from './runner.ts';
import { snapshotOf } from './snapshot.ts';

/** A usual entity and its key, for want of the real sizes. */
const ROW_BYTES = 300;

/** How many entities an undo or a verify of the job will look at. Throws if there can be none. */
export function rowsToReview(job: JobSnapshot, type: 'undo' | 'verify'): number {
  const { id, undo, totals, tallies } = job;
  if (job.type === 'download' || job.type === 'verify') throw new Failure({ code: 'wroteNothing', job: id });
  if (undo === 'expired') throw new Failure({ code: 'undoExpired', job: id });
  if (type === 'undo' && undo === 'off') throw new Failure({ code: 'undoOff', job: id });
  if (type === 'undo' && job.undoneBy) throw new Failure({ code: 'alreadyUndone', job: id, later: job.undoneBy });
  return totals.written + job.extraWrites + tallies.deleted + (type === 'undo' ? totals.pending : 0);
}

export function reviewDemand(job: JobSnapshot, type: 'undo' | 'verify'): Demand {
  const entities = rowsToReview(job, type);
  const isUndo = type === 'undo';
  const bytes = entities * ROW_BYTES;
  const operations = { read: entities * (isUndo ? 2 : 1), write: isUndo ? entities : 0, delete: 0 };
  return {
    entities,
    bytes,
    sentBytes: bytes,
    callsPerBatch: isUndo ? 4 : 1,
    operations,
    computerSeconds: entities / 40_000,
  };
}

function create(
  job: JobSnapshot,
  type: 'undo' | 'verify',
  pace: Pace | undefined,
  writesTo: readonly string[],
): string {
  const { id, kind, target } = job;
  const expected = rowsToReview(job, type);
  return createJob({
    spec: { type, of: id },
    of: id,
    kind,
    writesTo,
    target,
    compress: undefined,
    pace: pace ?? job.pace,
    file: null,
    expected,
  });
}

export function createVerify(id: string, pace?: Pace): string {
  return create(readJob(id), 'verify', pace, []);
}

/** An unfinished job is cancelled by being undone, since resuming it would write again what the undo takes back. */
export async function createUndo(id: string, pace?: Pace): Promise<string> {
  using journal = Journal.open(id);
  using _lock = lockJob(journal);
  const job = snapshotOf(journal, true);
  rowsToReview(job, 'undo');
  if (isUnfinished(job.state)) await endJob(journal, { state: 'cancelled' });
  const undo = create(job, 'undo', pace, journal.get('heading').writesTo);
  journal.updateStatus({ undoneBy: undo });
  return undo;
}
