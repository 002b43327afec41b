import { isActive, type JobSnapshot } from '../../common/job.ts';
import { MARKS_COLUMN } from '../formats/sql/marks.ts';
import type { Journal } from './journal.ts';
import { isLocked } from './locks.ts';
import type { ScanPosition } from './scan/scan.ts';
import type { Problem } from '../../common/problems.ts';

/** A job that the journal calls active but that no process holds was killed, and is as good as paused. */
export function snapshotOf(journal: Journal, isHeldHere = false): JobSnapshot {
  const { type, kind, target, createdAt, retryOf, of, where, source, toKind, noUndo, deletesMissing } =
    journal.get('heading');
  const isHeld = isHeldHere || (isActive(journal.get('status').state) && isLocked(journal.lockFile));
  const { state, problem, live, updatedAt, activeSeconds, retries, rejectsFile, retriedBy, undoneBy, isUndoExpired } =
    journal.get('status');
  const wasKilled = isActive(state) && !isHeld;
  const { timesCut, extraWrites = 0, deleted = 0, missing = 0, different = 0 } = journal.counts();
  const totals = journal.totals();
  const scan =
    state === 'done' && (type === 'download' || type === 'copy')
      ? (journal.positionAfter() as ScanPosition | undefined)
      : undefined;
  const notes: Problem[] = [];
  if (timesCut) notes.push({ code: 'timesCut', count: timesCut });
  if (deletesMissing && totals.rejected > 0) notes.push({ code: 'nothingDeleted' });
  const { unmarked } = journal.get('status');
  if (unmarked && state === 'done') notes.push({ code: 'marksLeftOut', count: unmarked, column: MARKS_COLUMN });
  if (scan?.snapshot === 'outlived') notes.push({ code: 'snapshotOutlived' });
  const counting = journal.get('counting');
  for (const counter of counting?.partial ?? []) notes.push({ code: 'countedInPart', counter });
  for (const counter of counting?.outlived ?? []) notes.push({ code: 'countedBefore', counter });
  if (state === 'cancelled' && counting && !counting.isComplete) notes.push({ code: 'countersBehind' });
  return {
    id: journal.id,
    type,
    kind,
    file: journal.get('file') ?? undefined,
    target,
    pace: journal.get('pace'),
    redis: journal.get('status').redis,
    state: wasKilled ? 'paused' : state,
    problem: wasKilled ? { code: 'interrupted' } : problem,
    notes,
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
    of,
    where,
    source,
    toKind,
    undoneBy,
    undo: isUndoExpired ? 'expired' : noUndo ? 'off' : 'kept',
    diskBytes: journal.diskBytes,
    extraWrites,
    tallies: { deleted, missing, different },
  };
}
