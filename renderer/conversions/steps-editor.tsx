import { ActionIcon, Group, Stack, TextInput } from '@mantine/core';
import { IconArrowUp } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import type { Step } from '../../common/conversions.ts';
import { say } from '../../common/messages/index.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { SmallButton } from '../parts/layout.tsx';
import { RemoveButton } from './remove-button.tsx';
import { BLANK_STEP, draftOf, STEP_TYPES, type StepDraft, stepOf } from './step-drafts.ts';

function Field({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}): ReactNode {
  return (
    <TextInput
      size="xs"
      flex={1}
      spellCheck={false}
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

function StepFields({
  draft,
  onChange,
}: {
  draft: StepDraft;
  onChange: (changes: Partial<StepDraft>) => void;
}): ReactNode {
  const words = say.conversions.steps;
  const { type, find, put, pairs } = draft;
  if (type === 'map')
    return (
      <>
        {pairs.map(([from, to], at) => (
          <Group key={at} gap={4} wrap="nowrap">
            <Field
              label={words.mapFrom}
              value={from}
              onChange={(text) => onChange({ pairs: pairs.with(at, [text, to]) })}
            />
            <Field
              label={words.mapTo}
              value={to}
              onChange={(text) => onChange({ pairs: pairs.with(at, [from, text]) })}
            />
            <RemoveButton label={words.removeValue} onClick={() => onChange({ pairs: pairs.toSpliced(at, 1) })} />
          </Group>
        ))}
        <Group gap={4} wrap="nowrap">
          <Field label={words.otherwise} value={put} onChange={(text) => onChange({ put: text })} />
          <SmallButton onClick={() => onChange({ pairs: [...pairs, ['', '']] })}>{words.addValue}</SmallButton>
        </Group>
      </>
    );
  if (type !== 'replace' && type !== 'replacePattern' && type !== 'extract') return null;
  return (
    <Group gap={4} wrap="nowrap">
      <Field
        label={type === 'replace' ? words.text : words.pattern}
        value={find}
        onChange={(text) => onChange({ find: text })}
      />
      {type !== 'extract' && <Field label={words.with} value={put} onChange={(text) => onChange({ put: text })} />}
    </Group>
  );
}

export function StepsEditor({
  steps = [],
  onChange,
}: {
  steps: readonly Step[] | undefined;
  onChange: (steps: Step[] | undefined) => void;
}): ReactNode {
  const words = say.conversions.steps;
  const [drafts, setDrafts] = useState(() => steps.map(draftOf));
  const change = (changed: StepDraft[]): void => {
    setDrafts(changed);
    const complete = changed.flatMap((draft) => stepOf(draft) ?? []);
    onChange(complete.length > 0 ? complete : undefined);
  };
  return (
    <Stack gap={8}>
      {drafts.map((draft, at) => {
        const edit = (changes: Partial<StepDraft>): void => change(drafts.with(at, { ...draft, ...changes }));
        return (
          <Stack key={at} gap={4} role="group" aria-label={words.step(at + 1)}>
            <Group gap={4} wrap="nowrap">
              <ChoiceSelect
                size="xs"
                flex={1}
                aria-label={words.does}
                choices={STEP_TYPES.map((type) => [type, words.types[type]] as const)}
                value={draft.type}
                onChange={(type) => edit({ type: type! })}
              />
              {at > 0 && (
                <ActionIcon
                  variant="default"
                  size="input-xs"
                  aria-label={words.earlier}
                  title={words.earlier}
                  onClick={() => change(drafts.with(at, drafts[at - 1]!).with(at - 1, draft))}
                >
                  <IconArrowUp size={14} />
                </ActionIcon>
              )}
              <RemoveButton label={words.remove} onClick={() => change(drafts.toSpliced(at, 1))} />
            </Group>
            <StepFields draft={draft} onChange={edit} />
          </Stack>
        );
      })}
      <div>
        <SmallButton onClick={() => change([...drafts, BLANK_STEP])}>{words.add}</SmallButton>
      </div>
    </Stack>
  );
}
