import type { Connection } from '../../common/settings.ts';
import { SANDBOX } from '../../common/target.ts';
import { changeSettings, currentSettings } from '../shell/settings.ts';
import { useShell } from '../shell/state.ts';

/** Undefined stands for the sandbox. */
export function chooseConnection(connection: Connection | undefined): void {
  useShell.setState({ connection, target: connection?.target ?? SANDBOX });
}

export function saveConnection(connection: Connection, replaced: Connection | undefined): void {
  const { connections } = currentSettings();
  const place = connections.findIndex(({ name }) => name === replaced?.name);
  changeSettings({ connections: place < 0 ? [...connections, connection] : connections.with(place, connection) });
  chooseConnection(connection);
}

export function removeConnection(removed: Connection): void {
  changeSettings({ connections: currentSettings().connections.filter(({ name }) => name !== removed.name) });
  chooseConnection(undefined);
}
