import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../common/problems.ts';
import type { Reading } from '../../common/reading.ts';
import { sortableKey } from '../../main/datastore/key-order.ts';
import { makeValue } from '../../main/datastore/values.ts';
import { openDump } from '../../main/formats/backup/dump.ts';
import { decodeEntityProto } from '../../main/formats/backup/entity-proto.ts';
import { openExport } from '../../main/formats/backup/export.ts';
import { valuesIn } from '../support/arbitraries.ts';
import { BACKUP_PROJECT, bytes, dumpOf, entityProto, exportOf, group, varint } from '../support/backups.ts';
import { longshore } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { corpus, lacksCorpus } from '../support/needs.ts';
import { describeOn, EMULATORS, newPlace, type Place } from '../support/places.ts';
import { items, string } from '../support/values.ts';

const HOME = { project: BACKUP_PROJECT, database: '', namespace: '' };

async function read(place: string, reading: Reading = {}) {
  const entities = [];
  try {
    const source = await (place.endsWith('.dump') ? openDump : openExport)(place, reading);
    for await (const { lines } of source.batches) entities.push(...lines.map((line) => JSON.parse(line)));
    return { entities, parts: source.parts, problem: source.doubt };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { entities, problem: error.problem };
  }
}

test('every value is decoded as it was encoded', async () => {
  await fc.assert(
    fc.property(valuesIn(HOME).entity, (entity) => {
      expect(decodeEntityProto(entityProto(entity), () => true)).toEqual(entity);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("App Engine's own types become what Datastore gives for them", async () => {
  const property = (name: string, ...fields: Uint8Array[]) => bytes(15, bytes(3, name), varint(4, 0), ...fields);
  const record = Buffer.concat([
    entityProto({ key: { partition: HOME, path: [{ kind: 'Item', id: 1 }] }, properties: new Map() }),
    property('user', bytes(5, group(8, bytes(9, 'a@example.com'), bytes(10, 'gmail.com'), varint(18, 0)))),
    property('packed', varint(1, 14), bytes(2, 'ZLIB'), bytes(5, bytes(3, 'x'))),
    property('latin1', bytes(5, bytes(3, Buffer.of(0xe9)))),
    property('text', varint(1, 15), bytes(5, bytes(3, 'x'))),
  ]);
  const excludeFromIndexes = true;
  const user = {
    email: { stringValue: 'a@example.com', excludeFromIndexes },
    auth_domain: { stringValue: 'gmail.com', excludeFromIndexes },
  };
  expect((await read(dumpOf([record]))).entities[0].properties).toEqual({
    user: { entityValue: { properties: user }, meaning: 20, excludeFromIndexes },
    packed: { blobValue: 'eA==', meaning: 22, excludeFromIndexes },
    latin1: { blobValue: '6Q==', excludeFromIndexes },
    text: { stringValue: 'x', meaning: 15, excludeFromIndexes },
  });
});

describe.each([
  ['an export', exportOf],
  ['a dump', dumpOf],
])('%s', (_, backupOf) => {
  const MIXED = [{ key: 'A(1)' }, { key: 'A(2)', namespace: 'n' }, { key: 'A(1)/B(3)' }, { key: 'C(4)' }];
  const idsIn = async (reading: Reading) => {
    const { entities, problem } = await read(backupOf(MIXED), reading);
    return problem?.code ?? entities.map(({ key }) => key.path.at(-1).id).join();
  };

  test('is read by kind and namespace, and never merges namespaces', async () => {
    expect(await idsIn({})).toBe('namespaceDoubt');
    expect((await read(backupOf(MIXED))).parts).toContainEqual({
      option: 'fromNamespace',
      chosen: [],
      choices: ['', 'n'],
    });
    expect(await idsIn({ fromNamespace: '' })).toBe('1,3,4');
    expect(await idsIn({ fromNamespace: 'n' })).toBe('2');
    expect(await idsIn({ fromKinds: ['B', 'C'] })).toBe('3,4');
    expect(await idsIn({ fromKinds: ['B', 'D'] })).toBe('kindNotInBackup');
    expect(await idsIn({ fromNamespace: 'm' })).toBe('namespaceNotInBackup');
    expect((await read(backupOf(MIXED), { fromKinds: ['A'], fromNamespace: 'n' })).parts).toEqual([
      { option: 'fromKinds', chosen: ['A'], choices: ['A', 'B', 'C'] },
      { option: 'fromNamespace', chosen: ['n'], choices: ['', 'n'] },
    ]);
  });

  test('is restored with keys that follow it, and then becomes CSV', async () => {
    const keyIn = (partition: object) =>
      makeValue('key', { partition: { ...HOME, ...partition }, path: [{ kind: 'A', id: 1 }] });
    const properties = { near: keyIn({ namespace: 'n' }), shared: keyIn({}), far: keyIn({ project: 'other' }) };
    const backup = backupOf([...MIXED, { key: 'Item("东")', namespace: 'n', properties }]);
    const place = newPlace('sandbox', { namespace: path.basename(backup) });
    expect(await longshore('upload', backup, place.flags)).toMatchObject({ status: 2 });
    const restored = await longshore('upload', backup, '--from-kinds', 'Item', place.flags);
    expect(restored).toMatchObject({ status: 0, json: { read: 1, written: 1 } });
    const file = `${backup}.csv`;
    expect(await longshore('download', file, '--kind', 'Item', place.flags)).toMatchObject({ status: 0 });
    const pointer = (project: string) => `""partitionId"":{""projectId"":""${project}""}`;
    expect(fs.readFileSync(file, 'utf8')).toMatch(
      new RegExp(`far,near,shared\r\n.*东.*${pointer('other')}.*,A\\(1\\),.*${pointer('sandbox')}`),
    );
  });
});

describe('a faulty export', () => {
  const LONG = { key: 'Item("long")', properties: { text: string('长'.repeat(40_000), false) } };
  const spoiled = (spoil: (data: Buffer) => Uint8Array) => {
    const folder = exportOf([...items(3), LONG]);
    const file = path.join(folder, 'all_namespaces/kind_Item/output-0');
    fs.writeFileSync(file, spoil(fs.readFileSync(file)));
    return read(folder);
  };

  test.each<[string | undefined, number, (data: Buffer) => Uint8Array]>([
    [undefined, 4, (data) => Buffer.concat([data], 4 * 32_768)],
    ['backupCutOff', 3, (data) => data.subarray(0, -1)],
    ['backupCutOff', 3, (data) => data.subarray(0, 32_768)],
    ['exportIncomplete', 1, (data) => data.subarray(0, 7 + data.readUInt16LE(4))],
    ['backupDamaged', 3, (data) => data.fill(1, 40_000, 40_001)],
  ])('gives %s after %i entities', async (code, count, spoil) => {
    const { entities, problem } = await spoiled(spoil);
    expect([problem?.code, entities.length]).toEqual([code, count]);
  });

  test('gives nothing if a chosen kind lacks a file', async () => {
    const folder = exportOf([{ key: 'A(1)' }, { key: 'B(1)' }]);
    fs.rmSync(path.join(folder, 'all_namespaces/kind_B'), { recursive: true });
    expect(await read(folder)).toMatchObject({ entities: [], problem: { code: 'exportFileMissing' } });
    expect(await read(folder, { fromKinds: ['A'] })).toMatchObject({ entities: [{}], problem: undefined });
  });

  test('cannot lead outside its folder', async () => {
    const outside = path.join(exportOf(items(1), 'outside'), 'all_namespaces/kind_Item/output-0');
    const folder = path.dirname(fileOf('', 'inside/a.export_metadata'));
    fs.symlinkSync(outside, path.join(folder, 'link'));
    for (const name of [outside, path.relative(folder, outside), 'link']) {
      fileOf(bytes(2, bytes(1, 'Item'), bytes(2, name)), 'inside/a.export_metadata');
      expect(await read(folder)).toMatchObject({ entities: [], problem: { code: 'exportLeadsOutside' } });
    }
  });

  test('is told from a folder with none, or with several', async () => {
    expect((await read(path.dirname(fileOf('', 'none/a.csv')))).problem?.code).toBe('notAnExport');
    exportOf(items(1), 'bucket/monday');
    expect((await read(scratch('bucket'))).entities).toHaveLength(1);
    exportOf(items(1), 'bucket/tuesday');
    expect((await read(scratch('bucket'))).problem?.code).toBe('severalExports');
  });
});

test('a faulty dump says so', async () => {
  expect((await read(fileOf('-- PostgreSQL database dump\n'.repeat(9), 'a.dump'))).problem?.code).toBe('notADump');
  expect(await read(dumpOf([...items(2), Buffer.from('no entity')]))).toMatchObject({
    entities: [{}, {}],
    problem: { code: 'dumpDamaged', read: 2 },
  });
  const cut = dumpOf(items(2000));
  fs.truncateSync(cut, fs.statSync(cut).size - 5000);
  expect((await read(cut)).problem?.code).toBe('dumpDamaged');
});

test.skipIf(lacksCorpus())("an export made by Google's service gives its 41 entities", async () => {
  const folder = path.join(corpus, 'datastore-export/nomulus');
  expect(await longshore('upload', folder, '--sandbox')).toMatchObject({ status: 0, json: { read: 41, written: 41 } });
  expect((await read(path.join(corpus, 'datastore-export/metadata-only'))).problem?.code).toBe('exportFileMissing');
});

async function exportedBy({ store, address, project }: Place) {
  const folder = scratch(project);
  fs.mkdirSync(folder, { recursive: true });
  const [route, body] =
    store === 'datastore'
      ? ['v1', { output_url_prefix: path.join(folder, 'all') }]
      : ['emulator/v1', { database: `projects/${project}/databases/`, export_directory: folder, export_name: 'all' }];
  const response = await fetch(`http://${address}/${route}/projects/${project}:export`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  expect([response.status, await response.text()]).toMatchObject([200, expect.any(String)]);
  return folder;
}

describeOn(EMULATORS, "the emulator's own export", (store) => {
  test('is restored to identical entities', async () => {
    const [from, to] = [newPlace(store), newPlace(store)];
    const samples = await fc.sample(valuesIn(from.partition).entity, { seed: 1, numRuns: 150 });
    const legacy = {
      text: makeValue('string', '长'.repeat(50_000), false, 15),
      packed: makeValue('blob', Buffer.of(1), false, 22),
      rating: makeValue('integer', 5, true, 13),
    };
    const entities = samples.map(({ key, properties }) => ({
      key: key.path.with(-1, { ...key.path.at(-1)!, kind: 'Item' }),
      properties,
    }));
    await from.put([...new Map(entities.map((entity) => [sortableKey(entity.key), entity])).values()]);
    await from.put([{ key: 'Item("legacy")', properties: legacy }]);

    expect(await longshore('upload', await exportedBy(from), to.flags)).toMatchObject({ status: 0 });
    const spelled = async (place: Place) =>
      JSON.stringify(
        await place.read(),
        (_, each) => (each === place.project ? 'home' : typeof each === 'bigint' ? `${each}n` : each),
        1,
      );
    expect(await spelled(to)).toEqual(await spelled(from));
  });
});
