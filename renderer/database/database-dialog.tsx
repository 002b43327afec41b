import { Button, Group, Modal, Stack, TextInput } from '@mantine/core';
import { type FormEvent, type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import { call, problemOf, useAction } from '../engine.ts';
import { ProblemCard } from '../parts/layout.tsx';
import { PasswordField } from './sign-in.tsx';

interface Props {
  url?: string | undefined;
  /** Takes the URL without its password, which the engine has kept. */
  onConnected: (url: string) => void;
  onClose: () => void;
}

export function DatabaseDialog({ url: earlier = '', onConnected, onClose }: Props): ReactNode {
  const words = say.sql;
  const [url, setUrl] = useState(earlier);
  const [password, setPassword] = useState('');
  const connecting = useAction(async () => {
    onConnected(await call('signInToDatabase', { url, password }));
    onClose();
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    connecting.mutate();
  };
  return (
    <Modal
      opened
      onClose={onClose}
      size={620}
      title={<strong>{words.server}</strong>}
      closeButtonProps={{ 'aria-label': say.window.close }}
    >
      <Stack component="form" gap="sm" onSubmit={submit}>
        <TextInput
          data-autofocus
          label={words.url}
          description={words.urlNote}
          placeholder="postgres://user@localhost:5432/shop"
          spellCheck={false}
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
        <PasswordField description={words.passwordNote} value={password} onChange={setPassword} />
        <ProblemCard problem={problemOf(connecting.error)} />
        <Group justify="flex-end" mt="xs">
          <Button type="submit" disabled={url.trim() === ''} loading={connecting.isPending}>
            {words.connect}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
