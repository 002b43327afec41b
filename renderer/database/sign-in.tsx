import { Button, Group, TextInput, type TextInputProps } from '@mantine/core';
import { type FormEvent, type ReactNode, useState } from 'react';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import { call, problemOf, useAction } from '../engine.ts';

export function PasswordField({
  onChange,
  ...rest
}: Omit<TextInputProps, 'onChange'> & { onChange: (password: string) => void }): ReactNode {
  return (
    <TextInput {...rest} type="password" label={say.sql.password} onChange={({ target }) => onChange(target.value)} />
  );
}

/** Asks for the password, if that is what the problem is. */
export function SignIn({ problem, onSignedIn }: { problem: Problem | undefined; onSignedIn: () => void }): ReactNode {
  const [password, setPassword] = useState('');
  const signingIn = useAction(async (url: string) => {
    await call('signInToDatabase', { url, password });
    onSignedIn();
  });
  if (problem?.code !== 'databasePassword') return null;
  const refusal = problemOf(signingIn.error);
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    signingIn.mutate(problem.database);
  };
  return (
    <Group component="form" gap="xs" align="flex-start" wrap="nowrap" flex="none" onSubmit={submit}>
      <PasswordField
        w={200}
        value={password}
        error={refusal && (refusal.code === 'databasePassword' ? say.sql.wrongPassword : describeProblem(refusal))}
        onChange={setPassword}
      />
      <Button type="submit" variant="default" mt={25} loading={signingIn.isPending}>
        {say.sql.signIn}
      </Button>
    </Group>
  );
}
