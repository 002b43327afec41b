import type { JobSnapshot } from '../../common/job.ts';
import { runJob, type RunOptions } from './runner.ts';

/** Runs the jobs given to it one at a time, in order, so that they do not share a line or a pace. */
export class JobQueue {
  readonly #jobs = new Map<string, { pause: AbortController; ended: Promise<unknown> }>();
  readonly #onSnapshot: (snapshot: JobSnapshot) => void;

  constructor(onSnapshot: (snapshot: JobSnapshot) => void) {
    this.#onSnapshot = onSnapshot;
  }

  /** Resolves once the job is in the queue, or rejects with the reason that it may not start. */
  add(
    id: string,
    options: Pick<RunOptions, 'hasWord' | 'movedTo' | 'hooks' | 'proxy' | 'redis'> = {},
  ): Promise<JobSnapshot> {
    const accepted = Promise.withResolvers<JobSnapshot>();
    const pause = new AbortController();
    const publish = (snapshot: JobSnapshot): void => {
      accepted.resolve(snapshot);
      this.#onSnapshot(snapshot);
    };
    const isNext = (): boolean => this.#jobs.keys().next().value === id;
    const ended = runJob(id, { ...options, signal: pause.signal, onSnapshot: publish, isNext })
      .then(publish, accepted.reject)
      .finally(() => this.#jobs.get(id)?.pause === pause && this.#jobs.delete(id));
    this.#jobs.getOrInsert(id, { pause, ended });
    return accepted.promise;
  }

  async pauseAll(): Promise<void> {
    const jobs = [...this.#jobs.values()];
    for (const { pause } of jobs) pause.abort();
    await Promise.all(jobs.map(({ ended }) => ended));
  }
}
