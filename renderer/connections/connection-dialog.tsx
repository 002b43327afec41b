import { Button, ColorSwatch, Group, Input, Modal, Radio, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { type FormEvent, type ReactNode, useEffect, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import { type Connection, CONNECTION_COLOURS, connectionSchema } from '../../common/settings.ts';
import { SANDBOX, type Target } from '../../common/target.ts';
import { call, forget, problemOf, useAction } from '../engine.ts';
import { ChoiceCard } from '../parts/layout.tsx';
import { useSettings } from '../shell/settings.ts';
import { TestResult } from './connection-test.tsx';
import { removeConnection, saveConnection } from './connections.ts';
import { TargetFields } from './target-fields.tsx';

const BLANK = {
  cloud: { name: '', colour: 'orange', target: { ...SANDBOX, type: 'cloud', project: '' } },
  emulator: {
    name: '',
    colour: 'blue',
    target: { ...SANDBOX, type: 'emulator', project: '', address: 'localhost:8081' },
  },
} satisfies Record<string, Connection>;

function ColourPicker({
  value,
  onChange,
}: {
  value: Connection['colour'];
  onChange: (colour: Connection['colour']) => void;
}): ReactNode {
  const words = say.window.target;
  return (
    <Input.Wrapper label={words.colour} labelElement="div">
      <Group gap={6} h={36}>
        {CONNECTION_COLOURS.map((colour) => (
          <ColorSwatch
            key={colour}
            component="button"
            type="button"
            size={24}
            c="white"
            color={`var(--mantine-color-${colour}-7)`}
            aria-label={words.colours[colour]}
            aria-pressed={colour === value}
            onClick={() => onChange(colour)}
          >
            {colour === value && <IconCheck size={14} stroke={3} />}
          </ColorSwatch>
        ))}
      </Group>
    </Input.Wrapper>
  );
}

/** Nothing is contacted until the user asks for a test. `editing` is undefined for a new connection. */
export function ConnectionDialog({
  editing,
  onChoose,
  onClose,
}: {
  editing: Connection | undefined;
  onChoose: (connection: Connection | undefined) => void;
  onClose: () => void;
}): ReactNode {
  const words = say.window.target;
  const { connections } = useSettings();
  const [draft, setDraft] = useState<Connection>(editing ?? BLANK.cloud);
  const project = draft.target.type === 'sandbox' ? '' : draft.target.project;
  const valid = connectionSchema.safeParse({ ...draft, name: draft.name || project }).data;
  const isTaken = connections.some(({ name }) => name === valid?.name && name !== editing?.name);
  const testing = useAction((target: Target) => call('testConnection', { target }));
  const isTested = JSON.stringify(testing.variables) === JSON.stringify(valid?.target);
  // The user may have signed in since the dialog was last open.
  useEffect(() => () => forget('findCredentials'), []);
  const chooseType = (type: string): void => {
    const blank = BLANK[type as keyof typeof BLANK];
    setDraft({ ...blank, name: draft.name, target: { ...blank.target, project } });
  };
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (!valid || isTaken) return;
    saveConnection(valid, editing);
    onChoose(valid);
    onClose();
  };
  const remove = (): void => {
    removeConnection(editing!);
    onChoose(undefined);
    onClose();
  };

  return (
    <Modal
      opened
      onClose={onClose}
      size={720}
      title={<strong>{editing ? words.edit : words.add}</strong>}
      closeButtonProps={{ 'aria-label': say.window.close }}
    >
      <Stack component="form" gap="sm" onSubmit={save}>
        <Radio.Group value={draft.target.type} onChange={chooseType} aria-label={words.type}>
          <div className="cards">
            {(['cloud', 'emulator'] as const).map((type) => (
              <ChoiceCard key={type} value={type} title={say.jobs.targetTypes[type]}>
                {words[type]}
              </ChoiceCard>
            ))}
          </div>
        </Radio.Group>
        <SimpleGrid cols={2} spacing={14} verticalSpacing="xs">
          <TargetFields value={draft.target} onChange={(target) => setDraft({ ...draft, target })} />
        </SimpleGrid>
        <SimpleGrid cols={2} spacing={14}>
          <TextInput
            label={words.name}
            placeholder={project}
            value={draft.name}
            error={isTaken && words.nameTaken}
            onChange={({ target }) => setDraft({ ...draft, name: target.value })}
          />
          <ColourPicker value={draft.colour} onChange={(colour) => setDraft({ ...draft, colour })} />
        </SimpleGrid>
        {isTested && <TestResult report={testing.data} problem={problemOf(testing.error)} />}
        <Group mt="xs">
          {editing && (
            <Button variant="default" onClick={remove}>
              {words.remove}
            </Button>
          )}
          <Button
            className="push"
            variant="default"
            disabled={!valid}
            loading={testing.isPending}
            onClick={() => testing.mutate(valid!.target)}
          >
            {say.connections.test}
          </Button>
          <Button type="submit" disabled={!valid || isTaken}>
            {words.save}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
