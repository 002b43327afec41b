import { say } from '../../../common/messages/index.ts';
import { defaultPace } from '../../../common/pace.ts';
import { Failure } from '../../../common/problems.ts';
import { isInPlace, type SelectionJob, selectionJobSchema, type Survey } from '../../../common/selection.ts';
import { compresses, type Target } from '../../../common/target.ts';
import { attachedOf } from '../../jobs/attachments/job-hooks.ts';
import { checkTables } from '../../jobs/download/check-tables.ts';
import { estimateNow } from '../../jobs/estimating.ts';
import { createJob } from '../../jobs/history.ts';
import { areEmpty, connect, type Link } from '../../jobs/reads.ts';
import { destinationKinds, planSelectionJob, selectionDemand, survey } from '../../jobs/selection-plan.ts';
import { readMappingFile } from '../../mapping/mapping-file.ts';
import { probeLine } from '../../pacing/probe.ts';
import { attachmentsFrom, shapeFrom, tellOfAttached, tellOfUnseen } from '../attaching.ts';
import type { Handler } from '../dispatch.ts';
import { describeEstimate, reportEstimate } from '../estimate-text.ts';
import { type Follow, followJob } from '../follow-job.ts';
import {
  destinationFrom,
  maxWaitFrom,
  type Options,
  paceFrom,
  parsed,
  pricesFrom,
  targetFrom,
  writingFrom,
} from '../options.ts';
import { searchFrom } from '../searching.ts';
import { confirm, entityTable, selectionFrom } from '../selecting.ts';
import { tell } from '../terminal.ts';

const SHOWN_BEFORE_DELETING = 5;

const whereIs = (target: Target): [string, string] => [say.jobs.targetName(target), say.jobs.place(target)];

function announce(job: SelectionJob, { count, sample }: Survey): void {
  const kinds = job.kinds.join(', ');
  if (job.type === 'download') tell(say.command.downloading(kinds, ...whereIs(job.target)));
  if (job.type === 'download' && job.shape && count > 0) tellOfUnseen(job.shape, sample);
  if (job.type === 'copy')
    tell(
      say.command.copying(kinds, say.jobs.targetName(job.target), destinationKinds(job).join(', '), ...whereIs(job.to)),
    );
  if (job.type !== 'delete') return;
  tell(say.command.deleting(count, kinds, ...whereIs(job.target)));
  if (count > 0) tell(entityTable(sample.slice(0, SHOWN_BEFORE_DELETING)));
}

/** Where a copy writes, once it is known that nothing there is overwritten unasked. */
async function destinationOf(
  job: Extract<SelectionJob, { type: 'copy' }>,
  { dryRun }: Options,
): Promise<Link & Disposable> {
  using opened = new DisposableStack();
  const link = opened.use(await connect(job.to));
  const kinds = destinationKinds(job);
  if (!job.ifExists && !dryRun && !isInPlace(job) && !(await areEmpty(link, kinds)))
    throw new Failure({ code: 'kindHasKeys', kind: kinds.join(', ') });
  opened.move();
  return link;
}

export async function runSelection(fields: object, options: Options, follow: Follow = followJob): Promise<number> {
  const source = targetFrom(options);
  const to = 'type' in fields && fields.type === 'copy' ? destinationFrom(source, options) : source;
  const prices = pricesFrom(options);
  maxWaitFrom(options);
  const mapping = options.mapping === undefined ? undefined : await readMappingFile(options.mapping);
  using link = await connect(source);
  const common = {
    to,
    mapping,
    attachments: attachmentsFrom(options),
    pace: paceFrom(options, defaultPace(to)),
    compress: options.compress,
    noUndo: options.undo === false,
  };
  const job = parsed(selectionJobSchema, { ...(await selectionFrom(link, source, options)), ...common, ...fields });
  const { spec } = await planSelectionJob(job, undefined);
  await checkTables(spec);
  tellOfAttached(attachedOf(spec));

  using destination = job.type === 'copy' ? await destinationOf(job, options) : undefined;
  const { store, courier } = destination ?? link;
  const timesTheLine = options.dryRun === true && job.type !== 'download';
  const [found, line] = await Promise.all([
    survey(
      link,
      job.type === 'download' ? { ...job, mapping: undefined } : job,
      job.type === 'delete' || options.dryRun,
    ),
    probeLine(store, courier, job.kinds[0]!, timesTheLine),
  ]);
  const estimate = estimateNow(selectionDemand(job, found, compresses(to, job.compress)), {
    target: to,
    pace: job.pace,
    line,
    prices,
  });
  announce(job, found);
  if (options.dryRun) return reportEstimate(estimate, options);
  tell(found.isAtLeast ? say.command.atLeast : describeEstimate(estimate));
  if (job.type === 'delete' && found.count > 0) await confirm(job.target, job.kinds.join(', '), options);
  return follow(createJob(await planSelectionJob(job, found)), options);
}

/** `a,b=c` as [[a], [b, c]]. A backslash makes text of a comma, an equals sign or another backslash. */
function listIn(text: string | undefined): string[][] | undefined {
  if (text === undefined) return undefined;
  const items = [['']];
  for (const [token] of text.matchAll(/\\[\\,=]|[^]/g)) {
    const parts = items.at(-1)!;
    if (token === ',') items.push(['']);
    else if (token === '=') parts.push('');
    else parts[parts.length - 1] += token.at(-1)!;
  }
  return items;
}

export const download: Handler = ([file], options) => {
  const columns = listIn(options.columns)?.map(([property, ...header]) => ({
    property: property!,
    header: header.length > 0 ? header.join('=') : property!,
  }));
  return runSelection(
    {
      type: 'download',
      file,
      ...writingFrom(options),
      search: searchFrom(options),
      shape: shapeFrom(options),
      overwrite: options.overwrite,
      append: options.append,
      columns,
      omit: columns && !options.andOthers ? 'others' : listIn(options.omit)?.map((parts) => parts.join('=')),
    },
    options,
  );
};

export const remove: Handler = (_, options) => runSelection({ type: 'delete' }, options);

export const copy: Handler = (_, options) =>
  runSelection({ type: 'copy', toKind: options.toKind, ifExists: options.ifExists }, options);
