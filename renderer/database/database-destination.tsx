import { Anchor, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { changeDownload, useDownload } from '../selection/download-draft.ts';
import { DatabaseDialog } from './database-dialog.tsx';

export function DatabaseDestination(): ReactNode {
  const words = say.sql;
  const { kinds, writing, server } = useDownload();
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <ChoiceSelect
        label={words.where}
        choices={{ file: words.sqliteFile, server: words.server }}
        value={server ? 'server' : 'file'}
        onChange={(chosen) => (chosen === 'server' ? open() : changeDownload({ server: undefined }))}
      />
      {kinds.length === 1 && (
        <TextInput
          w={140}
          label={words.table}
          placeholder={kinds[0]}
          value={writing.table ?? ''}
          onChange={({ target }) => changeDownload({ writing: { table: target.value || undefined } })}
        />
      )}
      {server && (
        <Anchor
          component="button"
          flex={1}
          mb={8}
          ta="left"
          truncate
          fw={600}
          title={words.changeServer}
          onClick={open}
        >
          {server}
        </Anchor>
      )}
      {isOpen && <DatabaseDialog url={server} onConnected={(url) => changeDownload({ server: url })} onClose={close} />}
    </>
  );
}
