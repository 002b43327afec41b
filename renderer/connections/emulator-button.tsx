import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Connection } from '../../common/settings.ts';
import { SANDBOX } from '../../common/target.ts';
import { call, forget, problemOf, STORED_DATA, useAction, useAnswer } from '../engine.ts';
import { currentSettings } from '../shell/settings.ts';
import { saveConnection } from './connections.ts';

const PROJECT = 'local';

/** Starts Google's emulator and makes a connection to it. Shown only where it is installed. */
export function EmulatorButton({ onStarted }: { onStarted: (connection: Connection) => void }): ReactNode {
  const words = say.connections;
  const { data } = useAnswer('emulator', {});
  const switching = useAction(async () => {
    if (data?.isRunning) await call('stopEmulator', {});
    else {
      const address = await call('startEmulator', {});
      const earlier = currentSettings().connections.find(({ name }) => name === words.emulatorName);
      const project = earlier?.target.type === 'emulator' ? earlier.target.project : PROJECT;
      const target = { ...SANDBOX, ...earlier?.target, type: 'emulator', project, address } as const;
      const connection: Connection = { name: words.emulatorName, colour: 'blue', ...earlier, target };
      saveConnection(connection, earlier);
      onStarted(connection);
    }
    forget('emulator', ...STORED_DATA);
  });
  const problem = problemOf(switching.error);
  if (!data?.isInstalled) return null;
  return (
    <>
      <Button
        variant="default"
        size="xs"
        fz="sm"
        flex="none"
        loading={switching.isPending}
        onClick={() => switching.mutate()}
      >
        {data.isRunning ? words.stopEmulator : words.startEmulator}
      </Button>
      <Text size="sm" c={problem ? 'var(--bad-ink)' : 'dimmed'} role={problem && 'alert'}>
        {problem ? describeProblem(problem) : words.emulatorNote}
      </Text>
    </>
  );
}
