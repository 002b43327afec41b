import { fractionDone, type JobSnapshot } from '../../../common/job.ts';
import { bytes, percent } from '../../../common/messages/format.ts';
import { say } from '../../../common/messages/index.ts';
import { Failure } from '../../../common/problems.ts';
import { cancelJob } from '../../jobs/cancel.ts';
import { askToStop, changePace, clearHistory, listJobs, readJob } from '../../jobs/history.ts';
import { createRetry } from '../../jobs/upload/retry.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { followJob, jobJson, reportJob } from '../follow-job.ts';
import { maxWaitFrom, paceFrom } from '../options.ts';
import { print, printJson, table, tell } from '../terminal.ts';

function nameTarget({ id, kind, target }: JobSnapshot): void {
  tell(say.command.resuming(id, kind, say.jobs.targetName(target), say.jobs.place(target)));
}

export const jobs: Handler = (_, { json, clear }) => {
  if (clear) tell(say.command.cleared(clearHistory()));
  const all = listJobs();
  const rows = all.map((job) => [
    job.id,
    say.jobs.states[job.state],
    percent(fractionDone(job)),
    say.jobs.title(job),
    job.target.type === 'sandbox'
      ? say.jobs.targetTypes.sandbox
      : `${say.jobs.targetTypes[job.target.type]} ${job.target.project}`,
    bytes(job.diskBytes),
  ]);
  if (json) printJson({ jobs: all.map(jobJson) });
  else if (rows.length > 0) print(table([say.command.jobColumns, ...rows]));
  else if (!clear) print(say.command.noJobs);
  return EXIT.done;
};

export const pause: Handler = async ([id], options) => {
  reportJob(await askToStop(id!, 'pause'), options);
  return EXIT.done;
};

export const cancel: Handler = async ([id], options) => {
  reportJob(await cancelJob(id!), options);
  return EXIT.done;
};

export const pace: Handler = ([id], options) => {
  const changed = changePace(id!, paceFrom(options, readJob(id!).pace));
  if (options.json) printJson(jobJson(changed));
  else print(say.command.paceChanged(changed.id));
  return EXIT.done;
};

export const resume: Handler = ([id], options) => {
  const job = id === undefined ? listJobs().find(({ state }) => state === 'paused') : readJob(id);
  if (!job) throw new Failure({ code: 'nothingToResume' });
  if (job.state === 'paused') changePace(job.id, paceFrom(options, job.pace));
  nameTarget(job);
  return followJob(job.id, options, { movedTo: options.file, hasWord: options.yes, hooks: options.hooks });
};

export const retry: Handler = async ([id], options) => {
  maxWaitFrom(options);
  const job = readJob(await createRetry(id!, options.file, options.hooks));
  nameTarget(job);
  return followJob(job.id, options);
};
