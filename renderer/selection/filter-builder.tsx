import { Anchor, Autocomplete, Button, CloseButton, Group, Stack, Text, TextInput } from '@mantine/core';
import type { FormEvent, ReactNode } from 'react';
import { KEY_COLUMN } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import type { ShownEntity } from '../../common/shown.ts';
import { type BuiltCondition, CONDITION_OPERATORS, conditionText, LITERAL_TYPES } from '../../common/where-text.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';
import { type FilterDraft, filterText, isApplied } from './filter.ts';

const EXAMPLES = {
  string: '',
  integer: '42',
  double: '1.5',
  boolean: 'true',
  timestamp: '2024-05-06T07:08:09Z',
  key: 'Shelf("s1")/Area(42)',
};

interface RowProps {
  condition: BuiltCondition;
  types: ReadonlyMap<string, string>;
  onChange: (condition: BuiltCondition) => void;
}

function ConditionFields({ condition, types, onChange }: RowProps): ReactNode {
  const words = say.data.filter;
  const { property, operator, type, text } = condition;
  const operators = CONDITION_OPERATORS.filter(
    (each) => each !== (property === KEY_COLUMN ? 'IS NULL' : 'HAS ANCESTOR'),
  );
  const chooseProperty = (chosen: string): void =>
    onChange({
      ...condition,
      property: chosen,
      type: LITERAL_TYPES.find((each) => each === types.get(chosen)) ?? type,
    });
  return (
    <>
      <Autocomplete
        size="xs"
        w={190}
        aria-label={words.property}
        placeholder={words.property}
        data={[...types.keys()]}
        limit={50}
        value={property}
        onChange={chooseProperty}
      />
      <ChoiceSelect
        size="xs"
        w={140}
        aria-label={words.operator}
        choices={asChoices(operators)}
        value={operator}
        onChange={(chosen) => onChange({ ...condition, operator: chosen as typeof operator })}
      />
      {operator !== 'IS NULL' && (
        <>
          <ChoiceSelect
            size="xs"
            w={110}
            aria-label={words.type}
            choices={LITERAL_TYPES.map((each) => [each, say.window.types[each]] as const)}
            value={type}
            onChange={(chosen) => onChange({ ...condition, type: chosen! })}
          />
          <TextInput
            size="xs"
            flex={1}
            aria-label={words.value}
            placeholder={operator.endsWith('IN') ? words.commas : EXAMPLES[type]}
            value={text}
            error={text !== '' && property !== '' && !conditionText(condition)}
            onChange={({ target }) => onChange({ ...condition, text: target.value })}
          />
        </>
      )}
    </>
  );
}

/** `sample` suggests the properties and their types. */
export function FilterBuilder({
  filter,
  sample,
  onChange,
}: {
  filter: FilterDraft;
  sample: readonly ShownEntity[];
  onChange: (filter: FilterDraft) => void;
}): ReactNode {
  const words = say.data.filter;
  const { conditions, join, text } = filter;
  const typed = sample.flatMap(({ properties }) =>
    properties.filter(({ type, indexed }) => indexed && type !== 'null'),
  );
  const types = new Map<string, string>([[KEY_COLUMN, 'key'], ...typed.map(({ name, type }) => [name, type] as const)]);
  const applying = (changed: FilterDraft): FilterDraft => ({
    ...changed,
    applied: filterText(changed) ?? changed.applied,
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onChange(applying(filter));
  };
  const link = (label: string, changed: FilterDraft): ReactNode => (
    <Anchor component="button" type="button" size="sm" fw={600} onClick={() => onChange(changed)}>
      {label}
    </Anchor>
  );

  return (
    <Stack component="form" gap={8} aria-label={words.title} onSubmit={submit}>
      {text !== undefined && (
        <TextInput
          aria-label={words.text}
          placeholder={words.example}
          classNames={{ input: 'mono' }}
          value={text}
          onChange={({ target }) => onChange({ ...filter, text: target.value })}
        />
      )}
      {text === undefined &&
        conditions.map((condition, at) => (
          <Group key={at} gap={6} wrap="nowrap">
            {at === 1 ? (
              <ChoiceSelect
                size="xs"
                w={70}
                aria-label={words.join}
                choices={words.joins}
                value={join}
                onChange={(chosen) => onChange({ ...filter, join: chosen! })}
              />
            ) : (
              <Text w={70} c="dimmed" size="sm" flex="none">
                {at === 0 ? words.title : words.joins[join]}
              </Text>
            )}
            <ConditionFields
              condition={condition}
              types={types}
              onChange={(changed) => onChange({ ...filter, conditions: conditions.with(at, changed) })}
            />
            <CloseButton
              className="push"
              aria-label={words.remove}
              onClick={() => onChange(applying({ ...filter, conditions: conditions.toSpliced(at, 1) }))}
            />
          </Group>
        ))}
      <Group gap="md" mih={30}>
        {text === undefined &&
          link(words.add, {
            ...filter,
            conditions: [...conditions, { property: '', operator: '=', type: 'string', text: '' }],
          })}
        {text === undefined
          ? link(words.asText, { ...filter, text: filterText(filter) ?? filter.applied })
          : link(words.build, applying({ ...filter, text: undefined }))}
        {!isApplied(filter) && (
          <Button className="push" size="xs" type="submit" disabled={filterText(filter) === undefined}>
            {words.apply}
          </Button>
        )}
      </Group>
    </Stack>
  );
}
