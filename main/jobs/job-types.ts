import { copyJob } from './copy/copy-job.ts';
import { deleteJob } from './delete-job.ts';
import { downloadJob } from './download/download-job.ts';
import type { JobBehaviour } from './job-behaviour.ts';
import type { JobSpec } from './job-record.ts';
import { undoJob, verifyJob } from './review-jobs.ts';
import { uploadJob } from './upload/upload-job.ts';

const JOB_TYPES: { [Type in JobSpec['type']]: JobBehaviour<Extract<JobSpec, { type: Type }>> } = {
  upload: uploadJob,
  download: downloadJob,
  delete: deleteJob,
  copy: copyJob,
  undo: undoJob,
  verify: verifyJob,
};

export const behaviourOf = ({ type }: JobSpec): JobBehaviour<JobSpec> => JOB_TYPES[type];
