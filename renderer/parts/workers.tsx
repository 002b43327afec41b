import { Checkbox, Group, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { redisSchema, withoutPassword, type WorkerFigures } from '../../common/fleet.ts';
import { number } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { Failure } from '../../common/problems.ts';
import { changeSettings, currentSettings, useSettings } from '../shell/settings.ts';

interface Choice {
  readonly isOn: boolean;
  /** Undefined until it is edited, when the one last used is meant. */
  readonly address: string | undefined;
  /** Goes to the engine with each job, and is kept nowhere else. */
  readonly password: string;
}

const useChoice = create<Choice>(() => ({ isOn: false, address: undefined, password: '' }));

/** A paused job goes on where it ran, unless the user says otherwise. A password is never offered to another Redis. */
export function chooseWorkersAt(address: string): void {
  const { address: typed = currentSettings().redis, password } = useChoice.getState();
  useChoice.setState({ isOn: true, address, password: typed?.trim() === address ? password : '' });
}

/** The URL for a job that starts now, or undefined if it is to run on this computer. */
export function chosenRedis(): string | undefined {
  const { isOn, address = currentSettings().redis ?? '', password } = useChoice.getState();
  if (!isOn) return undefined;
  if (!redisSchema.safeParse(address.trim()).success) throw new Failure({ code: 'badRedis' });
  const url = new URL(address);
  url.password = encodeURIComponent(password);
  changeSettings({ redis: withoutPassword(address) });
  return url.href;
}

/** A password that is pasted in with the address moves to its own field, out of sight. */
function editAddress(address: string): void {
  const password = redisSchema.safeParse(address.trim()).success && new URL(address).password;
  useChoice.setState(
    password ? { address: withoutPassword(address), password: decodeURIComponent(password) } : { address },
  );
}

export function WorkersChoice(): ReactNode {
  const words = say.fleet.window;
  const { redis = '' } = useSettings();
  const { isOn, address = redis, password } = useChoice();
  return (
    <Group gap="sm" mih={30} wrap="nowrap">
      <Checkbox
        flex="none"
        label={words.runOnWorkers}
        checked={isOn}
        onChange={() => useChoice.setState({ isOn: !isOn })}
      />
      {isOn && (
        <>
          <TextInput
            size="xs"
            flex={3}
            aria-label={words.address}
            placeholder="redis://HOST:6379"
            spellCheck={false}
            value={address}
            onChange={({ target }) => editAddress(target.value)}
          />
          <TextInput
            type="password"
            size="xs"
            flex={2}
            aria-label={words.password}
            placeholder={words.passwordNote}
            value={password}
            onChange={({ target }) => useChoice.setState({ password: target.value })}
          />
        </>
      )}
    </Group>
  );
}

/** What the choice adds to the same job's command. */
export function useWorkersFlag(): string {
  const { redis = '' } = useSettings();
  const { isOn, address = redis } = useChoice();
  return isOn && redisSchema.safeParse(address).success ? ` --redis ${withoutPassword(address)}` : '';
}

export function WorkersCard({ workers }: { workers: readonly WorkerFigures[] }): ReactNode {
  const words = say.fleet.window;
  return (
    <section className="card" aria-label={words.heading}>
      <h2 className="caption">{words.heading}</h2>
      <Group component="ul" m={0} p={0} gap="4px 28px">
        {workers.map(({ id, name, rate, refusal }) => (
          <Group component="li" key={id} gap="xs" title={refusal && say.fleet.refusal(refusal)}>
            <Text c="dimmed">{name}</Text>
            <Text fw={600} className={refusal ? 'bad' : ''}>
              {refusal ? words.refuses : words.rate(number(rate))}
            </Text>
          </Group>
        ))}
      </Group>
    </section>
  );
}
