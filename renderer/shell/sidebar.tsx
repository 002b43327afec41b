import { Modal, UnstyledButton } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconDownload, IconListDetails, IconTable, IconUpload } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { isUnfinished } from '../../common/job.ts';
import { say } from '../../common/messages/index.ts';
import { useAnswer } from '../engine.ts';
import { colourBar } from '../parts/layout.tsx';
import { Tag, TargetTag } from '../parts/tag.tsx';
import { CurrentConnection } from '../connections/connection-picker.tsx';
import { show, useShell } from './state.ts';

/** Jobs begun on the command line are found by looking now and then. */
const LOOK_FOR_JOBS_MS = 3000;
const ICONS = { upload: IconUpload, download: IconDownload, browse: IconTable, jobs: IconListDetails };

export function Sidebar(): ReactNode {
  const { screen, connection, target } = useShell();
  const unfinished =
    useAnswer('jobs', {}, { everyMs: LOOK_FOR_JOBS_MS }).data?.filter(({ state }) => isUnfinished(state)).length ?? 0;
  const [isChoosing, choosing] = useDisclosure();
  const current = { job: 'jobs', copy: 'browse', delete: 'browse' }[screen.name as string] ?? screen.name;
  return (
    <nav className="sidebar" aria-label={say.window.navigation}>
      <div className="brand">Longshore</div>
      {(Object.keys(ICONS) as (keyof typeof ICONS)[]).map((name) => {
        const Icon = ICONS[name];
        return (
          <UnstyledButton
            key={name}
            className="link"
            aria-current={name === current ? 'page' : undefined}
            onClick={() => show({ name })}
          >
            <Icon size={17} stroke={1.7} aria-hidden />
            {say.window.screens[name]}
            {name === 'jobs' && unfinished > 0 && (
              <span className="push">
                <Tag tone="good">{unfinished}</Tag>
              </span>
            )}
          </UnstyledButton>
        );
      })}
      <UnstyledButton className="target" style={colourBar(connection?.colour)} onClick={choosing.open}>
        <TargetTag target={target} />
        <strong>{connection?.name ?? say.window.target.sandboxName} ▾</strong>
        {say.jobs.place(target)}
      </UnstyledButton>
      <Modal
        opened={isChoosing}
        onClose={choosing.close}
        title={say.window.target.title}
        size="xl"
        closeButtonProps={{ 'aria-label': say.window.close }}
      >
        <CurrentConnection />
      </Modal>
    </nav>
  );
}
