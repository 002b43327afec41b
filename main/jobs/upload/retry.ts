import { isUnfinished } from '../../../common/job.ts';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { Journal } from '../journal.ts';
import { lockJob } from '../runner.ts';
import { openFile } from './opened-file.ts';
import { createUpload, sourceFor } from './plan.ts';

/** Makes a job that sends an ended job's corrected rejects, with that job's mapping and target. */
export async function createRetry(id: string, correctedFile?: string): Promise<string> {
  using journal = Journal.open(id);
  using _lock = lockJob(journal);
  const { state, rejectsFile, retriedBy } = journal.get('status');
  const spec = journal.get('spec');
  if (isUnfinished(state)) throw new Failure({ code: 'jobNotEnded', job: id });
  if (!rejectsFile || spec.type !== 'upload') throw new Failure({ code: 'noRejects', job: id });
  // Rows with allocated IDs would be stored a second time.
  if (retriedBy) throw new Failure({ code: 'alreadyRetried', job: id, later: retriedBy });

  const { layout, conversion, duplicates, ifExists } = spec;
  const { target, compress, noUndo } = journal.get('heading');
  const { decimal, dateFormat, zone } = conversion.habits;
  // The encoding and the delimiter are detected, since an editor may have saved it in others.
  const reading: Reading = {
    format: layout.format === 'tsv' ? 'csv' : layout.format,
    expectEncoding: layout.encoding,
    headerRow: 1,
    totalsRow: 'keep',
    formulas: layout.guardsFormulas ? 'guarded' : 'plain',
    quotes: layout.quotes,
    lineEnd: layout.onlyLineEnd,
    ...(!/^[,;|\t]/.test(layout.delimiter) && { delimiter: layout.delimiter }),
    decimal,
    dateFormat,
    zone,
  };
  const opened = await openFile(correctedFile ?? rejectsFile, reading);
  // Entities need not have every property, so a few of them may lack some that the whole file had.
  const has = new Set(opened.layout.columns);
  const properties = conversion.mapping.properties.filter(
    (rule) => layout.format !== 'entities' || has.has(rule.from ?? rule.name),
  );
  const source = sourceFor(opened, { mapping: { ...conversion.mapping, properties }, target, duplicates });
  const habits = opened.layout.delimiter === layout.delimiter ? conversion.habits : source.conversion.habits;
  const request = {
    target,
    compress,
    noUndo,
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
