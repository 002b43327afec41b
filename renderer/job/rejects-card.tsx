import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { JobSnapshot } from '../../common/job.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Rejection } from '../../common/problems.ts';
import { call, noteSnapshot, problemOf, useAction } from '../engine.ts';
import { Note, ProblemCard, SmallButton } from '../parts/layout.tsx';
import { proxyFor, show } from '../shell/state.ts';

export function RejectsCard({
  snapshot,
  rejects,
}: {
  snapshot: JobSnapshot;
  rejects: readonly Rejection[];
}): ReactNode {
  const words = say.window.job;
  const { id, type, rejectsFile, retriedBy, totals, target } = snapshot;
  const retrying = useAction(async (hooks: string | undefined) => {
    const retry = await call('retry', { job: id, hooks, proxy: proxyFor(target) });
    noteSnapshot({ ...snapshot, retriedBy: retry.id });
    noteSnapshot(retry);
    show({ name: 'job', job: retry.id });
  });
  if (rejects.length === 0) return null;

  const failure = problemOf(retrying.error);
  const actions = rejectsFile && (
    <>
      <SmallButton onClick={() => void call('showInFolder', { file: rejectsFile })}>{words.showRejects}</SmallButton>
      {type !== 'upload' ? null : retriedBy ? (
        <SmallButton onClick={() => show({ name: 'job', job: retriedBy })}>{words.retried}</SmallButton>
      ) : (
        <SmallButton loading={retrying.isPending} onClick={() => retrying.mutate(undefined)}>
          {words.retry}
        </SmallButton>
      )}
    </>
  );
  return (
    <>
      <ProblemCard problem={failure}>
        {failure?.code === 'hooksChanged' && (
          <SmallButton onClick={() => retrying.mutate(failure.file)}>
            {say.conversions.attachments.runChanged}
          </SmallButton>
        )}
      </ProblemCard>
      <div
        className="card notes"
        style={{ maxHeight: 'min(146px, 20vh)' }}
        tabIndex={0}
        role="region"
        aria-label={words.rejects}
      >
        {actions && (
          <Note actions={actions}>
            <strong>{type === 'upload' ? words.rejects : words.listed}</strong>{' '}
            {type === 'upload' && !retriedBy && words.rejectsNote}
          </Note>
        )}
        {rejects.map(({ line, key, column, problem }, at) => (
          <Note key={at} tag={line === undefined ? undefined : say.jobs.rejectedAt(line)} tone="bad">
            {(key ?? column) && <strong>{[key, column].filter(Boolean).join(', ')}: </strong>}
            {describeProblem(problem)}
          </Note>
        ))}
        {totals.rejected > rejects.length && (
          <Note>
            <Text c="dimmed">{words.moreRejects(totals.rejected - rejects.length)}</Text>
          </Note>
        )}
      </div>
    </>
  );
}
