import type { Mapping } from '../../../common/mapping.ts';
import { fileName } from '../../../common/messages/format.ts';
import { describeProblem, say } from '../../../common/messages/index.ts';
import { defaultPace, type Estimate } from '../../../common/pace.ts';
import { Failure } from '../../../common/problems.ts';
import type { HotSpot } from '../../../common/proposal.ts';
import type { Target } from '../../../common/target.ts';
import type { Check } from '../../../common/upload.ts';
import { connect, isEmpty, type Link } from '../../jobs/reads.ts';
import { checkUpload } from '../../jobs/upload/check.ts';
import { choiceNeeded } from '../../jobs/upload/choice.ts';
import { type OpenedFile, openFile } from '../../jobs/upload/opened-file.ts';
import { createUpload, estimateUpload, sampleKind, sourceFor, unfinishedJobOn } from '../../jobs/upload/plan.ts';
import { roughWorkload } from '../../jobs/upload/workload.ts';
import { compile } from '../../mapping/compile.ts';
import { findHotSpots } from '../../mapping/hot-spots.ts';
import { readMappingFile } from '../../mapping/mapping-file.ts';
import { amendMapping, defaultKind } from '../../mapping/propose.ts';
import { probeLine } from '../../pacing/probe.ts';
import type { Handler } from '../dispatch.ts';
import { describeEstimate } from '../estimate-text.ts';
import { EXIT } from '../exit-status.ts';
import { followJob } from '../follow-job.ts';
import {
  maxRejectsFrom,
  maxWaitFrom,
  type Options,
  paceFrom,
  pricesFrom,
  readingFrom,
  targetFrom,
  typesFrom,
} from '../options.ts';
import { proposeFor, remarksOn } from '../proposing.ts';
import { describeRejection, explain, print, printJson, showProgress, tell } from '../terminal.ts';

interface Mapped {
  readonly mapping: Mapping;
  readonly kindIsEmpty: boolean;
  /** Known only if the whole file has been read. */
  readonly records: number | undefined;
}

async function mappingFor(
  opened: OpenedFile,
  saved: Mapping | undefined,
  link: Link,
  options: Options,
): Promise<Mapped> {
  if (saved) {
    const mapping = amendMapping(saved, opened, { kind: options.kind, key: options.key, types: typesFrom(options) });
    return { mapping, kindIsEmpty: await isEmpty(link, mapping.kind), records: undefined };
  }
  const shape = await sampleKind(link, options.kind ?? defaultKind(opened));
  const proposal = await proposeFor(opened, shape, options);
  for (const remark of remarksOn(proposal)) tell(remark);
  return { mapping: proposal.mapping, kindIsEmpty: !shape, records: proposal.rows + proposal.emptyRows };
}

function tellOfLayout({ layout: { headerRow }, reading }: OpenedFile): void {
  if (headerRow === undefined && reading.header === undefined) tell(say.command.noHeader);
  if (headerRow !== undefined && headerRow > 1 && reading.headerRow === undefined)
    tell(say.command.titlesAbove(headerRow));
}

const describeHotSpot = (spot: HotSpot): string =>
  spot.on === 'key' ? say.command.risingKeys : say.command.risingValues(spot.name);

function tellOfRejects({ groups, rejectsFile }: Check): void {
  for (const { column, problem, count, lines } of groups) {
    tell(
      `${describeRejection({ line: lines[0], column, problem })}${count > 1 ? ` ${say.command.alike(count - 1)}` : ''}`,
    );
  }
  if (rejectsFile) tell(say.command.rejectsAt(rejectsFile));
}

function reportDryRun(check: Check, estimate: Estimate, kind: string, target: Target, { json }: Options): number {
  const { workload, skipped, rejected, rejectsFile, notes, hotSpots } = check;
  for (const remark of [...notes.map(describeProblem), ...hotSpots.map(describeHotSpot)]) tell(remark);
  tellOfRejects(check);
  if (json) {
    const totals = { read: workload.read, written: 0, skipped, rejected, pending: workload.entities };
    printJson({
      job: null,
      state: 'dry-run',
      kind,
      targetType: target.type,
      ...totals,
      rejectsFile,
      hotSpots,
      estimate,
    });
  } else {
    print(
      `${say.command.dryTotals(workload.read, workload.entities, skipped, rejected)}\n${describeEstimate(estimate)}`,
    );
  }
  return rejected > 0 ? EXIT.rejects : EXIT.done;
}

export const upload: Handler = async ([file], options) => {
  const target = targetFrom(options);
  const { ifExists, append, compress, dryRun, duplicates = 'reject' } = options;
  const request = { target, ifExists, append, compress, duplicates, pace: paceFrom(options, defaultPace(target)) };
  const maxRejects = maxRejectsFrom(options);
  const prices = pricesFrom(options);
  maxWaitFrom(options);

  const saved = options.mapping === undefined ? undefined : await readMappingFile(options.mapping);
  const opened = await openFile(file!, { ...saved?.source, ...readingFrom(options) });
  tellOfLayout(opened);
  using link = await connect(target, { compress });
  const { mapping, kindIsEmpty, records } = await mappingFor(opened, saved, link, options);
  const source = sourceFor(opened, { ...request, mapping });
  const { kind } = mapping;

  const choice = kindIsEmpty ? undefined : choiceNeeded(mapping, request);
  const begun = choice && unfinishedJobOn(target, kind, opened.file);
  if (choice && !dryRun) throw new Failure(begun?.sameFile ? { code: 'resumeInstead', job: begun.job, kind } : choice);
  tell(
    say.command[dryRun ? 'rehearsing' : 'uploading'](
      fileName(opened.file),
      kind,
      say.jobs.targetName(target),
      say.jobs.place(target),
    ),
  );
  if (choice) tell(explain(choice));

  const checksFirst = dryRun || maxRejects !== undefined;
  const check = checksFirst
    ? await checkUpload(opened, source, true, (done) => showProgress(done, say.command.checking))
    : undefined;
  if (check && maxRejects !== undefined && check.rejected > maxRejects) {
    tellOfRejects(check);
    throw new Failure({ code: 'tooManyRejects', rejected: check.rejected, limit: maxRejects });
  }

  const workload = check?.workload ?? roughWorkload(opened, source.conversion);
  // Timing the line takes seconds on a slow one, which is worth it only for a dry run or a job that is billed.
  const line = await probeLine(
    link.store,
    link.courier,
    kind,
    dryRun === true || (target.type === 'cloud' && workload.bytes > 1e6),
  );
  const estimate = estimateUpload(workload, { ...request, prices, line, ifExists: kindIsEmpty ? undefined : ifExists });
  if (check && dryRun) return reportDryRun(check, estimate, kind, target, options);

  const hotSpots =
    target.type === 'cloud' ? findHotSpots(compile(source.conversion), opened.firstRows, workload.entities) : [];
  for (const remark of [...hotSpots.map(describeHotSpot), describeEstimate(estimate)]) tell(remark);
  return followJob(await createUpload(source, request, { records: check?.workload.read ?? records }), options);
};
