import { existsSync } from 'node:fs';
import { sourcesOf } from '../../common/derived.ts';
import type { Mapping } from '../../common/mapping.ts';
import { Failure } from '../../common/problems.ts';
import {
  type CopyRequest,
  isInPlace,
  type Selection,
  type SelectionJob,
  type SelectionSize,
  type Survey,
  type Surveyed,
} from '../../common/selection.ts';
import { partitionOf } from '../../common/target.ts';
import { parseFilter } from '../datastore/filter/parse.ts';
import { checkName } from '../datastore/limits.ts';
import { showEntity } from '../datastore/show.ts';
import type { Entity } from '../datastore/values.ts';
import { type Attached, hasHook } from '../mapping/conversions/attached.ts';
import { stopsOn } from '../mapping/output/paths.ts';
import { pathsOf } from '../mapping/output/reshape.ts';
import { compileTransfer } from '../mapping/transfer.ts';
import type { Demand } from '../pacing/estimate.ts';
import { attach } from './attachments/attach.ts';
import { changesKeys, type CopySpec, transferOf } from './copy/copy-job.ts';
import { downloadSpec, filesOf } from './download/spec.ts';
import type { NewJob } from './history.ts';
import { countEntities, firstEntities, type Link, roughCount, type Selector } from './reads.ts';
import { firstHits, sizeOfWrites } from './search/surveys.ts';

const SAMPLE = 20;
/** Long pages and rare groups hardly show in fewer. */
const SAMPLE_TO_INDEX = 200;
const KEY_BYTES = 40;
/** What gzip usually leaves of entities. */
const COMPRESSED = 0.35;
const ENTITIES_A_SECOND = { download: 80_000, delete: 150_000, copy: 40_000 };

export function selectorsOf({ target, kinds, where }: Selection): Selector[] {
  const filter = parseFilter(where, partitionOf(target));
  return kinds.map((kind) => ({ kind, filter }));
}

export async function countSelection(link: Link, selection: Selection): Promise<number> {
  const counts = await Promise.all(selectorsOf(selection).map((selector) => countEntities(link, selector)));
  return counts.reduce((total, count) => total + count, 0);
}

function surveyOf(sample: readonly Entity[], counted: Omit<SelectionSize, 'entityBytes'>, mapping?: Mapping): Survey {
  return { ...counted, ...sizeOfWrites(sample, counted, mapping), sample: sample.slice(0, SAMPLE).map(showEntity) };
}

/** Unless `exactly`, the count gives up early on a store that cannot aggregate. */
export async function survey(link: Link, selection: Surveyed, exactly = false): Promise<Survey> {
  const selectors = selectorsOf(selection);
  const { search, mapping } = selection;
  if (search) {
    const { entities, isAtLeast } = await firstHits(link, selectors, search);
    return surveyOf(entities, { count: entities.length, isAtLeast });
  }
  const sampled = mapping && sourcesOf(mapping).length > 0 ? SAMPLE_TO_INDEX : SAMPLE;
  const [counts, samples] = await Promise.all([
    Promise.all(
      selectors.map(async (selector) =>
        exactly ? { count: await countEntities(link, selector), isAtLeast: false } : roughCount(link, selector),
      ),
    ),
    Promise.all(selectors.map((selector) => firstEntities(link, selector, sampled))),
  ]);
  const count = counts.reduce((total, each) => total + each.count, 0);
  return surveyOf(samples.flat(), { count, isAtLeast: counts.some(({ isAtLeast }) => isAtLeast) }, mapping);
}

/** The kinds that a copy writes to. */
export function destinationKinds({
  kinds,
  toKind,
  mapping,
}: Pick<CopyRequest, 'kinds' | 'toKind' | 'mapping'>): string[] {
  const renamed = toKind ?? mapping?.kind;
  if (renamed !== undefined && kinds.length > 1) throw new Failure({ code: 'oneKindOnly' });
  return renamed === undefined ? kinds : [renamed];
}

export function selectionDemand(
  job: SelectionJob,
  { count: entities, entityBytes, extraWrites = 0 }: SelectionSize,
  compressing: boolean,
): Demand {
  const bytes = entities * entityBytes;
  const base = { entities, bytes, computerSeconds: entities / ENTITIES_A_SECOND[job.type] };
  if (job.type === 'download') {
    // At most: a key that many entities share is looked up once.
    const lookups = new Set(pathsOf(job).flatMap(stopsOn)).size;
    const operations = { read: entities * (1 + lookups), write: 0, delete: 0 };
    return { ...base, sentBytes: bytes, callsPerBatch: 1.7 + lookups, operations };
  }
  if (job.type === 'delete') {
    const moved = entities * KEY_BYTES + (job.noUndo ? 0 : bytes);
    return {
      ...base,
      bytes: moved,
      sentBytes: moved,
      callsPerBatch: 2.7,
      operations: { read: (job.noUndo ? 0 : entities) + extraWrites, write: 0, delete: entities + extraWrites },
    };
  }
  const inTransaction = isInPlace(job) || job.ifExists === 'merge' || job.ifExists === 'skip';
  const lookups = Number(job.ifExists !== undefined && !isInPlace(job)) + Number(inTransaction);
  const operations = { read: entities * (1 + lookups) + extraWrites, write: entities + extraWrites, delete: 0 };
  return {
    ...base,
    sentBytes: bytes * (compressing ? COMPRESSED : 1),
    callsPerBatch: 3.7 + lookups + Number(inTransaction),
    operations,
  };
}

function copyDetails(
  request: CopyRequest,
  count: number | undefined,
  attached: Attached | undefined,
): Pick<NewJob, 'spec' | 'target' | 'source' | 'writesTo' | 'toKind'> {
  const { kinds, where, ifExists, target, to } = request;
  const writesTo = destinationKinds(request);
  const problem = writesTo.map(checkName).find(Boolean);
  if (problem) throw new Failure(problem);
  const inPlace = isInPlace(request);
  const mapping = request.mapping && { ...request.mapping, kind: writesTo[0]! };
  if (inPlace && !mapping && !hasHook(attached, 'record')) throw new Failure({ code: 'copyGoesNowhere' });
  if (inPlace && changesKeys({ mapping })) throw new Failure({ code: 'keysChangeInPlace' });
  const rename = writesTo[0] === kinds[0] ? undefined : { from: kinds[0]!, to: writesTo[0]! };
  const spec: CopySpec = { type: 'copy', kinds, where, count, ifExists, inPlace, rename, mapping, attached };
  compileTransfer(transferOf(spec, target, to));
  return { spec, target: to, source: target, writesTo, toKind: rename?.to };
}

/** Checks a job and gives what makes it. Nothing is stored yet. */
export async function planSelectionJob(job: SelectionJob, size: SelectionSize | undefined): Promise<NewJob> {
  const { kinds, where, target, pace, compress } = job;
  const count = size && !size.isAtLeast ? size.count : undefined;
  selectorsOf(job);
  const common = { kind: kinds.join(', '), where, target, pace, compress, file: null, expected: count ?? null };
  if (job.type === 'copy') return { ...common, noUndo: job.noUndo, ...copyDetails(job, count, await attach(job)) };
  if (job.type === 'delete')
    return { ...common, noUndo: job.noUndo, writesTo: kinds, spec: { type: 'delete', kinds, where, count } };

  const spec = downloadSpec(job, count, await attach(job));
  const existing = job.overwrite ? undefined : filesOf(spec).find((file) => existsSync(file));
  if (existing) throw new Failure({ code: 'outputExists', file: existing });
  return { ...common, spec, writesTo: [], file: spec.outputs[0]!.file };
}
