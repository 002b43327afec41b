import { Anchor, Button, Group, Text } from '@mantine/core';
import { IconFileUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { fractionDone } from '../../common/job.ts';
import { fileName, percent } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { chosenOf } from '../connections/connections.ts';
import { UploadFromServer } from '../database/database-source.tsx';
import { call, useAnswer } from '../engine.ts';
import { Note, Screen, SmallButton } from '../parts/layout.tsx';
import { show, useShell } from '../shell/state.ts';
import { beginUpload, beginUploads } from './draft.ts';
import { WizardSteps } from './wizard-screen.tsx';

const OFFERED_JOBS = 3;
const RECENT_FILES = 4;

export const chooseDataFiles = async (): Promise<void> => beginUploads(await call('chooseDataFiles', {}));

async function trySample(): Promise<void> {
  useShell.setState(chosenOf(undefined));
  beginUpload(await call('sampleFile', {}));
}

export function Welcome(): ReactNode {
  const words = say.wizard.file;
  const jobs = useAnswer('jobs', {}).data ?? [];
  const paused = jobs.filter(({ state }) => state === 'paused');
  const recent = [
    ...new Set(jobs.flatMap(({ type, file, retryOf }) => (type === 'upload' && !retryOf ? [file!] : []))),
  ];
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
          <Button onClick={() => void chooseDataFiles()}>{words.choose}</Button>
          <UploadFromServer />
          <Button variant="default" onClick={() => void trySample()}>
            {words.sample}
          </Button>
        </Group>
        <Text c="dimmed" size="sm" mt="md">
          {words.sampleNote}
        </Text>
      </div>
      {recent.length > 0 && (
        <Group component="section" className="card" gap="lg" wrap="nowrap" aria-label={words.recent}>
          <Text c="dimmed" flex="none">
            {words.recent}
          </Text>
          {recent.slice(0, RECENT_FILES).map((file) => (
            <Anchor key={file} component="button" truncate fw={600} title={file} onClick={() => beginUpload(file)}>
              {fileName(file)}
            </Anchor>
          ))}
        </Group>
      )}
    </Screen>
  );
}
