import { Button, Group, Text } from '@mantine/core';
import { IconFileUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { fractionDone } from '../../common/job.ts';
import { percent } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { chosenOf } from '../connections/connections.ts';
import { call, useAnswer } from '../engine.ts';
import { Note, Screen, SmallButton } from '../parts/layout.tsx';
import { show, useShell } from '../shell/state.ts';
import { beginUpload } from './draft.ts';
import { WizardSteps } from './wizard-screen.tsx';

const OFFERED_JOBS = 3;

export async function chooseDataFile(): Promise<void> {
  const file = await call('chooseFile', { purpose: 'data' });
  if (file) beginUpload(file);
}

async function trySample(): Promise<void> {
  useShell.setState(chosenOf(undefined));
  beginUpload(await call('sampleFile', {}));
}

export function Welcome(): ReactNode {
  const words = say.wizard.file;
  const paused = useAnswer('jobs', {}).data?.filter(({ state }) => state === 'paused') ?? [];
  return (
    <Screen title={say.window.screens.upload} aside={<WizardSteps />}>
      <div className="card notes">
        {paused.slice(0, OFFERED_JOBS).map((job) => (
          <Note
            key={job.id}
            tag={say.jobs.states.paused}
            tone="warn"
            actions={
              <SmallButton onClick={() => show({ name: 'job', job: job.id, resume: true })}>
                {say.window.job.resume}
              </SmallButton>
            }
          >
            <strong>{say.jobs.title(job)}</strong>{' '}
            {say.window.jobs.unfinished(percent(fractionDone(job)), say.jobs.targetName(job.target))}
          </Note>
        ))}
      </div>
      <div className="card welcome drop fills">
        <IconFileUpload size={52} stroke={1.2} aria-hidden />
        <h2>{words.drop}</h2>
        <Text c="dimmed" maw={440}>
          {words.formats}
        </Text>
        <Group mt="xs">
          <Button onClick={() => void chooseDataFile()}>{words.choose}</Button>
          <Button variant="default" onClick={() => void trySample()}>
            {words.sample}
          </Button>
        </Group>
        <Text c="dimmed" size="sm" mt="md">
          {words.sampleNote}
        </Text>
      </div>
    </Screen>
  );
}
