import { isDelimited } from '../../../common/formats.ts';
import { isUnfinished } from '../../../common/job.ts';
import { Failure } from '../../../common/problems.ts';
import type { Layout, Reading } from '../../../common/reading.ts';
import { mappingForRejects } from '../../formats/sql/source-rows.ts';
import { attachmentsOf } from '../../mapping/conversions/attached.ts';
import { confirmHooks } from '../../mapping/hooks/session.ts';
import { Journal } from '../journal.ts';
import { lockJob } from '../runner.ts';
import { openFile } from './opened-file.ts';
import { createUpload, sourceFor } from './plan.ts';
import { rejectsFormatOf } from './rejects-file.ts';

/** The encoding and the delimiter are detected, since an editor may have saved the file in others. */
function readingOfRejects(layout: Layout): Reading {
  const format = rejectsFormatOf(layout);
  const table = { headerRow: 1, totalsRow: 'keep' } as const;
  if (format === 'xlsx') return { format, ...table };
  if (!isDelimited(format)) {
    const records = layout.parts?.find(({ option }) => option === 'records')?.chosen[0];
    // A few records may lack some columns that the whole file had.
    return { format, records, optionalColumns: [...layout.columns] };
  }
  return {
    format: 'csv',
    ...table,
    expectEncoding: layout.encoding,
    formulas: layout.guardsFormulas ? 'guarded' : 'plain',
    quotes: layout.quotes,
    shortRows: layout.shortRows,
    lineEnd: layout.onlyLineEnd,
    ...(!/^[,;|\t]/.test(layout.delimiter) && { delimiter: layout.delimiter }),
  };
}

/** Makes a job that sends an ended job's corrected rejects, with that job's mapping and target. */
export async function createRetry(id: string, correctedFile?: string, hooks?: string): Promise<string> {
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
  const opened = await openFile(correctedFile ?? rejectsFile, {
    ...readingOfRejects(layout),
    decimal,
    dateFormat,
    zone,
  });
  const { attached } = conversion;
  const mapping = layout.format === 'sql' ? mappingForRejects(conversion.mapping, layout) : conversion.mapping;
  if (attached?.hooks && hooks === undefined) await confirmHooks(attached.hooks, attached.hooks.file);
  const attachments = { ...attachmentsOf(attached), ...(hooks !== undefined && { hooks }) };
  const source = await sourceFor(opened, { mapping, target, duplicates, attachments });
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
