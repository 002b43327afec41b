import { ActionIcon, Button, Menu, Text } from '@mantine/core';
import { IconDots } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { isDatabaseUrl } from '../../common/formats.ts';
import type { JobSnapshot } from '../../common/job.ts';
import { duration } from '../../common/messages/format.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import { call, forget, noteSnapshot, problemOf, useAction, useAnswer } from '../engine.ts';
import { Confirm } from '../parts/layout.tsx';
import { TargetTag } from '../parts/tag.tsx';
import { proxyFor, show } from '../shell/state.ts';
import { runAgain } from './run-again.ts';

function ReviewDialog({
  snapshot: { id, target },
  type,
  onClose,
}: {
  snapshot: JobSnapshot;
  type: 'undo' | 'verify';
  onClose: () => void;
}): ReactNode {
  const words = say.window.job;
  const request = { job: id, type, proxy: proxyFor(target) };
  const { data, error } = useAnswer('estimateReview', request);
  const starting = useAction(async () => {
    const snapshot = await call('review', request);
    noteSnapshot(snapshot);
    forget('job', 'estimateReview');
    show({ name: 'job', job: snapshot.id });
  });
  const problem = problemOf(error ?? starting.error);
  return (
    <Confirm
      opened
      staysOpen
      question={words[`${type}Question`]}
      yes={words[`${type}Yes`]}
      isHarmless={type === 'verify'}
      disabled={!data || starting.isPending}
      onClose={onClose}
      onConfirm={starting.mutate}
    >
      <Text>{words[`${type}Detail`]}</Text>
      <Text mt="sm" component="div">
        <TargetTag target={target} />{' '}
        {data &&
          words.reviewEstimate(
            data.entities,
            duration(data.seconds.low, data.seconds.high),
            data.billed ? data.dollars : undefined,
          )}
      </Text>
      {problem && (
        <Text mt="sm" className="bad" role="alert">
          {describeProblem(problem)}
        </Text>
      )}
    </Confirm>
  );
}

/** What can be done about a job that is not running. */
export function JobActions({ snapshot }: { snapshot: JobSnapshot }): ReactNode {
  const words = say.window.job;
  const { id, type, state, file, undo, undoneBy, totals, tallies } = snapshot;
  const [asking, ask] = useState<'undo' | 'verify'>();
  const hasWritten =
    type !== 'download' &&
    type !== 'verify' &&
    undo !== 'expired' &&
    totals.written + totals.pending + tallies.deleted > 0;
  return (
    <>
      {type === 'download' && state === 'done' && !isDatabaseUrl(file!) && (
        <Button onClick={() => void call('showInFolder', { file: file! })}>{words.showFile}</Button>
      )}
      {hasWritten && !undoneBy && state !== 'paused' && (
        <Button variant="default" onClick={() => ask('verify')}>
          {words.verify}
        </Button>
      )}
      {hasWritten && !undoneBy && undo === 'kept' && (
        <Button variant="default" onClick={() => ask('undo')}>
          {words.undo}
        </Button>
      )}
      {undoneBy && (
        <Button variant="default" onClick={() => show({ name: 'job', job: undoneBy })}>
          {words.undone}
        </Button>
      )}
      <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <ActionIcon variant="default" size="input-sm" aria-label={words.more} title={words.more}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {!snapshot.of && state !== 'paused' && (
            <Menu.Item onClick={() => void call('pastJob', { job: id }).then(runAgain)}>{words.again}</Menu.Item>
          )}
          <Menu.Item onClick={() => void call('jobCommand', { job: id }).then((text) => call('copyText', { text }))}>
            {words.copyCommand}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {asking && <ReviewDialog snapshot={snapshot} type={asking} onClose={() => ask(undefined)} />}
    </>
  );
}
