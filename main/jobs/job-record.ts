import type { JobState, LiveFigures } from '../../common/job.ts';
import type { Pace } from '../../common/pace.ts';
import type { Problem } from '../../common/problems.ts';
import type { Target } from '../../common/target.ts';
import type { RampState } from '../pacing/ramp.ts';
import type { CopySpec } from './copy/copy-job.ts';
import type { CountingEntries } from './counters/counting.ts';
import type { DeleteSpec } from './delete-job.ts';
import type { DownloadSpec } from './download/spec.ts';
import type { ReviewSpec } from './review-jobs.ts';
import type { UploadSpec } from './upload/spec.ts';

export type JobSpec = UploadSpec | DownloadSpec | DeleteSpec | CopySpec | ReviewSpec<'undo'> | ReviewSpec<'verify'>;

/** What a job is, fixed when it is made. */
export interface JobHeading {
  readonly type: JobSpec['type'];
  readonly kind: string;
  /** The kinds that it writes to. */
  readonly writesTo: readonly string[];
  readonly target: Target;
  readonly compress: boolean | undefined;
  readonly createdAt: number;
  readonly retryOf?: string | undefined;
  readonly of?: string | undefined;
  readonly where?: string | undefined;
  readonly source?: Target | undefined;
  readonly toKind?: string | undefined;
  readonly noUndo?: boolean | undefined;
  readonly deletesMissing?: boolean | undefined;
}

/** Written only by the process that holds the job's lock. */
export interface JobStatus {
  readonly state: JobState;
  readonly problem?: Problem | undefined;
  readonly live?: LiveFigures | undefined;
  readonly updatedAt: number;
  /** When the job last knew that no later one had written to its kind. */
  readonly aheadAt: number;
  readonly wasOvertaken?: boolean | undefined;
  readonly activeSeconds: number;
  readonly retries: number;
  readonly ramp: RampState;
  readonly redis?: string | undefined;
  readonly rejectsFile?: string | undefined;
  readonly retriedBy?: string | undefined;
  readonly undoneBy?: string | undefined;
  readonly isUndoExpired?: boolean | undefined;
  /** How many downloaded rows had marks for which their table has no column. */
  readonly unmarked?: number | undefined;
  /** The output files or tables that the job has put in place. */
  readonly placed?: readonly string[] | undefined;
}

/** The journal's named entries. Any process may set `pace` and `wish`, which the runner polls. */
export interface JobEntries extends CountingEntries {
  heading: JobHeading;
  spec: JobSpec;
  file: string | null;
  status: JobStatus;
  pace: Pace;
  wish: 'pause' | 'cancel' | null;
  expected: number | null;
}
