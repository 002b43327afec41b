import { Button, Group, TextInput } from '@mantine/core';
import { IconMapPin, IconSearch } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import type { Readiness, Search } from '../../common/search.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';

const USUAL_RADIUS = '5km';

interface Props {
  readiness: Readiness;
  search: Search | undefined;
  onSearch: (search: Search | undefined) => void;
}

/** It offers only the searches that the kind has an index for. */
export function SearchBar({ readiness, search, onSearch }: Props): ReactNode {
  const labels = say.search;
  const [typed, setTyped] = useState({ words: '', near: '', within: USUAL_RADIUS, index: '', ...search });
  const field = (name: 'words' | 'near' | 'within'): object => ({
    label: labels[name],
    value: typed[name],
    onChange: ({ target }: { target: HTMLInputElement }) => setTyped({ ...typed, [name]: target.value }),
  });
  const [words, near] = [typed.words, typed.near].map((text) => text?.trim() || undefined);
  const indexes = near || readiness.words.length === 0 ? readiness.cells : readiness.words;
  const index = indexes.find((name) => name === typed.index) ?? indexes[0];
  const asked = (words ?? near) ? { words, near, within: near && typed.within, index } : undefined;
  const clear = (): void => {
    setTyped({ ...typed, words: '', near: '' });
    onSearch(undefined);
  };

  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(asked);
      }}
    >
      <Group align="flex-end" gap={14} mb="xs" wrap="nowrap">
        {readiness.words.length > 0 && (
          <TextInput
            flex={3}
            placeholder={labels.wordsExample}
            leftSection={<IconSearch size={15} aria-hidden />}
            {...field('words')}
          />
        )}
        {readiness.cells.length > 0 && (
          <>
            <TextInput
              flex={3}
              maw={240}
              placeholder={labels.nearExample}
              leftSection={<IconMapPin size={15} aria-hidden />}
              {...field('near')}
            />
            <TextInput w={84} {...field('within')} />
          </>
        )}
        {indexes.length > 1 && (
          <ChoiceSelect
            w={120}
            label={labels.index}
            choices={asChoices(indexes)}
            value={index}
            onChange={(chosen = '') => setTyped({ ...typed, index: chosen })}
          />
        )}
        <Button type="submit" flex="none" variant="default">
          {labels.submit}
        </Button>
        {search && (
          <Button flex="none" variant="default" onClick={clear}>
            {labels.clear}
          </Button>
        )}
      </Group>
    </form>
  );
}
