import { randomUUID } from 'node:crypto';
import { describe, inject } from 'vitest';
import { SANDBOX, type Target } from '../../common/target.ts';
import { openStore } from '../../main/datastore/open-store.ts';
import { EMULATOR_NAMES, type EmulatorName, emulatorNeed } from './emulators.ts';
import { plainEntity, proto, readWithGoogle } from './google.ts';
import { lacking } from './needs.ts';

export type StoreName = 'sandbox' | EmulatorName;

/** Somewhere empty to put entities, and a way to read them that shares no code with the product's codec. */
export function newPlace(store: StoreName = 'sandbox', { namespace = '', database = '' } = {}) {
  const address = store === 'sandbox' ? '' : inject('emulators')[store]!;
  const project = store === 'sandbox' ? 'sandbox' : `p-${randomUUID().slice(0, 8)}`;
  const target: Target =
    store === 'sandbox'
      ? { ...SANDBOX, namespace, database }
      : { type: 'emulator', project, address, namespace, database };
  const within = [...(namespace ? ['--namespace', namespace] : []), ...(database ? ['--database', database] : [])];
  const via = (relay: string) => ['--project', project, '--emulator', relay, ...within];
  const open = async () => {
    const opened = await openStore(target, process.env.LONGSHORE_HOME!);
    return Object.assign(opened, { [Symbol.dispose]: () => opened.close() });
  };
  const readRaw = async (kind = 'Item') => {
    if (store !== 'sandbox')
      return readWithGoogle(address, project, kind, { namespaceId: namespace, databaseId: database });
    using sandbox = await open();
    return (await sandbox.query({ kind, limit: 1e9 }, 0)).entities.map((entity) => proto.Entity.decode(entity));
  };
  const read = async (kind = 'Item') => (await readRaw(kind)).map(plainEntity);
  return {
    store,
    target,
    project,
    address,
    flags: store === 'sandbox' ? ['--sandbox', ...within] : via(address),
    via,
    open,
    read,
    readRaw,
  };
}

export type Place = ReturnType<typeof newPlace>;

export function describeOn(stores: readonly StoreName[], title: string, tests: (store: StoreName) => void) {
  for (const store of stores) {
    const skipped = store !== 'sandbox' && lacking(emulatorNeed(store), inject('emulators')[store]);
    describe.skipIf(skipped)(`${title}, on ${store}${skipped ? ` (${skipped})` : ''}`, () => tests(store));
  }
}

export const EMULATORS = EMULATOR_NAMES;
export const ALL_STORES = ['sandbox', ...EMULATOR_NAMES] as const;
