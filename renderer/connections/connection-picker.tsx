import { Button, Group, Radio, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import type { Connection } from '../../common/settings.ts';
import { targetSchema } from '../../common/target.ts';
import { ChoiceCard } from '../parts/layout.tsx';
import { TargetTag } from '../parts/tag.tsx';
import { useSettings } from '../shell/settings.ts';
import { chooseConnection, useShell } from '../shell/state.ts';
import { ConnectionDialog } from './connection-dialog.tsx';
import { type Chosen, chosenOf } from './connections.ts';
import { EmulatorButton } from './emulator-button.tsx';

export function ConnectionPicker({
  value: { connection, target },
  onChange,
}: {
  value: Chosen;
  onChange: (chosen: Chosen) => void;
}): ReactNode {
  const words = say.window.target;
  const { connections } = useSettings();
  const [dialog, setDialog] = useState<{ editing: Connection | undefined }>();
  const issues = targetSchema.safeParse(target).error?.issues ?? [];
  const chosen = connections.findIndex(({ name }) => name === connection?.name);

  return (
    <Stack gap="sm">
      <Radio.Group
        value={connection && chosen < 0 ? null : String(chosen)}
        onChange={(place) => onChange(chosenOf(connections[Number(place)]))}
        aria-label={words.title}
      >
        <SimpleGrid cols={3} spacing={14} verticalSpacing="xs">
          <ChoiceCard value="-1" title={say.jobs.targetTypes.sandbox}>
            {words.sandbox}
          </ChoiceCard>
          {connections.map(({ name, colour, target: its }, place) => (
            <ChoiceCard key={name} value={String(place)} title={name} colour={colour}>
              <TargetTag target={its} /> {its.type !== 'sandbox' && its.project}
            </ChoiceCard>
          ))}
        </SimpleGrid>
      </Radio.Group>
      <Group align="flex-start" gap={14}>
        {(['database', 'namespace'] as const).map((field) => (
          <TextInput
            key={field}
            w={170}
            label={words[field]}
            placeholder={words.byDefault}
            value={target[field]}
            error={issues.some(({ path }) => path[0] === field) && words.expected[field]}
            onChange={(event) => onChange({ connection, target: { ...target, [field]: event.target.value.trim() } })}
          />
        ))}
        <Group className="push" gap="xs" mt={25}>
          {connection && (
            <Button variant="default" onClick={() => setDialog({ editing: connection })}>
              {words.editButton}
            </Button>
          )}
          <Button
            variant="default"
            leftSection={<IconPlus size={15} />}
            onClick={() => setDialog({ editing: undefined })}
          >
            {words.addButton}
          </Button>
        </Group>
      </Group>
      <Group gap="sm" wrap="nowrap" className="unless-empty">
        <EmulatorButton onStarted={(started) => onChange(chosenOf(started))} />
      </Group>
      {dialog && (
        <ConnectionDialog
          editing={dialog.editing}
          onClose={() => setDialog(undefined)}
          onChoose={(saved) => onChange(chosenOf(saved))}
        />
      )}
    </Stack>
  );
}

/** The connection that the whole window works with. */
export function CurrentConnection(): ReactNode {
  const { connection, target } = useShell();
  return <ConnectionPicker value={{ connection, target }} onChange={chooseConnection} />;
}
