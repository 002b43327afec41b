import { z } from 'zod';
import { type DownloadPreview, joinSourceSchema } from '../common/conversions.ts';
import { redisSchema } from '../common/fleet.ts';
import type { JobDetail, JobSnapshot } from '../common/job.ts';
import type { JoinProposal } from '../common/joining.ts';
import { type Mapping, mappingSchema } from '../common/mapping.ts';
import { type Estimate, lineSchema, type Line, paceSchema, pricesSchema } from '../common/pace.ts';
import type { PastJob } from '../common/past-job.ts';
import type { Problem } from '../common/problems.ts';
import type { PreviewRow, Proposal } from '../common/proposal.ts';
import { type Detection, readingSchema } from '../common/reading.ts';
import { type CounterTotals, type Readiness, type SearchResults, searchSchema } from '../common/search.ts';
import { type Settings, settingsSchema } from '../common/settings.ts';
import {
  type BrowsePage,
  downloadSchema,
  selectionJobSchema,
  selectionSchema,
  sizeSchema,
  type Survey,
  surveyedSchema,
} from '../common/selection.ts';
import { type ConnectionReport, type FoundCredentials, targetSchema } from '../common/target.ts';
import type { TransformerReport } from '../common/transformers.ts';
import { type Check, type Comparison, type KindState, uploadSchema, workloadSchema } from '../common/upload.ts';

/** Declares a call by the schema of what it takes, and then the type of what it gives. */
function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { gives<Output>(): { input: z.ZodObject<Shape>; output: Output } } {
  return { gives: () => ({ input: z.object(shape), output: undefined as never }) };
}

const file = z.string();
const redis = redisSchema.optional();
const job = z.string();
const kind = z.string();
const target = targetSchema;
const reading = readingSchema;
const selection = selectionSchema.shape;
const review = { job, type: z.enum(['undo', 'verify']), proxy: z.string().optional() };
const draft = uploadSchema.pick({ file: true, mapping: true, target: true, duplicates: true, attachments: true }).shape;

/** Answered by the engine process. */
export const ENGINE_CALLS = {
  detect: takes({ file, reading, headOnly: z.boolean() }).gives<
    Detection & { size: number | undefined; kind: string }
  >(),
  kindState: takes({ target, kind, otherKinds: z.array(kind), file }).gives<KindState>(),
  propose: takes({ file, reading, target, kind, headOnly: z.boolean() }).gives<Proposal>(),
  preview: takes(draft).gives<readonly PreviewRow[]>(),
  check: takes({ ...draft, keepRejects: z.boolean() }).gives<Check>(),
  probe: takes({ target, kind }).gives<Line>(),
  estimateUpload: takes({
    ...uploadSchema.pick({ target: true, pace: true, ifExists: true, compress: true }).shape,
    workload: workloadSchema,
    line: lineSchema,
    prices: pricesSchema,
  }).gives<Estimate>(),
  uploadCommand: takes(uploadSchema.shape).gives<string>(),
  upload: takes({ ...uploadSchema.shape, records: z.int().optional(), redis }).gives<JobSnapshot>(),
  readMapping: takes({ file }).gives<Mapping>(),
  readConfig: takes({ file }).gives<TransformerReport[]>(),
  createConfig: takes({ target, kinds: selection.kinds, file, count: z.number() }).gives<number>(),
  saveMapping: takes({ file, mapping: mappingSchema }).gives<void>(),
  mappingFor: takes({ file, reading }).gives<Mapping | null>(),
  earlierUpload: takes({ columns: z.array(z.string()) }).gives<{ file: string; mapping: Mapping } | null>(),
  compare: takes({ ...draft, ifExists: uploadSchema.shape.ifExists, deleteMissing: z.boolean() }).gives<Comparison>(),

  proposeJoins: takes({ file, join: z.array(joinSourceSchema), attachments: draft.attachments }).gives<
    JoinProposal[]
  >(),
  previewDownload: takes(downloadSchema.omit({ pace: true }).shape).gives<DownloadPreview>(),
  pathsToFollow: takes(selection).gives<string[]>(),

  names: takes({ target }).gives<Record<'kinds' | 'namespaces', string[] | undefined>>(),
  browse: takes({
    ...selection,
    order: z.object({ property: z.string(), descending: z.boolean() }).optional(),
    cursor: z.string().optional(),
  }).gives<BrowsePage>(),
  count: takes(selection).gives<number>(),
  areEmpty: takes(selection).gives<boolean>(),
  survey: takes({ ...surveyedSchema.shape, exactly: z.boolean() }).gives<Survey>(),
  readiness: takes({ target, kind }).gives<Readiness>(),
  search: takes({ ...selection, search: searchSchema }).gives<SearchResults>(),
  counter: takes({ target, kind }).gives<CounterTotals>(),
  estimateSelection: takes({
    job: selectionJobSchema,
    size: sizeSchema,
    line: lineSchema,
    prices: pricesSchema,
  }).gives<Estimate>(),
  selectionCommand: takes({ job: selectionJobSchema }).gives<string>(),
  startSelection: takes({ job: selectionJobSchema, size: sizeSchema, redis }).gives<JobSnapshot>(),
  estimateReview: takes(review).gives<Estimate>(),
  review: takes(review).gives<JobSnapshot>(),

  jobs: takes({}).gives<readonly JobSnapshot[]>(),
  job: takes({ job }).gives<JobSnapshot>(),
  jobDetail: takes({ job }).gives<JobDetail>(),
  pause: takes({ job }).gives<JobSnapshot>(),
  pauseAll: takes({}).gives<void>(),
  resume: takes({
    job,
    hasWord: z.boolean().optional(),
    movedTo: file.optional(),
    redis,
    hooks: file.optional(),
    proxy: z.string().optional(),
  }).gives<JobSnapshot>(),
  cancel: takes({ job }).gives<JobSnapshot>(),
  retry: takes({
    job,
    file: file.optional(),
    hooks: file.optional(),
    proxy: z.string().optional(),
  }).gives<JobSnapshot>(),
  changePace: takes({ job, pace: paceSchema }).gives<JobSnapshot>(),
  clearHistory: takes({}).gives<number>(),
  pastJob: takes({ job }).gives<PastJob>(),
  jobCommand: takes({ job }).gives<string>(),

  findCredentials: takes({ file: file.optional() }).gives<FoundCredentials>(),
  testConnection: takes({ target }).gives<ConnectionReport>(),
  /** Gives the URL without its password, which only the engine's memory then holds. */
  signInToDatabase: takes({ url: z.string(), password: z.string() }).gives<string>(),
  setSystemProxy: takes({ proxy: z.string().optional() }).gives<void>(),
  settings: takes({}).gives<Settings>(),
  changeSettings: takes({ settings: settingsSchema }).gives<Settings>(),
};

/** Answered by the main process, since they need the desktop. */
export const SHELL_CALLS = {
  chooseFile: takes({ purpose: z.enum(['data', 'mapping', 'hooks', 'credentials']) }).gives<string | undefined>(),
  chooseFolder: takes({}).gives<string | undefined>(),
  chooseDataFiles: takes({}).gives<string[]>(),
  takeOpenedFiles: takes({}).gives<string[]>(),
  chooseSavePath: takes({ suggested: file }).gives<string | undefined>(),
  sampleFile: takes({}).gives<string>(),
  showInFolder: takes({ file }).gives<void>(),
  copyText: takes({ text: z.string() }).gives<void>(),
  emulator: takes({}).gives<{ isInstalled: boolean; isRunning: boolean }>(),
  startEmulator: takes({}).gives<string>(),
  stopEmulator: takes({}).gives<void>(),
};

export const CALLS = { ...ENGINE_CALLS, ...SHELL_CALLS };

type Calls = typeof CALLS;
export type CallName = keyof Calls;
export type InputOf<Name extends CallName> = z.infer<Calls[Name]['input']>;
export type OutputOf<Name extends CallName> = Calls[Name]['output'];

export interface CallContext {
  readonly signal: AbortSignal;
  readonly progress: (fraction: number) => void;
}

export type Handlers<Names extends CallName> = {
  [Name in Names]: (input: InputOf<Name>, context: CallContext) => OutputOf<Name> | Promise<OutputOf<Name>>;
};

/** From the window. */
export type Request =
  | { readonly type: 'call'; readonly id: number; readonly name: CallName; readonly input: unknown }
  | { readonly type: 'abandon'; readonly id: number };

/** To the window. */
export type Notice =
  | { readonly type: 'result'; readonly id: number; readonly output: unknown }
  | { readonly type: 'failure'; readonly id: number; readonly problem: Problem }
  | { readonly type: 'progress'; readonly id: number; readonly fraction: number }
  | { readonly type: 'snapshot'; readonly snapshot: JobSnapshot }
  | { readonly type: 'show'; readonly screen: 'upload' | 'download' | 'browse' | 'jobs' }
  | { readonly type: 'engineRestarted' | 'chooseFiles' | 'filesOpened' };

/** All that the page can reach outside itself, as `window.longshore`. */
export interface Bridge {
  send(request: Request): void;
  listen(listener: (notice: Notice) => void): void;
  pathOf(dropped: File): string;
}
