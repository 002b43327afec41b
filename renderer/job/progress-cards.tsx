import { Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { fractionDone, isUnfinished, type JobSnapshot } from '../../common/job.ts';
import { number, percent } from '../../common/messages/format.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import { Figure } from '../parts/layout.tsx';

function sentenceFor({ state, live, totals, notes }: JobSnapshot): string {
  const words = say.window.job;
  if (state === 'pausing') return words.pausing;
  if (state === 'paused') return words.paused;
  if (live) return `${say.jobs.hold(live.hold)} ${words.safeToQuit}`;
  return [words.accounted(totals), ...notes.map(describeProblem)].join(' ');
}

export function ProgressCards({ snapshot }: { snapshot: JobSnapshot }): ReactNode {
  const words = say.window.job;
  const { state, totals, expected, live, retries, activeSeconds } = snapshot;
  const fraction = fractionDone(snapshot);
  const left = live?.secondsLeft === undefined ? undefined : words.left(live.secondsLeft);
  return (
    <>
      <section className="card" aria-label={words.progress}>
        <Group align="baseline" gap="sm">
          <span className="figure">{percent(fraction)}</span>
          <Text c="dimmed">{words.of(totals.read - totals.pending, expected)}</Text>
          <Text className="push" fw={600}>
            {isUnfinished(state) ? left : words.took(activeSeconds)}
          </Text>
        </Group>
        <Progress
          my={8}
          size={10}
          radius="xl"
          value={fraction * 100}
          color={state === 'done' || live ? undefined : 'gray.6'}
          aria-label={words.progress}
        />
        <Text c="dimmed">{sentenceFor(snapshot)}</Text>
      </section>
      <div className="cards">
        {live ? (
          <>
            <Figure label={words.rate} value={number(live.rate)} />
            <Figure label={words.sending} value={words.perSecond(live.bytesPerSecond)} />
            <Figure
              label={words.latency}
              value={live.latencyMs === undefined ? undefined : words.milliseconds(live.latencyMs)}
            />
          </>
        ) : (
          <>
            <Figure label={words.written} value={number(totals.written)} />
            <Figure label={words.skipped} value={number(totals.skipped)} />
          </>
        )}
        <Figure label={words.retries} value={number(retries)} />
        <Figure label={words.setAside} value={number(totals.rejected)} isBad={totals.rejected > 0} />
      </div>
    </>
  );
}
