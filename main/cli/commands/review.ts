import { say } from '../../../common/messages/index.ts';
import { estimateNow } from '../../jobs/estimating.ts';
import { readJob } from '../../jobs/history.ts';
import { connect } from '../../jobs/reads.ts';
import { createUndo, createVerify, reviewDemand } from '../../jobs/review-plan.ts';
import { probeLine } from '../../pacing/probe.ts';
import type { Handler } from '../dispatch.ts';
import { describeEstimate, reportEstimate } from '../estimate-text.ts';
import { followJob } from '../follow-job.ts';
import { maxWaitFrom, type Options, paceFrom, pricesFrom } from '../options.ts';
import { confirm } from '../selecting.ts';
import { tell } from '../terminal.ts';

async function review(type: 'undo' | 'verify', id: string, options: Options): Promise<number> {
  const job = readJob(id);
  const { target, kind } = job;
  const demand = reviewDemand(job, type);
  const pace = paceFrom(options, job.pace);
  maxWaitFrom(options);
  using link = await connect(target.type !== 'sandbox' && options.proxy ? { ...target, proxy: options.proxy } : target);
  const line = await probeLine(link.store, link.courier, job.toKind ?? kind, false);
  const estimate = estimateNow(demand, { target, pace, line, prices: pricesFrom(options) });
  const place = [say.jobs.targetName(target), say.jobs.place(target)] as const;
  tell(type === 'undo' ? say.command.undoing(id, demand.entities, ...place) : say.command.resuming(id, kind, ...place));
  if (options.dryRun) return reportEstimate(estimate, options);
  tell(describeEstimate(estimate));
  if (type === 'verify') return followJob(createVerify(id, pace), options);
  await confirm(target, job.toKind ?? kind, options);
  return followJob(await createUndo(id, pace), options);
}

export const undo: Handler = ([id], options) => review('undo', id!, options);
export const verify: Handler = ([id], options) => review('verify', id!, options);
