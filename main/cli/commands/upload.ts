import { hasHeaderRow } from '../../../common/formats.ts';
import { type Mapping, withInferred } from '../../../common/mapping.ts';
import { fileName } from '../../../common/messages/format.ts';
import { describeProblem, say } from '../../../common/messages/index.ts';
import { defaultPace, type Estimate } from '../../../common/pace.ts';
import { Failure } from '../../../common/problems.ts';
import type { HotSpot } from '../../../common/proposal.ts';
import { absentColumns } from '../../../common/transformers.ts';
import type { Check, Comparison, UploadRequest } from '../../../common/upload.ts';
import { onTrial } from '../../jobs/attachments/job-hooks.ts';
import { earlierUpload } from '../../jobs/past-jobs.ts';
import { areEmpty, connect, type Link } from '../../jobs/reads.ts';
import { checkUpload } from '../../jobs/upload/check.ts';
import { choiceNeeded } from '../../jobs/upload/choice.ts';
import { type OpenedFile, openFile } from '../../jobs/upload/opened-file.ts';
import { createUpload, estimateUpload, sampleKind, sourceFor, unfinishedJobOn } from '../../jobs/upload/plan.ts';
import { roughWorkload } from '../../jobs/upload/workload.ts';
import { compareUpload } from '../../jobs/upload/compare.ts';
import { refuseIfTooMany } from '../../jobs/upload/missing.ts';
import { savedMappingOf } from '../../jobs/upload/saved-mapping.ts';
import { kindsOf } from '../../jobs/upload/spec.ts';
import { unmappedColumns } from '../../mapping/columns.ts';
import { compile } from '../../mapping/compile.ts';
import { withoutHooks } from '../../mapping/conversions/attached.ts';
import { findHotSpots } from '../../mapping/hot-spots.ts';
import { readMappingFile } from '../../mapping/mapping-file.ts';
import { amendMapping, defaultKind } from '../../mapping/propose.ts';
import { probeLine } from '../../pacing/probe.ts';
import { attachmentsFrom, tellOfAttached, withAttachmentOptions } from '../attaching.ts';
import type { Handler } from '../dispatch.ts';
import { describeEstimate } from '../estimate-text.ts';
import { EXIT } from '../exit-status.ts';
import { type Follow, followJob } from '../follow-job.ts';
import {
  flagOf,
  maxRejectsFrom,
  maxWaitFrom,
  type Options,
  paceFrom,
  pricesFrom,
  readingFrom,
  targetFrom,
  typesFrom,
} from '../options.ts';
import { proposeFor, remarksOn, showReading } from '../proposing.ts';
import { describeRejection, explain, print, printJson, showProgress, tell } from '../terminal.ts';

interface Mapped {
  readonly mapping: Mapping;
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
    // The job keeps the reading options with its mapping, so that it can be run again.
    const mapping = amendMapping({ ...saved, source: opened.reading }, opened, {
      kind: options.kind,
      key: options.key,
      types: typesFrom(options),
    });
    const isWhole = mapping.others !== 'infer' || unmappedColumns(mapping, opened.layout.columns).length === 0;
    if (isWhole) return { mapping, records: undefined };
    return {
      mapping: withInferred(mapping, (await proposeFor(opened, await sampleKind(link, mapping.kind), {})).mapping),
      records: undefined,
    };
  }
  const earlier = earlierUpload(opened.layout.columns);
  if (earlier) tell(say.command.sameColumns(fileName(earlier.file), earlier.job));
  const shape = await sampleKind(link, options.kind ?? defaultKind(opened));
  const proposal = await proposeFor(opened, shape, options);
  for (const remark of remarksOn(proposal)) tell(remark);
  return { mapping: proposal.mapping, records: proposal.rows + proposal.emptyRows };
}

function tellOfLayout({ layout: { format, headerRow, parts = [], broken }, reading }: OpenedFile): void {
  for (const { option, chosen, choices } of parts)
    if (choices.length > chosen.length && reading[option] === undefined)
      tell(say.command.partChosen(chosen, flagOf(option)));
  if (broken) tell(`${describeProblem(broken)} ${say.wizard.file.readUpToBreak}`);
  if (hasHeaderRow(format) && headerRow === undefined && reading.header === undefined) tell(say.command.noHeader);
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

const allNew = ({ workload, rejected }: Check): Comparison => ({
  new: workload.entities,
  changed: 0,
  unchanged: 0,
  rejected,
  dropped: [],
  missing: undefined,
});

function reportDryRun(check: Check, comparison: Comparison, estimate: Estimate, { json }: Options): number {
  const { workload, skipped, rejected, rejectsFile, notes, hotSpots } = check;
  for (const remark of [...notes.map(describeProblem), ...hotSpots.map(describeHotSpot)]) tell(remark);
  tellOfRejects(check);
  if (json) {
    const totals = { read: workload.read, written: 0, skipped, rejected, pending: workload.entities };
    printJson({
      job: null,
      state: 'dry-run',
      ...comparison,
      ...totals,
      rejectsFile,
      hotSpots,
      estimate,
    });
  } else {
    const { dropped, missing } = comparison;
    const totals = say.command.dryTotals(workload.read, workload.entities, skipped, rejected);
    const effects = [
      say.jobs.comparison(comparison),
      dropped.length > 0 && say.jobs.dropped(dropped),
      missing && say.jobs.missing(missing),
    ];
    print([totals, ...effects, describeEstimate(estimate)].filter(Boolean).join('\n'));
  }
  return rejected > 0 ? EXIT.rejects : EXIT.done;
}

/** `given` is a mapping that the caller has made, in place of one from a file. */
export async function runUpload(
  file: string,
  given: Mapping | undefined,
  options: Options,
  follow: Follow,
): Promise<number> {
  const target = targetFrom(options);
  const { ifExists, append, compress, dryRun, duplicates = 'reject' } = options;
  const deleteMissing = options.deleteMissing ? (options.yes ? 'confirmed' : 'careful') : undefined;
  const request: Omit<UploadRequest, 'file' | 'mapping'> = {
    attachments: attachmentsFrom(options),
    deleteMissing,
    noUndo: options.undo === false,
    target,
    ifExists,
    append,
    compress,
    duplicates,
    pace: paceFrom(options, defaultPace(target)),
  };
  const maxRejects = maxRejectsFrom(options);
  const prices = pricesFrom(options);
  maxWaitFrom(options);

  const found = options.mapping === undefined && !given ? await savedMappingOf(file, readingFrom(options)) : undefined;
  const saved = options.mapping === undefined ? (given ?? found?.mapping) : await readMappingFile(options.mapping);
  if (found) tell(say.command.usingMapping(found.where));
  const opened = await openFile(file, { ...saved?.source, ...readingFrom(options) }, showReading);
  tellOfLayout(opened);
  using link = await connect(target, { compress });
  const { mapping: own, records } = await mappingFor(opened, saved, link, options);
  const mapping = await withAttachmentOptions(own, options);
  const source = await sourceFor(opened, { ...request, mapping });
  tellOfAttached(source.conversion.attached);
  const absent = absentColumns(mapping, opened.layout.columns);
  if (absent.length > 0) tell(say.bulkloader.told.absent(absent));
  const { kind } = mapping;
  const kindIsEmpty = await areEmpty(link, kindsOf(source));
  if (request.deleteMissing && mapping.key === 'auto') throw new Failure({ code: 'deleteNeedsKeys' });

  const choice = kindIsEmpty ? undefined : choiceNeeded(source, request);
  const begun = choice && unfinishedJobOn(target, kind, opened.file);
  if (choice && !dryRun) throw new Failure(begun?.sameFile ? { code: 'resumeInstead', job: begun.job, kind } : choice);
  tell(
    say.command[dryRun ? 'rehearsing' : 'uploading'](
      fileName(opened.file),
      kindsOf(source).join(', '),
      say.jobs.targetName(target),
      say.jobs.place(target),
    ),
  );
  if (choice) tell(explain(choice));

  const checksFirst = dryRun || maxRejects !== undefined;
  const { broken } = opened.layout;
  if (broken && checksFirst) throw new Failure(broken);
  const check = checksFirst
    ? await onTrial(source, () => checkUpload(opened, source, true, (done) => showProgress(done, say.command.checking)))
    : undefined;
  if (check && maxRejects !== undefined && check.rejected > maxRejects) {
    tellOfRejects(check);
    throw new Failure({ code: 'tooManyRejects', rejected: check.rejected, limit: maxRejects });
  }

  const workload = check?.workload ?? roughWorkload(opened, source.conversion, records);
  // Timing the line takes seconds on a slow one, which is worth it only for a dry run or a job that is billed.
  const line = await probeLine(
    link.store,
    link.courier,
    kind,
    dryRun === true || (target.type === 'cloud' && workload.bytes > 1e6),
  );
  const estimate = estimateUpload(workload, { ...request, prices, line, ifExists: kindIsEmpty ? undefined : ifExists });
  const compares = !kindIsEmpty && mapping.key !== 'auto' && (dryRun === true || deleteMissing === 'careful');
  const asked = { ifExists: dryRun ? ifExists : undefined, deleteMissing: options.deleteMissing, onlyMissing: !dryRun };
  const comparison = compares
    ? await onTrial(source, () =>
        compareUpload(link, source, asked, (done) => showProgress(done, say.command.checking)),
      )
    : undefined;
  if (check && dryRun) return reportDryRun(check, comparison ?? allNew(check), estimate, options);
  if (comparison?.missing && comparison.rejected === 0) refuseIfTooMany(comparison.missing, false);

  const hotSpots =
    target.type === 'cloud'
      ? findHotSpots(compile(withoutHooks(source.conversion)), opened.firstRows, workload.entities)
      : [];
  for (const remark of [...hotSpots.map(describeHotSpot), describeEstimate(estimate)]) tell(remark);
  return follow(await createUpload(source, request, { records: check?.workload.read ?? records }), options);
}

export const upload: Handler = ([file], options) => runUpload(file!, undefined, options, followJob);
