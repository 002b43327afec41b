import type { Handlers } from '../../../preload/contract.ts';
import { commandFor } from '../../cli/command-text.ts';
import { cancelJob } from '../../jobs/cancel.ts';
import { askToStop, changePace, clearHistory, jobDetail, listJobs, readJob } from '../../jobs/history.ts';
import { pastJob } from '../../jobs/past-jobs.ts';
import type { JobQueue } from '../../jobs/queue.ts';
import { createRetry } from '../../jobs/upload/retry.ts';

type Names =
  | 'jobs'
  | 'job'
  | 'jobDetail'
  | 'pause'
  | 'pauseAll'
  | 'resume'
  | 'cancel'
  | 'retry'
  | 'changePace'
  | 'clearHistory'
  | 'pastJob'
  | 'jobCommand';

export const jobHandlers = (queue: JobQueue): Handlers<Names> => ({
  jobs: () => listJobs(),
  job: ({ job }) => readJob(job),
  jobDetail: ({ job }) => jobDetail(job),
  pause: ({ job }) => askToStop(job, 'pause'),
  pauseAll: () => queue.pauseAll(),
  resume: ({ job, ...options }) => queue.add(job, options),
  cancel: ({ job }) => cancelJob(job),
  retry: async ({ job, file, hooks, proxy }) => queue.add(await createRetry(job, file, hooks), { proxy }),
  changePace: ({ job, pace }) => changePace(job, pace),
  clearHistory: () => clearHistory(),
  pastJob: ({ job }) => pastJob(job),
  jobCommand: ({ job }) => commandFor(pastJob(job)),
});
