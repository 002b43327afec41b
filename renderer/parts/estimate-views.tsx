import { Anchor, Checkbox, Group, NumberInput, Popover, Radio, Skeleton, Stack, Text } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { type ReactNode, useMemo, useState } from 'react';
import { bytes, duration, number } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Estimate, Pace } from '../../common/pace.ts';
import { call } from '../engine.ts';
import { changeSettings, useSettings } from '../shell/settings.ts';
import { ChoiceCard, Figure, Note, SmallButton } from './layout.tsx';
import { hasCaps, PaceFields } from './pace-fields.tsx';
import { RateChart } from './rate-chart.tsx';
import { useWorkersFlag, WorkersChoice } from './workers.tsx';

const timeOf = (estimate: Estimate | undefined): string | undefined =>
  estimate && duration(estimate.seconds.low, estimate.seconds.high);
const formatElapsed = (seconds: number): string => (seconds === 0 ? '0' : duration(seconds));

function PricesEditor(): ReactNode {
  const words = say.window.estimate;
  const { prices } = useSettings();
  return (
    <Popover width={280} position="bottom-end">
      <Popover.Target>
        <Anchor component="button" size="sm" fw={600}>
          {words.prices}
        </Anchor>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Text size="sm" c="dimmed">
            {words.pricesNote}
          </Text>
          {(['read', 'write', 'delete'] as const).map((operation) => (
            <NumberInput
              key={operation}
              label={words.operations[operation]}
              hideControls
              allowNegative={false}
              defaultValue={prices[operation]}
              onChange={(price) => changeSettings({ prices: { ...prices, [operation]: Number(price) || 0 } })}
            />
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

export function EstimateCards({
  estimate,
  entitiesNote,
}: {
  estimate: Estimate | undefined;
  entitiesNote: string;
}): ReactNode {
  const words = say.window.estimate;
  const isOnWorkers = useWorkersFlag() !== '';
  if (!estimate) {
    return (
      <div className="cards" aria-busy>
        {[words.time, words.entities, words.sent, words.cost].map((label) => (
          <Figure key={label} label={label} value={<Skeleton h={30} my={3} w="70%" />}>
            &nbsp;
          </Figure>
        ))}
      </div>
    );
  }
  const { limitedBy, entities, sentBytes, dollars, billed } = estimate;
  const quota = dollars > 0 ? words.overQuota : words.withinQuota;
  return (
    <div className="cards">
      <Figure label={words.time} value={timeOf(estimate)}>
        {isOnWorkers ? say.fleet.window.withoutWorkers : say.jobs.limitedBy[limitedBy]}
      </Figure>
      <Figure label={words.entities} value={number(entities)}>
        {entitiesNote}
      </Figure>
      <Figure label={words.sent} value={bytes(sentBytes)}>
        {bytes(sentBytes) !== bytes(estimate.bytes) && sentBytes < estimate.bytes
          ? words.compressedFrom(estimate.bytes)
          : words.uncompressed}
      </Figure>
      <Figure label={words.cost} value={billed && dollars > 0 ? words.about(dollars) : words.free}>
        {billed ? quota : words.onCloud(dollars)} · <PricesEditor />
      </Figure>
    </div>
  );
}

interface PaceCardProps {
  pace: Pace;
  onChange: (pace: Pace) => void;
  estimates: Record<Pace['mode'] | 'chosen', Estimate | undefined>;
  withChart?: boolean;
  compress: { value: boolean; onChange: (value: boolean) => void } | undefined;
}

export function PaceCard({ pace, onChange, estimates, compress, withChart = true }: PaceCardProps): ReactNode {
  const words = say.window.pace;
  const [isCustom, setCustom] = useState(hasCaps(pace));
  const { chosen } = estimates;
  const points = useMemo(() => {
    const steps = chosen?.steps.map(({ second, rate }) => ({ x: second, rate, limit: null })) ?? [];
    return steps.length > 0 ? [...steps, { ...steps.at(-1)!, x: Math.max(1, chosen!.seconds.low) }] : [];
  }, [chosen]);
  const choose = (value: string): void => {
    setCustom(value === 'custom');
    if (value === 'safe' || value === 'fast') onChange({ mode: value });
  };

  return (
    <Stack className={withChart ? 'card fills' : 'card'} gap="sm" style={{ minHeight: 'min-content' }}>
      <Radio.Group label={words.title} value={isCustom ? 'custom' : pace.mode} onChange={choose}>
        <div className="cards">
          <ChoiceCard value="safe" title={words.safe} aside={timeOf(estimates.safe)}>
            {words.safeNote}
          </ChoiceCard>
          <ChoiceCard value="fast" title={words.fast} aside={timeOf(estimates.fast)}>
            {words.fastNote}
          </ChoiceCard>
          <ChoiceCard value="custom" title={words.custom}>
            {words.customNote}
          </ChoiceCard>
        </div>
      </Radio.Group>
      {isCustom && (
        <Group align="flex-end" gap="sm" className="pace-fields">
          <PaceFields pace={pace} onChange={onChange} />
          {compress && (
            <Checkbox
              py={8}
              label={words.compress}
              checked={compress.value}
              onChange={({ target }) => compress.onChange(target.checked)}
            />
          )}
        </Group>
      )}
      <WorkersChoice />
      {withChart && (
        <>
          <Text size="xs" c="dimmed" mb={-18}>
            {words.chart}
          </Text>
          <RateChart label={words.chart} points={points} stepped formatX={formatElapsed} />
        </>
      )}
    </Stack>
  );
}

export function CommandNote({ command: own }: { command: string | undefined }): ReactNode {
  const flag = useWorkersFlag();
  const command = own && own + flag;
  const [isCopied, setCopied] = useState(false);
  const { start } = useTimeout(() => setCopied(false), 1500);
  const copy = (): void => {
    void call('copyText', { text: command ?? '' });
    setCopied(true);
    start();
  };
  return (
    <Note actions={<SmallButton onClick={copy}>{isCopied ? say.window.copied : say.window.copy}</SmallButton>}>
      <Group wrap="nowrap" gap="sm">
        <Text c="dimmed" flex="none">
          {say.window.estimate.command}
        </Text>
        <Text className="mono" truncate title={command}>
          {command}
        </Text>
      </Group>
    </Note>
  );
}
