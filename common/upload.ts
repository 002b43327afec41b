import { z } from 'zod';
import { attachmentsSchema } from './conversions.ts';
import { mappingSchema } from './mapping.ts';
import { paceSchema } from './pace.ts';
import type { Problem } from './problems.ts';
import type { HotSpot, PreviewRow } from './proposal.ts';
import { targetSchema } from './target.ts';

export const uploadSchema = z.object({
  file: z.string(),
  /** Its `source` says how to read the file. */
  mapping: mappingSchema,
  attachments: attachmentsSchema.optional(),
  target: targetSchema,
  /** For keys that come from the file. */
  ifExists: z.enum(['replace', 'merge', 'skip']).optional(),
  /** For allocated IDs. */
  append: z.boolean().optional(),
  duplicates: z.enum(['reject', 'last']).default('reject'),
  /** Deletes the entities that the file does not have. `confirmed` allows more than a fifth of the kind. */
  deleteMissing: z.enum(['careful', 'confirmed']).optional(),
  noUndo: z.boolean().optional(),
  pace: paceSchema,
  compress: z.boolean().optional(),
});

export type UploadRequest = z.infer<typeof uploadSchema>;
export type IfExists = NonNullable<UploadRequest['ifExists']>;

/** The rejects that have one cause in one column. */
export interface RejectGroup {
  readonly column: string | undefined;
  readonly count: number;
  /** Of the first. */
  readonly problem: Problem;
  readonly lines: readonly number[];
  readonly rows: readonly PreviewRow[];
}

/** What an upload would send. */
export const workloadSchema = z.object({
  read: z.number(),
  entities: z.number(),
  bytes: z.number(),
  /** To the parts of word indexes, and to counters. Each is read first. */
  extraWrites: z.number(),
  /** How many keys need an ID allocated, how many have one to reserve, and the bytes of a usual key. */
  allocated: z.number(),
  reserved: z.number(),
  keyBytes: z.number(),
  /** What gzip leaves of the entities and of the keys. */
  compression: z.object({ entities: z.number(), keys: z.number() }),
  /** How long this computer takes to convert them. */
  seconds: z.number(),
});

export type Workload = z.infer<typeof workloadSchema>;

export interface KindState {
  readonly count: number;
  /** There may be more than `count`. */
  readonly isAtLeast: boolean;
  /** An unfinished job that writes to the kind, and whether it is uploading the same file. */
  readonly unfinished: { readonly job: string; readonly sameFile: boolean } | undefined;
}

/** The result of converting every row and sending nothing. */
export interface Check {
  readonly workload: Workload;
  readonly skipped: number;
  readonly rejected: number;
  readonly groups: readonly RejectGroup[];
  readonly notes: readonly Problem[];
  readonly hotSpots: readonly HotSpot[];
  readonly rejectsFile: string | undefined;
}

/** What an upload would do to the entities that are already there. */
export interface Comparison {
  readonly new: number;
  readonly changed: number;
  readonly unchanged: number;
  readonly rejected: number;
  /** The properties that a replace would take from some entities. */
  readonly dropped: readonly { readonly property: string; readonly entities: number }[];
  /** Of the entities stored, how many the file does not have. */
  readonly missing: { readonly missing: number; readonly stored: number } | undefined;
}
