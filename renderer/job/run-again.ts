import type { PastJob } from '../../common/past-job.ts';
import { writingOf } from '../../common/writing.ts';
import { chosenFor } from '../connections/connections.ts';
import { useBrowse } from '../browse/state.ts';
import { beginCopy } from '../selection/copy-draft.ts';
import { beginDownload, changeDownload, REVIEW_STEP } from '../selection/download-draft.ts';
import { NO_FILTER } from '../selection/filter.ts';
import { setPace } from '../selection/use-selection-job.tsx';
import { show, useShell } from '../shell/state.ts';
import { applyMapping, beginUpload, changeDraft, STEPS } from '../upload/draft.ts';

/** Opens the job's last step, as it was. Nothing starts until the user has seen it. */
export function runAgain(job: PastJob): void {
  if ('of' in job) return;
  useShell.setState(chosenFor(job.target));
  if (job.type === 'upload') {
    const { file, mapping, ifExists, duplicates, deleteMissing, noUndo, pace, compress, attachments } = job;
    beginUpload(file);
    applyMapping(mapping);
    const step = STEPS.indexOf('review');
    return changeDraft({
      step,
      isMappingFound: false,
      ifExists,
      duplicates,
      deleteMissing,
      noUndo,
      pace,
      compress,
      attachments,
    });
  }

  const filter = job.where ? { ...NO_FILTER, text: job.where, applied: job.where } : NO_FILTER;
  setPace(job, job.pace);
  if (job.type === 'download') {
    const { file, columns, omit, mapping, shape, attachments } = job;
    beginDownload(job.kinds, filter, job.search);
    return changeDownload({
      step: REVIEW_STEP,
      repeated: { ...writingOf(job), file, columns, omit, mapping, shape, attachments },
    });
  }
  const { target, kinds, where } = job;
  useBrowse.setState({ kind: kinds[0], filter });
  if (job.type === 'delete') return show({ name: 'delete', selection: { target, kinds, where } });
  const { mapping, attachments, ifExists, toKind = kinds[0]! } = job;
  beginCopy(
    { target, kinds, where },
    { destination: chosenFor(job.to), toKind, mapping, attachments, ifExists, isReviewing: true },
  );
}
