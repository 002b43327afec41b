import { isActive, type JobSnapshot } from '../../common/job.ts';
import type { Journal } from './journal.ts';
import { isLocked } from './locks.ts';

/** A job that the journal calls active but that no process holds was killed, and is as good as paused. */
export function snapshotOf(journal: Journal, isHeldHere = false): JobSnapshot {
  const { type, kind, target, createdAt, retryOf } = journal.get('heading');
  const isHeld = isHeldHere || (isActive(journal.get('status').state) && isLocked(journal.lockFile));
  const { state, problem, live, updatedAt, activeSeconds, retries, rejectsFile, retriedBy } = journal.get('status');
  const wasKilled = isActive(state) && !isHeld;
  const { timesCut } = journal.counts();
  const totals = journal.totals();
  return {
    id: journal.id,
    type,
    kind,
    file: journal.get('file') ?? undefined,
    target,
    pace: journal.get('pace'),
    state: wasKilled ? 'paused' : state,
    problem: wasKilled ? { code: 'interrupted' } : problem,
    notes: timesCut ? [{ code: 'timesCut', count: timesCut }] : [],
    totals,
    expected: state === 'done' ? totals.read : (journal.get('expected') ?? undefined),
    retries,
    createdAt,
    updatedAt,
    activeSeconds,
    live: isActive(state) && isHeld ? live : undefined,
    rejectsFile,
    retryOf,
    retriedBy,
  };
}
