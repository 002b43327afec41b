import { Button, Checkbox, Group, Modal, NumberInput, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { type CounterRule, DEFAULT_SHARDS, type IndexRule, MAX_SHARDS } from '../../common/derived-rules.ts';
import type { Mapping } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';
import { changedCounter, namesOf, type Offered, withCounter, withCounters, withIndexes } from './suggestions.ts';

/** A mapping file may name what is not on offer. */
const including = (offered: readonly string[], ...chosen: (string | undefined)[]): string[] => [
  ...new Set([...offered, ...chosen.filter((name) => name !== undefined)]),
];

function IndexFields({
  rule,
  fields,
  onChange,
}: {
  rule: IndexRule;
  fields: readonly Offered[];
  onChange: (rule: IndexRule) => void;
}): ReactNode {
  const words = say.search.derived;
  if (rule.type === 'geohash')
    return (
      <ChoiceSelect
        maw={260}
        label={words.pointOf(rule.name)}
        choices={asChoices(including(namesOf(fields, 'point'), rule.of))}
        value={rule.of}
        onChange={(of) => onChange({ ...rule, of: of! })}
      />
    );
  const from = [rule.from].flat();
  return (
    <Checkbox.Group
      label={words.wordsFrom(rule.name)}
      value={from}
      onChange={(chosen) => chosen.length > 0 && onChange({ ...rule, from: chosen })}
    >
      <Group gap="sm" mt={4}>
        {including(namesOf(fields.filter(({ sort }) => sort !== 'point')), ...from).map((name) => (
          <Checkbox key={name} value={name} label={name} />
        ))}
      </Group>
    </Checkbox.Group>
  );
}

interface CounterProps {
  rule: CounterRule;
  fields: readonly Offered[];
  onChange: (changes: Partial<CounterRule>) => void;
  onRemove: () => void;
}

function CounterFields({ rule, fields, onChange, onRemove }: CounterProps): ReactNode {
  const words = say.search.derived;
  return (
    <Group align="flex-end" gap="sm" wrap="nowrap">
      <ChoiceSelect
        flex={2}
        label={words.sum}
        none={words.rows}
        choices={asChoices(including(namesOf(fields, 'number'), rule.sum))}
        value={rule.sum}
        onChange={(sum) => onChange({ sum })}
      />
      <ChoiceSelect
        flex={2}
        label={words.by}
        none={words.oneTotal}
        choices={asChoices(including(namesOf(fields), rule.by))}
        value={rule.by}
        onChange={(by) => onChange({ by })}
      />
      <TextInput
        flex={3}
        label={words.counterKind}
        value={rule.kind}
        onChange={({ target }) => target.value && onChange({ kind: target.value })}
      />
      <NumberInput
        w={70}
        label={words.shards}
        hideControls
        allowDecimal={false}
        min={1}
        max={MAX_SHARDS}
        clampBehavior="strict"
        defaultValue={rule.shards ?? DEFAULT_SHARDS}
        onChange={(shards) => onChange({ shards: Number(shards) || undefined })}
      />
      <Button variant="default" onClick={onRemove}>
        {words.remove}
      </Button>
    </Group>
  );
}

interface Props {
  opened: boolean;
  mapping: Mapping;
  fields: readonly Offered[];
  onChange: (mapping: Mapping) => void;
  onClose: () => void;
}

export function DerivedDialog({ opened, mapping, fields, onChange, onClose }: Props): ReactNode {
  const words = say.search.derived;
  const { indexes = [], counters = [] } = mapping;
  return (
    <Modal opened={opened} onClose={onClose} size="xl" title={<strong>{words.title}</strong>} withCloseButton={false}>
      <Stack>
        {indexes.map((rule, at) => (
          <IndexFields
            key={rule.name}
            rule={rule}
            fields={fields}
            onChange={(changed) => onChange(withIndexes(mapping, indexes.with(at, changed)))}
          />
        ))}
        {counters.map((rule, at) => (
          <CounterFields
            key={`${at} of ${counters.length}`}
            rule={rule}
            fields={fields}
            onChange={(changes) =>
              onChange(withCounters(mapping, counters.with(at, changedCounter(mapping, rule, changes))))
            }
            onRemove={() => onChange(withCounters(mapping, counters.toSpliced(at, 1)))}
          />
        ))}
        <Group justify="space-between">
          <Button variant="default" onClick={() => onChange(withCounter(mapping, fields))}>
            {words.addCounter}
          </Button>
          <Button onClick={onClose}>{words.done}</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
