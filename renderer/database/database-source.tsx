import { Button, Group, Textarea } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import { beginUpload, changeDraft, useDraft } from '../upload/draft.ts';
import { DatabaseDialog } from './database-dialog.tsx';

export function UploadFromServer(): ReactNode {
  const [isOpen, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant="default" onClick={open}>
        {say.sql.connectTo}
      </Button>
      {isOpen && <DatabaseDialog onConnected={beginUpload} onClose={close} />}
    </>
  );
}

/** Another table or query has other columns, and perhaps a mapping of its own. */
export function chooseRows(rows: { table?: string | undefined; query?: string | undefined }): void {
  const reading = { ...useDraft.getState().reading, table: undefined, query: undefined, ...rows };
  changeDraft({ reading, edited: undefined, kind: undefined, isMappingFound: undefined });
}

/** A query runs only when the user says, and not at each key. */
export function QueryForm(): ReactNode {
  const words = say.sql;
  const applied = useDraft((draft) => draft.reading.query);
  const [typed, setTyped] = useState(applied ?? '');
  const query = typed.trim() || undefined;
  return (
    <Group className="card" gap={14} align="flex-end" wrap="nowrap">
      <Textarea
        flex={1}
        classNames={{ input: 'mono' }}
        label={words.query}
        placeholder="SELECT …"
        spellCheck={false}
        autosize
        maxRows={5}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button variant="default" disabled={!query || query === applied} onClick={() => chooseRows({ query })}>
        {words.runQuery}
      </Button>
      {applied && (
        <Button variant="default" onClick={() => chooseRows({})}>
          {words.backToTables}
        </Button>
      )}
    </Group>
  );
}
