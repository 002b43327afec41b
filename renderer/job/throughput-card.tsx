import { Button, Group, Popover, Stack, Text } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { isUnfinished, type JobSnapshot, type Sample } from '../../common/job.ts';
import { clock } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Pace } from '../../common/pace.ts';
import { call, noteSnapshot } from '../engine.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { PaceFields } from '../parts/pace-fields.tsx';
import { type Band, RateChart, type RatePoint } from '../parts/rate-chart.tsx';

const formatClock = (seconds: number, span: number): string => clock(seconds * 1000, span < 600);

function bandsOf(samples: readonly Sample[]): Band[] {
  const bands: Band[] = [];
  for (const [at, { time, trouble }] of samples.entries()) {
    if (!trouble) continue;
    const from = samples[at - 1]?.trouble === trouble ? bands.pop()!.from : (samples[at - 1]?.time ?? time) / 1000;
    bands.push({ from, to: time / 1000, label: say.window.job.troubles[trouble], isTrouble: trouble !== 'paused' });
  }
  return bands;
}

/** The limit is drawn on into the future, by a third of what is already on show. */
function pointsOf(samples: readonly Sample[], { live }: JobSnapshot): RatePoint[] {
  const points = samples.map(({ time, rate, limit }) => ({ x: time / 1000, rate, limit }));
  const now = points.at(-1)?.x;
  if (now === undefined || !live?.limits[0]) return points;
  const ahead = Math.min(live.secondsLeft ?? 0, Math.max(10, (now - points[0]!.x) / 3));
  const coming = live.limits.filter(({ second }) => second < ahead);
  const future = [...coming, { ...(coming.at(-1) ?? live.limits[0]), second: ahead }];
  return [...points, ...future.map(({ second, rate }) => ({ x: now + second + 0.001, rate: null, limit: rate }))];
}

function PaceControl({ snapshot: { id, pace } }: { snapshot: JobSnapshot }): ReactNode {
  const words = say.window.pace;
  const [edited, edit] = useState<Pace>();
  const change = (changed: Pace): void => {
    edit(undefined);
    void call('changePace', { job: id, pace: changed }).then(noteSnapshot);
  };
  return (
    <Group gap="xs">
      <Text c="dimmed" aria-hidden>
        {words.title}
      </Text>
      <ChoiceSelect
        size="xs"
        w={90}
        aria-label={words.title}
        choices={{ safe: words.safe, fast: words.fast }}
        value={pace.mode}
        onChange={(mode) => change({ ...pace, mode: mode! })}
      />
      <Popover width={260} position="bottom-end" opened={edited !== undefined} onDismiss={() => edit(undefined)}>
        <Popover.Target>
          <Button variant="default" size="xs" onClick={() => edit(edited ? undefined : pace)}>
            {words.caps}
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Stack gap="xs">
            <PaceFields pace={edited ?? pace} onChange={edit} />
            <Button onClick={() => change(edited ?? pace)}>{words.apply}</Button>
          </Stack>
        </Popover.Dropdown>
      </Popover>
    </Group>
  );
}

export function ThroughputCard({
  snapshot,
  samples,
}: {
  snapshot: JobSnapshot;
  samples: readonly Sample[];
}): ReactNode {
  const bands = useMemo(() => bandsOf(samples), [samples]);
  return (
    <Stack className="card fills" gap={0}>
      <Group justify="space-between">
        <h2 className="caption">{say.window.job.throughput}</h2>
        {isUnfinished(snapshot.state) && <PaceControl snapshot={snapshot} />}
      </Group>
      <RateChart
        label={say.window.job.throughput}
        points={pointsOf(samples, snapshot)}
        bands={bands}
        formatX={formatClock}
      />
    </Stack>
  );
}
