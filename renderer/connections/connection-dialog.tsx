import {
  Button,
  ColorSwatch,
  Group,
  Input,
  Modal,
  Radio,
  SimpleGrid,
  Stack,
  TextInput,
  type TextInputProps,
} from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import { type Connection, CONNECTION_COLOURS, connectionSchema } from '../../common/settings.ts';
import { SANDBOX, type Target, targetSchema } from '../../common/target.ts';
import { call } from '../engine.ts';
import { ChoiceCard, SmallButton } from '../parts/layout.tsx';
import { useSettings } from '../shell/settings.ts';
import { removeConnection, saveConnection } from './connections.ts';

const BLANK = {
  cloud: { name: '', colour: 'orange', target: { ...SANDBOX, type: 'cloud', project: '' } },
  emulator: {
    name: '',
    colour: 'blue',
    target: { ...SANDBOX, type: 'emulator', project: '', address: 'localhost:8081' },
  },
} satisfies Record<string, Connection>;

type Field = 'project' | 'address' | 'credentials' | 'endpoint' | 'proxy' | 'database' | 'namespace';

function TargetFields({ value, onChange }: { value: Target; onChange: (target: Target) => void }): ReactNode {
  const words = say.window.target;
  const issues = targetSchema.safeParse(value).error?.issues ?? [];
  const fields = value as Partial<Record<Field, string>>;
  const field = (name: Field, isOptional = false): TextInputProps => ({
    label: words[name],
    value: fields[name] ?? '',
    error: fields[name] && issues.some(({ path }) => path[0] === name) ? words.expected[name] : undefined,
    onChange: ({ target }) =>
      onChange({ ...value, [name]: isOptional ? target.value || undefined : target.value.trim() }),
  });
  const chooseKeyFile = async (): Promise<void> => {
    const credentials = await call('chooseFile', { purpose: 'credentials' });
    if (credentials && value.type === 'cloud') onChange({ ...value, credentials });
  };
  return (
    <>
      <TextInput {...field('project')} data-autofocus />
      {value.type === 'emulator' && <TextInput {...field('address')} />}
      {value.type === 'cloud' && (
        <TextInput
          {...field('credentials', true)}
          placeholder={words.defaultCredentials}
          rightSectionWidth={96}
          rightSection={<SmallButton onClick={() => void chooseKeyFile()}>{say.window.choose}</SmallButton>}
        />
      )}
      <TextInput {...field('database')} placeholder={words.byDefault} />
      <TextInput {...field('namespace')} placeholder={words.byDefault} />
      <TextInput {...field('proxy', true)} placeholder={words.proxyByDefault} />
      {value.type === 'cloud' && <TextInput {...field('endpoint', true)} placeholder="datastore.googleapis.com:443" />}
    </>
  );
}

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

/** Nothing is contacted while the user types. `editing` is undefined for a new connection. */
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
        <Group mt="xs">
          {editing && (
            <Button variant="default" onClick={remove}>
              {words.remove}
            </Button>
          )}
          <Button className="push" type="submit" disabled={!valid || isTaken}>
            {words.save}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
