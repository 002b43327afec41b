// Finds the files that a job may run, read or write besides its own. A mapping can come from anyone, so by itself it
// reaches only a file beside the input and the input's own folder of blobs.
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { link, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Attachments, JoinSource } from '../../../common/conversions.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Attached } from '../../mapping/conversions/attached.ts';
import { describeHooks } from '../../mapping/hooks/session.ts';
import { jobsFolder } from '../journal.ts';
import { indexJoined } from './joins.ts';

interface Attaching {
  readonly type: 'upload' | 'download' | 'copy';
  readonly file?: string | undefined;
  readonly mapping?: Mapping | undefined;
  readonly attachments?: Attachments | undefined;
}

const isLink = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

export function joinedPath({ file: name }: JoinSource, input: string, { joins = [] }: Attachments = {}): string {
  const named = joins.find((file) => path.basename(file) === name);
  if (named !== undefined) return path.resolve(named);
  const beside = path.join(path.dirname(input), name);
  if (/^\.|[\\/:]/.test(name) || !path.isAbsolute(input) || !existsSync(beside) || isLink(beside))
    throw new Failure({ code: 'joinNotFound', file: name });
  return beside;
}

function blobsFolder({ type, file, mapping, attachments }: Attaching): string | undefined {
  const rules = [...(mapping?.properties ?? []), ...((type === 'download' && mapping?.output) || [])];
  const isWanted =
    rules.some(({ encoding }) => encoding === 'file') || (type === 'download' && attachments?.blobs !== undefined);
  if (type === 'copy' || !isWanted) return undefined;
  const folder = path.resolve(attachments?.blobs ?? `${file!}.files`);
  // A database's URL has no folder beside it.
  if (attachments?.blobs === undefined && (isLink(folder) || /^\w{2,}:\/\//.test(file!))) return undefined;
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats ? !stats.isDirectory() : type === 'upload') throw new Failure({ code: 'noBlobsFolder', folder });
  return stats ? realpathSync.native(folder) : folder;
}

/** Undefined where there is nothing to attach. */
export async function attach(attaching: Attaching): Promise<Attached | undefined> {
  const { type, file, mapping, attachments = {} } = attaching;
  const rules = (type === 'upload' && mapping?.join) || [];
  const joins = await Array.fromAsync(rules, (rule) => indexJoined(joinedPath(rule, file!, attachments), rule));
  const hooks =
    attachments.hooks === undefined ? undefined : await describeHooks(attachments.hooks, attachments.hookOptions);
  const blobs = blobsFolder(attaching);
  return hooks || blobs || joins.length > 0 ? { hooks, blobs, joins: joins.length > 0 ? joins : undefined } : undefined;
}

const keptIndex = (job: string, at: number): string => path.join(jobsFolder(), job, `join-${at}`);

/** A job keeps its joined rows until it ends, so that it can resume whatever becomes of their files. */
export async function keepJoins(job: string, attached: Attached | undefined): Promise<void> {
  for (const [at, { index }] of attached?.joins?.entries() ?? []) await link(index, keptIndex(job, at));
}

export const withKeptJoins = (job: string, attached: Attached | undefined): Attached | undefined =>
  attached && { ...attached, joins: attached.joins?.map((joined, at) => ({ ...joined, index: keptIndex(job, at) })) };

export async function dropJoins(job: string, attached: Attached | undefined): Promise<void> {
  for (const at of attached?.joins?.keys() ?? []) await rm(keptIndex(job, at), { force: true });
}
