import { Failure } from '../../../common/problems.ts';
import type { Attached } from '../../mapping/conversions/attached.ts';
import { confirmHooks, describeHooks, type HookSession, startHooks } from '../../mapping/hooks/session.ts';
import type { JobSpec } from '../job-record.ts';
import type { Journal } from '../journal.ts';
import type { UploadSource } from '../upload/spec.ts';

export function attachedOf(spec: JobSpec): Attached | undefined {
  if (spec.type === 'upload') return spec.conversion.attached;
  return spec.type === 'download' || spec.type === 'copy' ? spec.attached : undefined;
}

/** A job goes on only with the hooks that it began with, unless the user names the file again. */
export async function checkJobHooks(journal: Journal, named: string | undefined): Promise<void> {
  const spec = journal.get('spec');
  const before = attachedOf(spec);
  if (named === undefined) return before?.hooks && confirmHooks(before.hooks, before.hooks.file);
  const hooks = await describeHooks(named, before?.hooks?.options);
  // The job was planned around which hooks there are.
  if (hooks.names.toSorted().join() !== before?.hooks?.names.toSorted().join())
    throw new Failure({ code: 'otherHooks', file: hooks.file, names: before?.hooks?.names ?? [] });
  const attached = { ...before, hooks };
  if (spec.type === 'upload') journal.set('spec', { ...spec, conversion: { ...spec.conversion, attached } });
  if (spec.type === 'download' || spec.type === 'copy') journal.set('spec', { ...spec, attached });
}

/** `spec` must be the very object that the job then works from. */
export async function startJobHooks(journal: Journal, spec: JobSpec): Promise<HookSession | undefined> {
  if (spec.type !== 'upload' && spec.type !== 'download' && spec.type !== 'copy') return undefined;
  return startHooks(attachedOf(spec)?.hooks, {
    job: spec.type,
    kind: journal.get('heading').kind,
    file: journal.get('file') ?? undefined,
    isTrial: false,
    isResumed: journal.totals().read > 0,
  });
}

/** For a preview, a check or a dry run. */
export async function onTrial<Result>({ file, conversion }: UploadSource, run: () => Result): Promise<Awaited<Result>> {
  const context = { job: 'upload', kind: conversion.mapping.kind, file, isTrial: true, isResumed: false } as const;
  await using session = await startHooks(conversion.attached?.hooks, context);
  const result = await run();
  await session?.finish();
  return result;
}
