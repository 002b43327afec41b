import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Failure } from '../../common/problems.ts';
import { type Connection, type Settings, settingsSchema } from '../../common/settings.ts';
import { withoutSecrets } from '../datastore/grpc/proxy.ts';
import { homeFolder } from './home.ts';

const VERSION = 1;

const settingsFile = (): string => path.join(homeFolder(), 'settings.json');

export function readSettings(): Settings {
  const file = settingsFile();
  if (!existsSync(file)) return settingsSchema.parse({});
  let stored: { version?: number };
  try {
    stored = JSON.parse(readFileSync(file, 'utf8')) as typeof stored;
    if ((stored.version ?? VERSION) <= VERSION) return settingsSchema.parse(stored);
  } catch {
    throw new Failure({ code: 'badSettings', file });
  }
  throw new Failure({ code: 'newerFormat', file });
}

export function changeSettings(changes: Partial<Settings>): Settings {
  const changed = { ...readSettings(), ...changes };
  const settings = {
    ...changed,
    connections: changed.connections.map((each) => ({ ...each, target: withoutSecrets(each.target) })),
  };
  const draft = `${settingsFile()}.${process.pid}`;
  mkdirSync(homeFolder(), { recursive: true, mode: 0o700 });
  writeFileSync(draft, JSON.stringify({ version: VERSION, ...settings }, null, 2), { flush: true });
  renameSync(draft, settingsFile());
  return settings;
}

export function connectionNamed(name: string): Connection {
  const connection = readSettings().connections.find((each) => each.name === name);
  if (!connection) throw new Failure({ code: 'noSuchConnection', name });
  return connection;
}
