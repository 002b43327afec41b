import { Group, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { type Condition, TESTS } from '../../common/conversions.ts';
import { say } from '../../common/messages/index.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';
import { SmallButton } from '../parts/layout.tsx';
import { RemoveButton } from './remove-button.tsx';

/** One test of one column, as it is being typed. */
interface TestDraft extends Pick<Condition, 'from' | 'steps'> {
  readonly test: (typeof TESTS)[number] | 'empty' | 'notEmpty';
  readonly texts: string[];
}

const takesSeveral = (test: TestDraft['test']): test is 'is' | 'isNot' => test === 'is' || test === 'isNot';

function draftsOf({ from, steps, ...tests }: Condition): TestDraft[] {
  return TESTS.flatMap((test): TestDraft[] => {
    const given = tests[test];
    if (given === '') return [{ from, steps, test: test === 'is' ? 'empty' : 'notEmpty', texts: [] }];
    return given === undefined ? [] : [{ from, steps, test, texts: [given].flat() }];
  });
}

/** Undefined until it is complete. */
function conditionOf({ from, steps, test, texts }: TestDraft): Condition | undefined {
  if (test === 'empty' || test === 'notEmpty') return { from, steps, [test === 'empty' ? 'is' : 'isNot']: '' };
  return texts.join('') === ''
    ? undefined
    : { from, steps, [test]: takesSeveral(test) && texts.length > 1 ? texts : texts[0] };
}

interface Props {
  filter: readonly Condition[] | undefined;
  columns: readonly string[];
  onChange: (filter: Condition[] | undefined) => void;
}

export function FilterEditor({ filter = [], columns, onChange }: Props): ReactNode {
  const words = say.conversions.filter;
  const [drafts, setDrafts] = useState(() => filter.flatMap(draftsOf));
  const change = (changed: TestDraft[]): void => {
    setDrafts(changed);
    const complete = changed.flatMap((draft) => conditionOf(draft) ?? []);
    onChange(complete.length > 0 ? complete : undefined);
  };
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        {words.note}
      </Text>
      {drafts.map((draft, at) => {
        const { from, test, texts } = draft;
        const edit = (changes: Partial<TestDraft>): void => change(drafts.with(at, { ...draft, ...changes }));
        return (
          <Stack key={at} gap={4} role="group" aria-label={words.condition(at + 1)}>
            <Group gap={4} wrap="nowrap">
              <ChoiceSelect
                size="xs"
                flex={1}
                aria-label={say.wizard.options.from}
                choices={asChoices(columns)}
                value={from}
                onChange={(chosen) => edit({ from: chosen! })}
              />
              <ChoiceSelect
                size="xs"
                flex={1}
                aria-label={words.test}
                choices={words.tests}
                value={test}
                onChange={(chosen) => edit({ test: chosen! })}
              />
              <RemoveButton label={words.remove} onClick={() => change(drafts.toSpliced(at, 1))} />
            </Group>
            {takesSeveral(test) && (
              <TagsInput
                size="xs"
                aria-label={words.values}
                placeholder={words.valuesNote}
                splitChars={[]}
                isDuplicate={(text, chosen) => chosen.includes(text)}
                value={texts}
                onChange={(chosen) => edit({ texts: chosen })}
              />
            )}
            {!takesSeveral(test) && test !== 'empty' && test !== 'notEmpty' && (
              <TextInput
                size="xs"
                aria-label={words.value}
                placeholder={
                  test === 'matches' || test === 'doesNotMatch' ? say.conversions.steps.pattern : words.boundNote
                }
                value={texts[0] ?? ''}
                onChange={({ target }) => edit({ texts: [target.value] })}
              />
            )}
          </Stack>
        );
      })}
      <div>
        <SmallButton onClick={() => change([...drafts, { from: columns[0]!, test: 'is', texts: [] }])}>
          {words.add}
        </SmallButton>
      </div>
    </Stack>
  );
}
