import { link as hardLink } from 'node:fs/promises';
import { withSourcesStored } from '../../../common/derived.ts';
import { isUnfinished } from '../../../common/job.ts';
import { columnsUsed } from '../../../common/mapping.ts';
import type { Estimate, Line, Pace, Prices } from '../../../common/pace.ts';
import { Failure } from '../../../common/problems.ts';
import { compresses, kindIdentity, type Target } from '../../../common/target.ts';
import type { KindState, UploadRequest, Workload } from '../../../common/upload.ts';
import { dataFileOf } from '../../formats/index.ts';
import { fingerprintOf } from '../../formats/input.ts';
import { type KindShape, shapeOfKind } from '../../mapping/kind-shape.ts';
import { attach, keepJoins } from '../attachments/attach.ts';
import { createJob, listJobs } from '../history.ts';
import { estimateNow } from '../estimating.ts';
import { firstEntities, type Link } from '../reads.ts';
import { confirmPaths, conversionFor, type OpenedFile } from './opened-file.ts';
import { keptInput } from './scratch.ts';
import { kindsOf, type UploadSource } from './spec.ts';
import { demandOf } from './workload.ts';

/** Enough to see what is usual in a kind, at the price of as many reads. */
const KIND_SAMPLE = 100;

/** Undefined if the kind is empty. */
export async function sampleKind(link: Link, kind: string): Promise<KindShape | undefined> {
  const sample = await firstEntities(link, { kind }, KIND_SAMPLE);
  return sample.length === 0 ? undefined : shapeOfKind(sample);
}

export async function sourceFor(
  opened: OpenedFile,
  {
    mapping,
    target,
    duplicates,
    attachments,
  }: Pick<UploadRequest, 'mapping' | 'target' | 'duplicates' | 'attachments'>,
): Promise<UploadSource> {
  const { file, size, layout } = opened;
  const isBlank = columnsUsed(withSourcesStored(mapping)).length === 0 && mapping.properties.length === 0;
  if (isBlank && !attachments?.hooks) throw new Failure({ code: 'nothingMapped' });
  const attached = await attach({ type: 'upload', file, mapping, attachments });
  const conversion = conversionFor(opened, mapping, target, attached);
  await confirmPaths(opened, conversion);
  return { file, size, layout, duplicates, conversion };
}

/** A job that has begun on this kind, for choice one that has this file. */
export function unfinishedJobOn(target: Target, kind: string, file: string): KindState['unfinished'] {
  const place = kindIdentity(target, kind);
  const jobs = listJobs().filter((job) => isUnfinished(job.state) && kindIdentity(job.target, job.kind) === place);
  const job = jobs.find((each) => each.file === file) ?? jobs[0];
  return job && { job: job.id, sameFile: job.file === file };
}

export interface UploadConditions {
  readonly target: Target;
  readonly pace: Pace;
  readonly prices: Prices;
  readonly line: Line;
  readonly compress?: boolean | undefined;
  /** Undefined where the kind is empty. */
  readonly ifExists?: UploadRequest['ifExists'];
}

export function estimateUpload(workload: Workload, { ifExists, compress, ...conditions }: UploadConditions): Estimate {
  return estimateNow(demandOf(workload, ifExists, compresses(conditions.target, compress)), conditions);
}

/** Makes the job and returns its ID. Nothing is sent until it is run. */
export async function createUpload(
  source: UploadSource,
  request: Omit<UploadRequest, 'file' | 'mapping'>,
  known: { records?: number | undefined; retryOf?: string } = {},
): Promise<string> {
  const { file, size, layout, conversion, duplicates } = source;
  const { target, pace, compress, ifExists, append, deleteMissing, noUndo } = request;
  if (deleteMissing && conversion.mapping.key === 'auto') throw new Failure({ code: 'deleteNeedsKeys' });
  const { records = layout.records, retryOf } = known;
  const fingerprint = await fingerprintOf(dataFileOf(file, layout));
  if (fingerprint.size !== size) throw new Failure({ code: 'inputChanged', file });
  const { kind } = conversion.mapping;
  const spec = {
    type: 'upload',
    fingerprint,
    layout,
    conversion,
    duplicates,
    ifExists,
    append,
    deleteMissing,
    records,
  } as const;
  const job = createJob({
    spec,
    file,
    kind,
    writesTo: kindsOf(source),
    noUndo,
    deletesMissing: deleteMissing !== undefined,
    target,
    pace,
    compress,
    retryOf,
    expected: records ?? null,
  });
  if (layout.staged) await hardLink(layout.staged, keptInput(job));
  await keepJoins(job, conversion.attached);
  return job;
}
