import type { PastJob } from '../../common/past-job.ts';
import type { Mapping } from '../../common/mapping.ts';
import { looseName } from '../mapping/columns.ts';
import { attachmentsOf } from '../mapping/conversions/attached.ts';
import { attachedOf } from './attachments/job-hooks.ts';
import { listJobs } from './history.ts';
import { Journal } from './journal.ts';

const JOBS_SEARCHED = 100;

/** What was asked for when a job was made. A confirmation given then does not carry over. */
export function pastJob(id: string): PastJob {
  using journal = Journal.open(id);
  const { target, source, compress, noUndo, retryOf } = journal.get('heading');
  if (retryOf) return pastJob(retryOf);
  const spec = journal.get('spec');
  const common = { target, compress, pace: journal.get('pace'), attachments: attachmentsOf(attachedOf(spec)) };
  switch (spec.type) {
    case 'upload': {
      const { type, conversion, duplicates, ifExists, append } = spec;
      const deleteMissing = spec.deleteMissing && 'careful';
      const file = journal.get('file')!;
      return {
        ...common,
        type,
        file,
        mapping: conversion.mapping,
        duplicates,
        ifExists,
        append,
        deleteMissing,
        noUndo,
      };
    }
    case 'download': {
      const { type, kinds, where, file, format, style, mapping, choice, shape, search } = spec;
      return {
        ...common,
        type,
        kinds: [...kinds],
        where,
        file,
        ...style,
        format,
        shape,
        search,
        ...(mapping ? { mapping } : choice),
      };
    }
    case 'delete':
      return { ...common, type: spec.type, kinds: [...spec.kinds], where: spec.where, noUndo };
    case 'copy': {
      const { type, kinds, where, ifExists, mapping, rename } = spec;
      const route = { target: source!, to: target, toKind: rename?.to };
      return { ...common, ...route, type, kinds: [...kinds], where, ifExists, mapping, noUndo };
    }
    case 'undo':
    case 'verify':
      return { type: spec.type, of: spec.of };
  }
}

/** The newest finished upload of a file with these columns, in any order. */
export function earlierUpload(columns: readonly string[]): { job: string; file: string; mapping: Mapping } | undefined {
  const signature = (names: readonly string[]): string => JSON.stringify(names.map(looseName).toSorted());
  const uploads = listJobs(JOBS_SEARCHED).filter(
    ({ type, state, retryOf }) => type === 'upload' && state === 'done' && !retryOf,
  );
  for (const { id, file } of uploads) {
    using journal = Journal.open(id);
    const spec = journal.get('spec');
    if (spec.type !== 'upload' || spec.layout.format === 'entities') continue;
    // How that file was read says nothing of this one.
    if (signature(spec.layout.columns) === signature(columns))
      return { job: id, file: file!, mapping: { ...spec.conversion.mapping, source: undefined } };
  }
  return undefined;
}
