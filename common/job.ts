import type { Refusal, WorkerFigures } from './fleet.ts';
import type { Pace } from './pace.ts';
import type { Problem, Rejection } from './problems.ts';
import type { Target } from './target.ts';

export type JobType = 'upload' | 'download' | 'delete' | 'copy' | 'undo' | 'verify';

export type JobState = 'queued' | 'running' | 'pausing' | 'paused' | 'done' | 'cancelled' | 'failed';

export const isActive = (state: JobState): boolean => state === 'queued' || state === 'running' || state === 'pausing';
export const isUnfinished = (state: JobState): boolean => isActive(state) || state === 'paused';

/** In input records: read = written + skipped + rejected + pending. */
export interface Totals {
  readonly read: number;
  readonly written: number;
  readonly skipped: number;
  readonly rejected: number;
  readonly pending: number;
}

/** What a job is waiting for. Times are epoch milliseconds. */
export type Hold =
  | { readonly by: 'ramp'; readonly rate: number; readonly nextRate: number; readonly inSeconds: number }
  | { readonly by: 'rate'; readonly rate: number }
  | { readonly by: 'bandwidth'; readonly bytes: number }
  | { readonly by: 'daily'; readonly writes: number; readonly until: number }
  | { readonly by: 'network'; readonly since: number }
  | { readonly by: 'contention'; readonly groups: number }
  | { readonly by: 'earlierCommits'; readonly until: number }
  | { readonly by: 'workers'; readonly refusals: readonly Refusal[] }
  | { readonly by: 'redis'; readonly redis: string; readonly since: number }
  | { readonly by: 'pushback' | 'server' | 'computer' | 'fleet' | 'queue' | 'starting' | 'finishing' };

export interface LiveFigures {
  readonly rate: number;
  readonly bytesPerSecond: number;
  readonly latencyMs: number | undefined;
  readonly secondsLeft: number | undefined;
  readonly hold: Hold;
  readonly workers?: readonly WorkerFigures[] | undefined;
  /** The coming steps of the rate limit, in seconds from now. */
  readonly limits: readonly { readonly second: number; readonly rate: number }[];
}

export interface JobSnapshot {
  readonly id: string;
  readonly type: JobType;
  readonly kind: string;
  readonly file: string | undefined;
  readonly where: string | undefined;
  readonly toKind: string | undefined;
  readonly target: Target;
  /** Where a copy reads. */
  readonly source: Target | undefined;
  readonly pace: Pace;
  /** Where its workers are, if it last ran on some. There is no password in it. */
  readonly redis?: string | undefined;
  readonly state: JobState;
  /** Why the job paused or failed, unless the user asked it to. */
  readonly problem: Problem | undefined;
  readonly notes: readonly Problem[];
  readonly totals: Totals;
  /** How many records there are in all; an extrapolation until the end of the input is seen. */
  readonly expected: number | undefined;
  readonly retries: number;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly activeSeconds: number;
  readonly live: LiveFigures | undefined;
  readonly rejectsFile: string | undefined;
  readonly retryOf: string | undefined;
  readonly retriedBy: string | undefined;
  /** The job that this one undoes or verifies. */
  readonly of: string | undefined;
  readonly undoneBy: string | undefined;
  readonly undo: 'kept' | 'off' | 'expired';
  /** What the journal and the undo data take. */
  readonly diskBytes: number;
  /** Writes beyond one for each record. */
  readonly extraWrites: number;
  /** Entities deleted because the file lacks them, and what a verify found. */
  readonly tallies: { readonly deleted: number; readonly missing: number; readonly different: number };
}

export function fractionDone({ state, totals, expected }: JobSnapshot): number {
  if (state === 'done') return 1;
  return expected ? Math.min(0.999, (totals.read - totals.pending) / expected) : 0;
}

export type Trouble = 'paused' | 'contention' | 'network';

/** One point of the throughput chart. */
export interface Sample {
  readonly time: number;
  readonly rate: number;
  readonly limit: number | null;
  readonly trouble: Trouble | null;
}

export interface JobDetail {
  readonly samples: readonly Sample[];
  /** The first few. */
  readonly rejects: readonly Rejection[];
}
