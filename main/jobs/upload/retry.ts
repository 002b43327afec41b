import { isUnfinished } from '../../../common/job.ts';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { detectLayout } from '../../formats/index.ts';
import { Journal } from '../journal.ts';
import { lockJob } from '../runner.ts';
import { openFile } from './opened-file.ts';
import { createUpload, sourceFor } from './plan.ts';

/** Makes a job that sends an ended job's corrected rejects, with that job's mapping and target. */
export async function createRetry(id: string, correctedFile?: string): Promise<string> {
  using journal = Journal.open(id);
  using _lock = lockJob(journal);
  const { state, rejectsFile, retriedBy } = journal.get('status');
  if (isUnfinished(state)) throw new Failure({ code: 'jobNotEnded', job: id });
  if (!rejectsFile) throw new Failure({ code: 'noRejects', job: id });
  // Rows with allocated IDs would be stored a second time.
  if (retriedBy) throw new Failure({ code: 'alreadyRetried', job: id, later: retriedBy });

  const { layout, conversion, duplicates, ifExists } = journal.get('spec');
  const { target, compress } = journal.get('heading');
  const file = correctedFile ?? rejectsFile;
  const { decimal, dateFormat, zone } = conversion.habits;
  const fixed: Reading = {
    format: 'csv',
    headerRow: 1,
    totalsRow: 'keep',
    quotes: layout.quotes,
    lineEnd: layout.onlyLineEnd,
    decimal,
    dateFormat,
    zone,
  };
  // An editor may have saved it as Unicode or with another delimiter. Other encodings cannot be told from so few rows.
  const { layout: found, readings } = await detectLayout(file, fixed);
  const isUnicode = found.encoding.startsWith('utf') && (found.bom || readings.length === 0);
  const keepsEncoding = !isUnicode && !layout.encoding.startsWith('utf');
  const opened = await openFile(file, {
    ...fixed,
    ...(keepsEncoding && { encoding: layout.encoding }),
    ...(found.columns.length === 1 && { delimiter: layout.delimiter }),
  });

  const source = sourceFor(opened, { mapping: conversion.mapping, target, duplicates });
  const habits = opened.layout.delimiter === layout.delimiter ? conversion.habits : source.conversion.habits;
  const request = {
    target,
    compress,
    duplicates,
    pace: journal.get('pace'),
    ifExists: ifExists ?? 'skip',
    append: true,
  };
  const retry = await createUpload({ ...source, conversion: { ...source.conversion, habits } }, request, {
    retryOf: id,
  });
  journal.updateStatus({ retriedBy: retry });
  return retry;
}
