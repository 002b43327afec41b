import type { JobType } from '../../common/job.ts';
import type { Journal } from './journal.ts';
import { uploadJob } from './upload/upload-job.ts';
import type { Work, WorkContext } from './work.ts';

/** What differs between one type of job and the next. */
export interface JobBehaviour {
  /** Throws if the job's input is gone or has changed. `movedTo` is where the user says it is now. */
  checkInput(journal: Journal, movedTo: string | undefined): Promise<void>;
  open(context: WorkContext): Promise<Work>;
  /** Writes the journal's rejects to a file, and returns its path. */
  saveRejects(journal: Journal): Promise<string>;
}

export const JOB_TYPES: Record<JobType, JobBehaviour> = { upload: uploadJob };
