import type { Attachments } from '../../../common/conversions.ts';
import type { Mapping } from '../../../common/mapping.ts';
import type { Habits } from '../cells/converters.ts';
import type { Conversion } from '../compile.ts';
import type { HooksFile } from '../hooks/session.ts';
import { ROW_SECONDS } from './time-limit.ts';

export interface JoinedFile {
  readonly file: string;
  readonly columns: readonly string[];
  readonly habits: Habits;
  /** A SQLite file of its rows by key, which threads share. */
  readonly index: string;
}

/** A job's attachments once they have been found and checked. It survives JSON. */
export interface Attached {
  readonly hooks?: HooksFile | undefined;
  /** One for each of the mapping's joins. */
  readonly joins?: readonly JoinedFile[] | undefined;
  /** The real path of the folder for blobs as files. */
  readonly blobs?: string | undefined;
  /** For a preview: blobs are named, but not written. */
  readonly isTrial?: boolean;
}

/** What the user would name to have the same again. */
export const attachmentsOf = (attached: Attached | undefined): Attachments | undefined =>
  attached && {
    hooks: attached.hooks?.file,
    hookOptions: attached.hooks?.options,
    joins: attached.joins?.map(({ file }) => file),
    blobs: attached.blobs,
  };

/** Whether a row surely converts to the same bytes a second time. */
export const isRepeatable = (attached: Attached | undefined): boolean => !attached?.hooks && !attached?.blobs;

/** How long a row may take. Undefined, and so unwatched, where the user has written nothing that could take long. */
export function rowSeconds(mapping: Mapping | undefined, attached: Attached | undefined): number | undefined {
  if (attached?.hooks) return ROW_SECONDS.hooks;
  return /"(?:steps|findAll|filter|python)":/.test(JSON.stringify(mapping ?? {})) ? ROW_SECONDS.patterns : undefined;
}

export const hasHook = (attached: Attached | undefined, name: 'record' | 'output'): boolean =>
  attached?.hooks?.names.includes(name) ?? false;

/** Near enough for an estimate, which is no reason to run the user's code. */
export function withoutHooks({ mapping, attached, ...conversion }: Conversion): Conversion {
  const properties = mapping.properties.filter(({ hook }) => hook === undefined);
  return { ...conversion, mapping: { ...mapping, properties }, attached: { ...attached, hooks: undefined } };
}
