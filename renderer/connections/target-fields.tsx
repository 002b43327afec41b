import { Text, TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { describeProblem, say } from '../../common/messages/index.ts';
import { type Target, targetSchema } from '../../common/target.ts';
import { call, problemOf, useAnswer } from '../engine.ts';
import { SmallButton } from '../parts/layout.tsx';

type Field = 'project' | 'address' | 'credentials' | 'impersonate' | 'endpoint' | 'proxy' | 'database' | 'namespace';

export function TargetFields({ value, onChange }: { value: Target; onChange: (target: Target) => void }): ReactNode {
  const words = say.window.target;
  const issues = targetSchema.safeParse(value).error?.issues ?? [];
  const fields = value as Partial<Record<Field, string>>;
  const field = (name: Field, isOptional = false): TextInputProps => ({
    label: name === 'impersonate' ? say.connections.impersonate : words[name],
    value: fields[name] ?? '',
    error:
      fields[name] && issues.some(({ path }) => path[0] === name)
        ? (words.expected[name] ?? say.connections.expectedAccount)
        : undefined,
    onChange: ({ target }) =>
      onChange({ ...value, [name]: isOptional ? target.value || undefined : target.value.trim() }),
  });
  const found = useAnswer(
    'findCredentials',
    value.type === 'cloud' && value.credentials !== 'metadata' ? { file: value.credentials } : undefined,
  );
  const unfound = problemOf(found.error);
  const offerProject = useEffectEvent((project: string | undefined) => {
    if (project && value.type === 'cloud' && value.project === '') onChange({ ...value, project });
  });
  useEffect(() => offerProject(found.data?.project), [found.data]);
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
      {value.type === 'cloud' && (
        <Text size="sm" c="dimmed" role="status" style={{ gridColumn: 'span 2', overflowWrap: 'anywhere' }}>
          {found.data?.account
            ? say.connections.foundAccount(found.data.account)
            : found.data && !value.credentials && say.connections.foundDefault}
          {unfound && describeProblem(unfound)}
        </Text>
      )}
      <TextInput {...field('database')} placeholder={words.byDefault} />
      <TextInput {...field('namespace')} placeholder={words.byDefault} />
      <TextInput {...field('proxy', true)} placeholder={words.proxyByDefault} />
      {value.type === 'cloud' && (
        <TextInput {...field('impersonate', true)} placeholder={say.connections.impersonateNone} />
      )}
      {value.type === 'cloud' && <TextInput {...field('endpoint', true)} placeholder="datastore.googleapis.com:443" />}
    </>
  );
}
