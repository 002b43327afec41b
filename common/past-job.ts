import type { SelectionJob } from './selection.ts';
import type { UploadRequest } from './upload.ts';

/** A job as it could be asked for again. */
export type PastJob =
  | (UploadRequest & { readonly type: 'upload' })
  | SelectionJob
  | { readonly type: 'undo' | 'verify'; readonly of: string };
