import { Group, Progress, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { fractionDone, isUnfinished, type JobSnapshot } from '../../common/job.ts';
import { number, percent } from '../../common/messages/format.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import { Figure } from '../parts/layout.tsx';

const capitalised = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

function sentenceFor(snapshot: JobSnapshot): string {
  const { state, live, notes } = snapshot;
  const words = say.window.job;
  if (state === 'pausing') return words.pausing;
  if (state === 'paused') return words.paused;
  if (live) return `${say.jobs.hold(live.hold)} ${words.safeToQuit}`;
  return [`${say.jobs.totals(snapshot)}${say.window.fullStop}`, ...notes.map(describeProblem)].join(' ');
}

export function ProgressCards({ snapshot }: { snapshot: JobSnapshot }): ReactNode {
  const words = say.window.job;
  const { type, state, totals, tallies, expected, live, retries, activeSeconds } = snapshot;
  const [written, skipped, rejected] = say.jobs.outcomes[type].map(capitalised) as [string, string, string];
  const onlyReads = type === 'download' || type === 'verify';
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
            <Figure label={onlyReads ? words.receiving : words.sending} value={words.perSecond(live.bytesPerSecond)} />
            <Figure
              label={onlyReads ? words.readTime : words.latency}
              value={live.latencyMs === undefined ? undefined : words.milliseconds(live.latencyMs)}
            />
          </>
        ) : (
          <>
            {type !== 'verify' && <Figure label={written} value={number(totals.written)} />}
            {tallies.deleted > 0 && <Figure label={words.deleted} value={number(tallies.deleted)} />}
            <Figure label={skipped} value={number(totals.skipped)} />
          </>
        )}
        <Figure label={words.retries} value={number(retries)} />
        <Figure
          label={type === 'upload' ? words.setAside : rejected}
          value={number(totals.rejected)}
          isBad={totals.rejected > 0}
        />
      </div>
    </>
  );
}
