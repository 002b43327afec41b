import { randomUUID } from 'node:crypto';
import { describe, inject } from 'vitest';
import { type KeyPath, parseKeyPath } from '../../common/key-path.ts';
import { partitionOf, SANDBOX, type Target } from '../../common/target.ts';
import { openStore } from '../../main/datastore/open-store.ts';
import type { Entity, Value } from '../../main/datastore/values.ts';
import { encode, writeEntity } from '../../main/datastore/wire/encode.ts';
import { packMutations, upsertOf } from '../../main/datastore/wire/mutations.ts';
import { EMULATOR_NAMES, type EmulatorName, emulatorNeed } from './emulators.ts';
import { plainEntity, proto, readWithGoogle } from './google.ts';
import { lacking } from './needs.ts';

export type StoreName = 'sandbox' | EmulatorName;

/** Somewhere empty to put entities, and a way to read them that shares no code with the product's codec. */
export function newPlace(store: StoreName = 'sandbox', { namespace = '', database = '', project: given = '' } = {}) {
  const address = store === 'sandbox' ? '' : inject('emulators')[store]!;
  const project = store === 'sandbox' ? 'sandbox' : given || `p-${randomUUID().slice(0, 8)}`;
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
  const put = async (
    entities: readonly { key: string | KeyPath; properties?: Entity['properties'] | Record<string, Value> }[],
  ) => {
    using opened = await open();
    const encoded = entities.map(({ key, properties = {} }) => {
      const path = typeof key === 'string' ? parseKeyPath(key)! : key;
      const map = properties instanceof Map ? properties : new Map(Object.entries(properties));
      return upsertOf(encode(writeEntity, { key: { partition: opened.partition, path }, properties: map }));
    });
    const batch = Math.max(
      1,
      Math.min(500, Math.floor(3e6 / Math.max(...encoded.map(({ entity }) => entity!.length)))),
    );
    for (let at = 0; at < encoded.length; at += batch)
      await opened.commit([packMutations(encoded.slice(at, at + batch)).bytes], Date.now() + 60_000);
  };
  return {
    put,
    partition: partitionOf(target),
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
