import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isActive, isUnfinished, type JobDetail, type JobSnapshot } from '../../common/job.ts';
import type { Pace } from '../../common/pace.ts';
import { Failure } from '../../common/problems.ts';
import { withoutSecrets } from '../datastore/grpc/proxy.ts';
import { COLD_RAMP } from '../pacing/ramp.ts';
import type { JobEntries, JobHeading } from './job-record.ts';
import { JOB_ID, jobsFolder, Journal } from './journal.ts';
import { snapshotOf } from './snapshot.ts';

const CHART_POINTS = 240;
const SHOWN_REJECTS = 100;
const UNDO_KEPT_MS = 30 * 86_400_000;

export type NewJob = Omit<JobHeading, 'createdAt' | 'type'> & Pick<JobEntries, 'spec' | 'pace' | 'file' | 'expected'>;

export function createJob({ spec, pace, file, expected, target, source, ...rest }: NewJob): string {
  expireUndoData();
  const createdAt = Date.now();
  return Journal.create({
    heading: {
      ...rest,
      type: spec.type,
      target: withoutSecrets(target),
      source: source && withoutSecrets(source),
      createdAt,
    },
    status: {
      state: 'paused',
      updatedAt: createdAt,
      aheadAt: createdAt,
      activeSeconds: 0,
      retries: 0,
      ramp: COLD_RAMP,
    },
    wish: null,
    spec,
    pace,
    file,
    expected,
  });
}

export function readJob(id: string): JobSnapshot {
  using journal = Journal.open(id);
  return snapshotOf(journal);
}

export function jobDetail(id: string): JobDetail {
  using journal = Journal.open(id);
  const rejects = [...journal.rejects(SHOWN_REJECTS)].map(({ line, key, column, problem }) => ({
    line,
    key,
    column,
    problem,
  }));
  return { samples: journal.samples(CHART_POINTS), rejects };
}

const jobIds = (): string[] =>
  existsSync(jobsFolder()) ? readdirSync(jobsFolder()).filter((name) => JOB_ID.test(name)) : [];

/** A journal that cannot be read does not hide the others; asking for it by ID gives the reason. */
function readJobs(ids: readonly string[]): JobSnapshot[] {
  return ids.flatMap((id) => {
    try {
      return [readJob(id)];
    } catch {
      return [];
    }
  });
}

/** Newest first. */
export const listJobs = (most?: number): JobSnapshot[] => readJobs(jobIds().toSorted().toReversed().slice(0, most));

/** Jobs whose journals an unfinished undo or verify is still reading. */
const underReview = (jobs: readonly JobSnapshot[]): Set<string | undefined> =>
  new Set(jobs.filter(({ state }) => isUnfinished(state)).map(({ of }) => of));

/** Each old journal is marked by a file, so that it is opened for this only once. */
export function expireUndoData(now = Date.now()): void {
  const markOf = (id: string): string => path.join(jobsFolder(), id, 'expired');
  const oldest = new Date(now - UNDO_KEPT_MS).toISOString().slice(0, 10).replaceAll('-', '');
  const old = readJobs(jobIds().filter((id) => id.slice(0, 8) <= oldest && !existsSync(markOf(id))));
  const due = old.filter(({ state, updatedAt }) => !isUnfinished(state) && updatedAt < now - UNDO_KEPT_MS);
  const needed = due.length > 0 ? underReview(listJobs()) : undefined;
  for (const { id } of due.filter((job) => !needed!.has(job.id))) {
    using journal = Journal.open(id);
    journal.dropUndoData();
    writeFileSync(markOf(id), '');
  }
}

/** Takes effect within a moment if the job is running, in this process or another. */
export function changePace(id: string, pace: Pace): JobSnapshot {
  using journal = Journal.open(id);
  if (!isUnfinished(journal.get('status').state)) throw new Failure({ code: 'jobEnded', job: id });
  journal.set('pace', pace);
  return snapshotOf(journal);
}

/** Asks whichever process runs the job to stop it, and waits until it has. */
export async function askToStop(id: string, wish: 'pause' | 'cancel'): Promise<JobSnapshot> {
  using journal = Journal.open(id);
  if (!isUnfinished(journal.get('status').state)) throw new Failure({ code: 'jobEnded', job: id });
  for (;;) {
    const snapshot = snapshotOf(journal);
    if (!isActive(snapshot.state)) return snapshot;
    if (journal.get('wish') !== 'cancel') journal.set('wish', wish);
    await setTimeout(100);
  }
}

/** Removes ended jobs and everything kept for them. Returns how many there were. */
export function clearHistory(): number {
  const jobs = listJobs();
  const needed = underReview(jobs);
  const ended = jobs.filter(({ id, state }) => !isUnfinished(state) && !needed.has(id));
  for (const { id } of ended) {
    const folder = path.join(jobsFolder(), id);
    // Renamed first, so that a removal cut short leaves no half of a job.
    renameSync(folder, `${folder}.old`);
    rmSync(`${folder}.old`, { recursive: true });
  }
  return ended.length;
}
