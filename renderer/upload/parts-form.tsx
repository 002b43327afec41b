import { Autocomplete, Group, MultiSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { INPUT_FORMATS } from '../../common/formats.ts';
import { say } from '../../common/messages/index.ts';
import type { Part } from '../../common/reading.ts';
import { chooseRows } from '../database/database-source.tsx';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { changeDraft, useDraft } from './draft.ts';

/** Rows that were chosen in one part mean nothing in another, and nor do its columns. */
function choosePart(option: Part['option'], chosen: string | string[] | undefined): void {
  if (option === 'table') return chooseRows({ table: chosen as string | undefined });
  const { headerRow: _, dataRow: __, totalsRow: ___, ...reading } = useDraft.getState().reading;
  const ofMember = option === 'member' && { records: undefined, sheet: undefined, table: undefined };
  changeDraft({ reading: { ...reading, ...ofMember, [option]: chosen } });
}

/** A path may be any, and is tried only once it is whole. */
function PathInput({ part: { option, chosen, choices } }: { part: Part }): ReactNode {
  const [typed, setTyped] = useState(chosen[0] ?? '');
  const apply = (path: string): void => {
    if (path !== (chosen[0] ?? '')) choosePart(option, path || undefined);
  };
  return (
    <Autocomplete
      flex={1}
      label={say.wizard.file.parts[option]}
      comboboxProps={{ withinPortal: false }}
      data={choices}
      filter={({ options }) => options}
      value={typed}
      onChange={setTyped}
      onOptionSubmit={apply}
      onBlur={() => apply(typed)}
      onKeyDown={({ key }) => key === 'Enter' && apply(typed)}
    />
  );
}

function PartInput({ part }: { part: Part }): ReactNode {
  const words = say.wizard.file;
  const { option, chosen, choices } = part;
  if (option === 'records') return <PathInput key={chosen[0]} part={part} />;
  if (option === 'fromKinds') {
    return (
      <MultiSelect
        flex={2}
        searchable
        label={words.parts[option]}
        comboboxProps={{ withinPortal: false }}
        data={choices}
        value={[...chosen]}
        onChange={(kinds) => choosePart(option, kinds.length > 0 ? kinds : undefined)}
      />
    );
  }
  // By place, since the default namespace has no name.
  const at = chosen.length === 1 ? choices.indexOf(chosen[0]!) : -1;
  return (
    <ChoiceSelect
      flex={1}
      label={words.parts[option]}
      none={at < 0 ? words.choosePart : undefined}
      choices={choices.map((name, place) => [String(place), name || words.defaultNamespace] as const)}
      value={at < 0 ? undefined : String(at)}
      onChange={(place) => choosePart(option, choices[Number(place)])}
    />
  );
}

/** What to read of an input that holds several things. */
export function PartsForm({ parts }: { parts: readonly Part[] }): ReactNode {
  if (parts.length === 0) return undefined;
  return (
    <Group className="card" gap={14} align="flex-end" wrap="nowrap">
      {parts.map((part) => (
        <PartInput key={part.option} part={part} />
      ))}
    </Group>
  );
}

/** For a file whose name does not say. */
export function FormatSelect(): ReactNode {
  const format = useDraft((draft) => draft.reading.format);
  return (
    <ChoiceSelect
      size="xs"
      aria-label={say.wizard.file.format}
      none={say.wizard.file.readAs}
      choices={INPUT_FORMATS.map((each) => [each, say.data.formats[each]] as const)}
      value={format}
      onChange={(chosen) => changeDraft({ reading: { format: chosen } })}
    />
  );
}
