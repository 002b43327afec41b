import { rmSync } from 'node:fs';
import { formatNamed } from '../../../common/formats.ts';
import { Failure } from '../../../common/problems.ts';
import type { Detection, Reading } from '../../../common/reading.ts';
import type { CallContext, Handlers } from '../../../preload/contract.ts';
import { commandFor } from '../../cli/command-text.ts';
import { onTrial } from '../../jobs/attachments/job-hooks.ts';
import { stampIfFile } from '../../formats/input.ts';
import { earlierUpload } from '../../jobs/past-jobs.ts';
import type { JobQueue } from '../../jobs/queue.ts';
import { connect, roughCount } from '../../jobs/reads.ts';
import { compareUpload } from '../../jobs/upload/compare.ts';
import { checkUpload } from '../../jobs/upload/check.ts';
import { detectInput, type OnProgress, openAs, type OpenedFile, profileFile } from '../../jobs/upload/opened-file.ts';
import { createUpload, estimateUpload, sampleKind, sourceFor, unfinishedJobOn } from '../../jobs/upload/plan.ts';
import { savedMappingOf } from '../../jobs/upload/saved-mapping.ts';
import { writeWholeFile } from '../../jobs/whole-file.ts';
import { formatMapping, readMappingFile } from '../../mapping/mapping-file.ts';
import { previewRecords } from '../../mapping/preview.ts';
import type { Profile } from '../../mapping/profile.ts';
import { defaultKind, propose } from '../../mapping/propose.ts';
import { probeLine } from '../../pacing/probe.ts';
import { FileCache } from './file-cache.ts';

const WORTH_COUNTING = 1_000_000;
const PREVIEW_ROWS = 50;
const PREVIEW_CELLS = 10_000;

type Detected = Detection & { opened: OpenedFile };

const detections = new FileCache<Detected>(({ layout: { staged } }) => staged && rmSync(staged, { force: true }));
const profiles = new FileCache<Profile>();

function detect(file: string, reading: Reading, headOnly: boolean, onProgress?: OnProgress): Promise<Detected> {
  return detections.get(file, [reading, headOnly], async () => {
    const detection = await detectInput(file, reading, headOnly, onProgress);
    return { ...detection, opened: await openAs(file, reading, detection.layout) };
  });
}

async function open(file: string, reading: Reading = {}): Promise<OpenedFile> {
  const { doubt, opened } = await detect(file, reading, false);
  if (doubt) throw new Failure(doubt);
  return opened;
}

function untilAbandoned({ signal, progress }: CallContext): OnProgress {
  return (fraction) => {
    signal.throwIfAborted();
    progress(fraction);
  };
}

type Names =
  | 'detect'
  | 'kindState'
  | 'propose'
  | 'preview'
  | 'check'
  | 'probe'
  | 'estimateUpload'
  | 'uploadCommand'
  | 'upload'
  | 'compare'
  | 'mappingFor'
  | 'earlierUpload'
  | 'readMapping'
  | 'saveMapping';

export const uploadHandlers = (queue: JobQueue): Handlers<Names> => ({
  async detect({ file, reading, headOnly }, context) {
    // Nothing tells when a database or a folder has changed, so each first look at one reads it afresh.
    const stamp = await stampIfFile(file);
    if (headOnly && (!stamp || (reading.format ?? formatNamed(file)) === 'sql')) detections.forget(file);
    const { opened, ...detection } = await detect(file, reading, headOnly, untilAbandoned(context));
    return { ...detection, size: stamp?.size, kind: defaultKind(opened) };
  },

  async kindState({ target, kind, otherKinds, file }, { signal }) {
    using link = await connect(target, { signal });
    const counts = await Promise.all(
      [...new Set([kind, ...otherKinds])].map((each) => roughCount(link, { kind: each }, WORTH_COUNTING)),
    );
    const count = counts.reduce((total, each) => total + each.count, 0);
    return {
      count,
      isAtLeast: counts.some(({ isAtLeast }) => isAtLeast),
      unfinished: unfinishedJobOn(target, kind, file),
    };
  },

  async propose({ file, reading, target, kind, headOnly }, context) {
    const opened = await open(file, reading);
    const profile = headOnly
      ? opened.firstProfile
      : await profiles.get(file, opened.layout, () => profileFile(opened, untilAbandoned(context)));
    using link = await connect(target, context);
    return propose({ ...opened, profile, shape: await sampleKind(link, kind) }, { kind });
  },

  async preview(draft) {
    const opened = await open(draft.file, draft.mapping.source);
    const rows = Math.max(10, Math.min(PREVIEW_ROWS, PREVIEW_CELLS / opened.layout.columns.length));
    const source = await sourceFor(opened, draft);
    return onTrial(source, () => previewRecords(source.conversion, opened.firstRecords.slice(0, rows)));
  },

  async check(draft, context) {
    const opened = await open(draft.file, draft.mapping.source);
    const source = await sourceFor(opened, draft);
    return onTrial(source, () => checkUpload(opened, source, draft.keepRejects, untilAbandoned(context)));
  },

  async probe({ target, kind }, { signal }) {
    using link = await connect(target, { signal });
    return await probeLine(link.store, link.courier, kind, true);
  },

  estimateUpload: ({ workload, ...conditions }) => estimateUpload(workload, conditions),
  uploadCommand: (request) => commandFor({ type: 'upload', ...request }),

  async upload({ redis, ...request }) {
    const source = await sourceFor(await open(request.file, request.mapping.source), request);
    const proxy = request.target.type === 'sandbox' ? undefined : request.target.proxy;
    const job = await createUpload(source, request, request);
    if (source.layout.staged) detections.forget(request.file);
    return queue.add(job, { proxy, redis });
  },

  async compare(draft, context) {
    const source = await sourceFor(await open(draft.file, draft.mapping.source), draft);
    using link = await connect(draft.target, context);
    return await onTrial(source, () => compareUpload(link, source, draft, untilAbandoned(context)));
  },

  mappingFor: async ({ file, reading }) => (await savedMappingOf(file, reading))?.mapping ?? null,
  earlierUpload: ({ columns }) => earlierUpload(columns) ?? null,
  readMapping: ({ file }) => readMappingFile(file),
  saveMapping: ({ file, mapping }) => writeWholeFile(file, [Buffer.from(formatMapping(mapping))]),
});
