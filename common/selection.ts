import { z } from 'zod';
import { attachmentsSchema, shapeSchema } from './conversions.ts';
import { mappingSchema } from './mapping.ts';
import { paceSchema } from './pace.ts';
import { searchSchema } from './search.ts';
import type { ShownEntity } from './shown.ts';
import { kindIdentity, type Target, targetSchema } from './target.ts';
import { uploadSchema } from './upload.ts';
import { writingSchema } from './writing.ts';

/** Stored entities to work on: those of some kinds that match a filter in GQL's WHERE syntax. */
export const selectionSchema = z.object({
  target: targetSchema,
  kinds: z.array(z.string().min(1)).min(1),
  where: z.string().optional(),
});

export type Selection = z.infer<typeof selectionSchema>;

const running = { pace: paceSchema, compress: z.boolean().optional() };

export const downloadSchema = selectionSchema.extend({
  ...running,
  file: z.string(),
  /** Takes only what the search finds, in its order. */
  search: searchSchema.optional(),
  ...writingSchema.shape,
  /** Properties (or `__key__`) to put first, in order and under a header of the user's choice. */
  columns: z.array(z.object({ property: z.string(), header: z.string().min(1) })).optional(),
  /** Properties to leave out: some, or all that `columns` does not name. */
  omit: z.union([z.array(z.string()), z.literal('others')]).optional(),
  mapping: mappingSchema.optional(),
  shape: shapeSchema.optional(),
  attachments: attachmentsSchema.optional(),
  overwrite: z.boolean().optional(),
  /** Adds to the rows that a database's table has. */
  append: z.boolean().optional(),
});

export const deleteSchema = selectionSchema.extend({ ...running, noUndo: z.boolean().optional() });

export const copySchema = selectionSchema.extend({
  ...running,
  ...uploadSchema.pick({ ifExists: true, noUndo: true, attachments: true }).shape,
  to: targetSchema,
  toKind: z.string().min(1).optional(),
  mapping: mappingSchema.optional(),
});

export type DownloadRequest = z.infer<typeof downloadSchema>;
export type CopyRequest = z.infer<typeof copySchema>;

/** A job on stored entities. */
export const selectionJobSchema = z.discriminatedUnion('type', [
  downloadSchema.extend({ type: z.literal('download') }),
  deleteSchema.extend({ type: z.literal('delete') }),
  copySchema.extend({ type: z.literal('copy') }),
]);

export type SelectionJob = z.infer<typeof selectionJobSchema>;

type Route = { type: 'copy'; to: Target } | { type: 'download' | 'delete'; target: Target };

/** Where the job's pace and bill apply. */
export const workedTarget = (job: Route): Target => (job.type === 'copy' ? job.to : job.target);

export function isInPlace({
  target,
  to,
  kinds,
  toKind,
  mapping,
}: Pick<CopyRequest, 'target' | 'to' | 'kinds' | 'toKind' | 'mapping'>): boolean {
  return kindIdentity(target, kinds[0]!) === kindIdentity(to, toKind ?? mapping?.kind ?? kinds[0]!);
}

export const sizeSchema = z.object({
  count: z.number(),
  /** There may be more than `count`. */
  isAtLeast: z.boolean(),
  entityBytes: z.number(),
  /** To the parts of word indexes, and to counters. */
  extraWrites: z.number().optional(),
});

export type SelectionSize = z.infer<typeof sizeSchema>;

/** With a download's search, or a copy's mapping. */
export const surveyedSchema = selectionSchema.extend({
  search: searchSchema.optional(),
  mapping: mappingSchema.optional(),
});

export type Surveyed = z.infer<typeof surveyedSchema>;

/** A quick look at a selection. */
export interface Survey extends SelectionSize {
  readonly sample: readonly ShownEntity[];
}

export interface BrowsePage {
  readonly entities: readonly ShownEntity[];
  readonly cursor: string | undefined;
}
