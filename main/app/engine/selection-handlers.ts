import { workedTarget } from '../../../common/selection.ts';
import { compresses, withProxy } from '../../../common/target.ts';
import type { Handlers } from '../../../preload/contract.ts';
import { commandFor } from '../../cli/command-text.ts';
import { showEntity } from '../../datastore/show.ts';
import { browsePage, listNames } from '../../jobs/browse.ts';
import { checkTables } from '../../jobs/download/check-tables.ts';
import { estimateNow } from '../../jobs/estimating.ts';
import { createJob, readJob } from '../../jobs/history.ts';
import type { JobQueue } from '../../jobs/queue.ts';
import { areEmpty, connect } from '../../jobs/reads.ts';
import { createUndo, createVerify, reviewDemand } from '../../jobs/review-plan.ts';
import { countSelection, planSelectionJob, selectionDemand, selectorsOf, survey } from '../../jobs/selection-plan.ts';
import { readSettings } from '../../jobs/settings.ts';
import { probeLine } from '../../pacing/probe.ts';

const PAGE_ROWS = 100;

type Names =
  | 'names'
  | 'browse'
  | 'count'
  | 'areEmpty'
  | 'survey'
  | 'estimateSelection'
  | 'selectionCommand'
  | 'startSelection'
  | 'estimateReview'
  | 'review';

export const selectionHandlers = (queue: JobQueue): Handlers<Names> => ({
  async names({ target }, context) {
    using link = await connect(target, context);
    return await listNames(link);
  },

  async browse({ order, cursor: from, ...selection }, context) {
    using link = await connect(selection.target, context);
    const query = {
      ...selectorsOf(selection)[0]!,
      order,
      limit: PAGE_ROWS,
      cursor: from === undefined ? undefined : Buffer.from(from, 'base64'),
    };
    const { entities, cursor } = await browsePage(link, query);
    return { entities: entities.map(showEntity), cursor: cursor && Buffer.from(cursor).toString('base64') };
  },

  async count(selection, context) {
    using link = await connect(selection.target, context);
    return await countSelection(link, selection);
  },

  async areEmpty({ target, kinds }, context) {
    using link = await connect(target, context);
    return await areEmpty(link, kinds);
  },

  async survey({ exactly, ...selection }, context) {
    using link = await connect(selection.target, context);
    return await survey(link, selection, exactly);
  },

  async estimateSelection({ job, size, line, prices }) {
    const target = workedTarget(job);
    if (job.type === 'copy') await planSelectionJob(job, size);
    return estimateNow(selectionDemand(job, size, compresses(target, job.compress)), {
      target,
      pace: job.pace,
      line,
      prices,
    });
  },

  selectionCommand: ({ job }) => commandFor(job),

  async startSelection({ job, size, redis }) {
    const planned = await planSelectionJob(job, size);
    await checkTables(planned.spec);
    const target = workedTarget(job);
    return queue.add(createJob(planned), {
      proxy: target.type === 'sandbox' ? undefined : target.proxy,
      redis,
    });
  },

  async estimateReview({ job: id, type, proxy }, context) {
    const job = readJob(id);
    const { target, pace } = job;
    const demand = reviewDemand(job, type);
    using link = await connect(withProxy(target, proxy), context);
    const line = await probeLine(link.store, link.courier, job.toKind ?? job.kind, false);
    return estimateNow(demand, { target, pace, line, prices: readSettings().prices });
  },

  review: async ({ job, type, proxy }) =>
    queue.add(type === 'undo' ? await createUndo(job) : createVerify(job), { proxy }),
});
