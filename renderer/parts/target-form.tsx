import { Radio, SimpleGrid, Stack, TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import { SANDBOX, type Target, targetSchema } from '../../common/target.ts';
import { call } from '../engine.ts';
import { useSettings } from '../shell/settings.ts';
import { ChoiceCard, SmallButton } from './layout.tsx';

const BLANK: Record<Target['type'], Target> = {
  sandbox: SANDBOX,
  emulator: { ...SANDBOX, type: 'emulator', project: '', address: 'localhost:8081' },
  cloud: { ...SANDBOX, type: 'cloud', project: '' },
};

type Field = 'project' | 'address' | 'credentials' | 'endpoint' | 'proxy' | 'database' | 'namespace';

export function TargetForm({ value, onChange }: { value: Target; onChange: (target: Target) => void }): ReactNode {
  const words = say.window.target;
  const recent = useSettings().recentTargets;
  const [typed, setTyped] = useState<Partial<Record<Target['type'], Target>>>({});
  const issues = targetSchema.safeParse(value).error?.issues ?? [];
  const fields = value as Partial<Record<Field, string>>;

  const field = (name: Field, isOptional = false): TextInputProps => ({
    label: words[name],
    value: fields[name] ?? '',
    error: fields[name] ? issues.find(({ path }) => path[0] === name)?.message : undefined,
    onChange: ({ target }) =>
      onChange({ ...value, [name]: isOptional ? target.value || undefined : target.value.trim() }),
  });
  const chooseType = (type: string): void => {
    setTyped({ ...typed, [value.type]: value });
    onChange(
      typed[type as Target['type']] ?? recent.find((each) => each.type === type) ?? BLANK[type as Target['type']],
    );
  };
  const chooseKeyFile = async (): Promise<void> => {
    const credentials = await call('chooseFile', { purpose: 'credentials' });
    if (credentials && value.type === 'cloud') onChange({ ...value, credentials });
  };

  return (
    <Stack gap="sm">
      <Radio.Group value={value.type} onChange={chooseType} aria-label={words.title}>
        <div className="cards">
          {Object.values(BLANK).map(({ type }) => (
            <ChoiceCard key={type} value={type} title={say.jobs.targetTypes[type]}>
              {words[type]}
            </ChoiceCard>
          ))}
        </div>
      </Radio.Group>
      <SimpleGrid cols={3} spacing={14} verticalSpacing="xs">
        {value.type !== 'sandbox' && <TextInput {...field('project')} />}
        {value.type === 'emulator' && <TextInput {...field('address')} />}
        {value.type === 'cloud' && (
          <TextInput
            {...field('credentials', true)}
            placeholder={words.defaultCredentials}
            rightSectionWidth={84}
            rightSection={<SmallButton onClick={() => void chooseKeyFile()}>{say.window.choose}</SmallButton>}
          />
        )}
        {value.type !== 'sandbox' && <TextInput {...field('proxy', true)} placeholder={words.proxyByDefault} />}
        <TextInput {...field('database')} placeholder={words.byDefault} />
        <TextInput {...field('namespace')} placeholder={words.byDefault} />
        {value.type === 'cloud' && (
          <TextInput {...field('endpoint', true)} placeholder="datastore.googleapis.com:443" />
        )}
      </SimpleGrid>
    </Stack>
  );
}
