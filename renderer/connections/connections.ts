import type { Connection } from '../../common/settings.ts';
import { databaseIdentity, SANDBOX, type Target } from '../../common/target.ts';
import { changeSettings, currentSettings } from '../shell/settings.ts';

/** A connection, or undefined for the sandbox, with its database and namespace as they have been typed so far. */
export interface Chosen {
  readonly connection: Connection | undefined;
  readonly target: Target;
}

export const chosenOf = (connection: Connection | undefined): Chosen => ({
  connection,
  target: connection?.target ?? SANDBOX,
});

/** The saved connection that reaches a job's target, or else one made up for it. */
export function chosenFor(target: Target): Chosen {
  if (target.type === 'sandbox') return { connection: undefined, target };
  const saved = currentSettings().connections.find(
    (each) => databaseIdentity({ ...each.target, database: target.database }) === databaseIdentity(target),
  );
  return { connection: saved ?? { name: target.project, colour: 'gray', target }, target };
}

export function saveConnection(connection: Connection, replaced: Connection | undefined): void {
  const { connections } = currentSettings();
  const place = connections.findIndex(({ name }) => name === replaced?.name);
  changeSettings({ connections: place < 0 ? [...connections, connection] : connections.with(place, connection) });
}

export function removeConnection(removed: Connection): void {
  changeSettings({ connections: currentSettings().connections.filter(({ name }) => name !== removed.name) });
}
