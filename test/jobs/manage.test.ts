import fs from 'node:fs';
import { expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { expireUndoData } from '../../main/jobs/history.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { grpcError } from '../support/grpc-server.ts';
import { ALL_STORES, describeOn, newPlace } from '../support/places.ts';
import { onCommit, relayTo } from '../support/relay.ts';
import { integer, items, NULL, string } from '../support/values.ts';

const undo = (job: string) => longshore('undo', job, '--yes');
const mappingOf = (body: string, kind = 'Item') => [
  '--mapping',
  fileOf(`longshore: 1\nkind: ${kind}\n${body}`, 'm.yaml'),
];

describeOn(ALL_STORES, 'managing', (store) => {
  test('delete shows what it would take, needs a yes, and can be undone', async () => {
    const place = newPlace(store);
    await place.put(items(1200));
    const before = await place.read();
    const remove = ['delete', '--kind', 'Item', '--where', 'n <= 700', place.flags];
    const asked = await longshore(...remove);
    expect(asked.status).toBe(2);
    expect(asked.stderr).toMatch(/Deleting 700 entities[^]*Item\(1\) +1 +第1个/);

    const { json } = await longshore(...remove, '--yes');
    expect([json.written, await place.read()]).toEqual([700, before.slice(700)]);
    expect(await longshore('verify', json.job)).toMatchObject({ status: 0, json: { read: 700 } });
    expect(totalsOf(await undo(json.job))).toEqual({ read: 700, written: 700, skipped: 0, rejected: 0 });
    expect(await place.read()).toEqual(before);
    expect((await undo(json.job)).json.error.code).toBe('alreadyUndone');
  });

  test('undo removes what an upload made, restores what it replaced, and lists what has changed since', async () => {
    const place = newPlace(store);
    await place.put(items(3));
    const { json } = await longshore(
      'upload',
      fileOf('id,n\n1,10\n2,20\n4,40\n5,50\n6,60'),
      '--key',
      'id',
      '--if-exists',
      'replace',
      place.flags,
    );
    await place.put([
      { key: 'Item(2)', properties: { n: integer(21) } },
      { key: 'Item(5)', properties: { n: string('50') } },
    ]);
    await longshore('delete', '--kind', 'Item', '--where', 'n = 60', '--yes', place.flags);

    expect(await longshore('verify', json.job)).toMatchObject({
      status: 3,
      json: { read: 5, missing: 1, different: 2 },
    });
    const undone = await undo(json.job);
    expect(totalsOf(undone)).toEqual({ read: 5, written: 2, skipped: 1, rejected: 2 });
    expect(fs.readFileSync(undone.json.rejectsFile, 'utf8').match(/Item\(\d\)/g)).toEqual(['Item(2)', 'Item(5)']);
    expect(await place.read()).toEqual([
      { __key__: 'Item(1)', n: 1n, text: '第1个' },
      { __key__: 'Item(2)', n: 21n },
      { __key__: 'Item(3)', n: 3n, text: '第3个' },
      { __key__: 'Item(5)', n: '50' },
    ]);
  });

  test('copy rewrites the keys that pointed into the source, and no others', async () => {
    const [from, sandbox] = [newPlace(store), newPlace('sandbox', { namespace: 'copy' })];
    const keyIn = (namespace: string, kind: string) =>
      makeValue('key', { partition: { ...from.partition, namespace }, path: [{ kind, id: 7 }] });
    await from.put([
      {
        key: 'Shop("s")/Item(1)',
        properties: {
          next: makeValue('array', [keyIn('', 'Item')]),
          shop: keyIn('', 'Shop'),
          away: keyIn('far', 'Item'),
          bio: string('x', false),
        },
      },
    ]);
    const copy = ['copy', '--kind', 'Item', from.flags, '--to-sandbox', '--to-namespace', 'copy', '--to-kind', 'Thing'];
    const { json } = await longshore(...copy);
    expect(await sandbox.read('Thing')).toEqual([
      {
        __key__: 'Shop("s")/Thing(1)',
        next: [{ key: 'Thing(7)', namespaceId: 'copy' }],
        shop: { key: 'Shop(7)', namespaceId: 'copy' },
        away: { key: 'Item(7)', namespaceId: 'far' },
        bio: { unindexed: 'x' },
      },
    ]);
    expect((await longshore(...copy)).json.error.code).toBe('kindHasKeys');
    expect((await longshore(...copy, '--if-exists', 'replace')).json.skipped).toBe(1);
    await undo(json.job);
    expect(await sandbox.read('Thing')).toEqual([]);
  });

  test('copy through a mapping migrates a kind in place, and can be undone', async () => {
    const place = newPlace(store);
    await place.put([
      {
        key: 'Item(1)',
        properties: { size: string('12'), note: string(''), old: integer(1), kept: string('k', false) },
      },
      { key: 'Item(2)', properties: { size: NULL } },
      { key: 'Item(3)', properties: { size: string('big') } },
      { key: 'Item(4)', properties: { other: integer(4) } },
    ]);
    const before = await place.read();
    const result = await longshore(
      'copy',
      '--kind',
      'Item',
      place.flags,
      mappingOf(
        'skip: [old]\nproperties:\n  count: { from: size, type: integer }\n  note: { type: string, indexed: false }',
      ),
    );
    expect(totalsOf(result)).toEqual({ read: 4, written: 2, skipped: 1, rejected: 1 });
    expect(await place.read()).toEqual([
      { __key__: 'Item(1)', count: 12n, note: { unindexed: '' }, kept: { unindexed: 'k' } },
      { __key__: 'Item(2)', count: null },
      before[2],
      before[3],
    ]);
    await undo(result.json.job);
    expect(await place.read()).toEqual(before);
  });
});

describeOn(['sandbox'], 'refreshing a kind', () => {
  const loaded = async () => {
    const place = newPlace();
    await place.put(items(10));
    return place;
  };
  const refresh = (text: string, ...flags: string[]) =>
    longshore('upload', fileOf(text), '--key', 'id', '--if-exists', 'replace', '--sandbox', flags);
  const same = (count: number) => lines('id,n,text', count, (n) => `${n},${n},第${n}个`);

  test('a dry run counts the new, the changed and the unchanged, and names what a replace would drop', async () => {
    await loaded();
    expect((await refresh(`${same(8)}9,90,x\n11,11,y`, '--dry-run', '--delete-missing')).json).toMatchObject({
      new: 1,
      changed: 1,
      unchanged: 8,
      dropped: [],
      missing: { missing: 1, stored: 10 },
    });
    expect((await refresh('id,n\n1,1\n2,2', '--dry-run')).json.dropped).toEqual([{ property: 'text', entities: 2 }]);
  });

  test('--delete-missing removes what the file lacks, undoably', async () => {
    const place = await loaded();
    const before = await place.read();
    const { json } = await refresh(`${same(8)}11,11,new`, '--delete-missing');
    expect(json).toMatchObject({ read: 9, written: 1, skipped: 8, deleted: 2, pending: 0 });
    expect((await place.read()).map(({ n }) => Number(n))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 11]);
    await undo(json.job);
    expect(await place.read()).toEqual(before);
  });

  test('it spares rows that were just given IDs', async () => {
    const place = await loaded();
    await longshore(
      'upload',
      fileOf(`${lines('__key__,n', 10, (n) => `Item(${n}),${n}`)},11`),
      '--if-exists',
      'merge',
      '--delete-missing',
      '--sandbox',
    );
    expect(await place.read()).toHaveLength(11);
  });

  test('it deletes nothing after a rejected row, or over a fifth of the kind without --yes', async () => {
    const place = await loaded();
    expect(await refresh(`${same(8)}9,bad,x`, '--delete-missing', '--yes')).toMatchObject({
      status: 3,
      json: { deleted: 0, notes: [expect.stringContaining('No missing entity is deleted')] },
    });
    expect(await refresh(same(7), '--delete-missing')).toMatchObject({
      status: 2,
      json: { error: { code: 'deletesTooMany', missing: 3 } },
    });
    expect(await place.read()).toHaveLength(10);
    expect((await refresh(same(7), '--delete-missing', '--yes')).json.deleted).toBe(3);
  });

  test('undo is refused where nothing was saved, or after 30 days', async () => {
    await loaded();
    expect((await undo((await refresh('id,n\n1,5', '--no-undo')).json.job)).json.error.code).toBe('undoOff');
    const { job } = (await refresh('id,n\n2,5')).json;
    expireUndoData(Date.now() + 29 * 86_400_000);
    expect((await longshore('verify', job)).status).toBe(0);
    expireUndoData(Date.now() + 31 * 86_400_000);
    expect((await undo(job)).json.error.code).toBe('undoExpired');
  });

  test('a mapping that builds keys rejects a second entity with the same one', async () => {
    const place = await loaded();
    await place.put([{ key: 'Item(11)', properties: { n: integer(11), text: string('第1个') } }]);
    const result = await longshore(
      'copy',
      '--kind',
      'Item',
      '--sandbox',
      mappingOf('key: { from: text, type: name }', 'ByText'),
    );
    expect(totalsOf(result)).toEqual({ read: 11, written: 10, skipped: 0, rejected: 1 });
    expect((await place.read('ByText')).at(0)).toMatchObject({ __key__: 'ByText("第10个")', n: 10n });
  });

  test.each([
    [['copy', '--kind', 'Item'], 'The destination is the source'],
    [['delete', '--kind', 'Item', '--where', '', '--yes'], '--where'],
    [['delete', '--yes'], '--kind'],
    [['count', '--kind', 'Item', '--where', '名 = x'], '  名 = x\n       ^'],
  ])('%j is wrong usage', async (args, said) => {
    const { status, stderr } = await longshore(args, '--sandbox');
    expect([status, stderr]).toEqual([2, expect.stringContaining(said)]);
  });

  test('browse filters and sorts, and kinds are listed', async () => {
    await loaded();
    const { json } = await longshore(
      'browse',
      '--kind',
      'Item',
      '--where',
      'n < 9',
      '--order',
      '-n',
      '--limit',
      '2',
      '--sandbox',
    );
    expect(json.entities.map(({ properties }: { properties: { n: object } }) => properties.n)).toEqual([
      { integerValue: '8' },
      { integerValue: '7' },
    ]);
    expect((await longshore('kinds', '--sandbox')).json).toEqual({ kinds: ['Item'], namespaces: [''] });
  });
});

describeOn(['firestore'], 'an unfinished job', (store) => {
  test('can be undone, which ends it', async () => {
    const place = newPlace(store);
    let commits = 0;
    using relay = await relayTo(
      place.address,
      onCommit((_, forward) => (++commits === 3 ? Promise.reject(grpcError('PERMISSION_DENIED')) : forward())),
    );
    const { json } = await longshore(
      'upload',
      fileOf(lines('n', 3000, String)),
      '--rate',
      '1000',
      place.via(relay.address),
    );
    expect([json.state, json.written > 0]).toEqual(['paused', true]);
    expect((await longshore('undo', json.job, '--yes', '--rate', 'none')).json).toMatchObject({
      state: 'done',
      written: json.written,
    });
    expect(await place.read()).toEqual([]);
    expect((await longshore('resume', json.job)).json.error.code).toBe('jobEnded');
  });

  test('copies to another project', async () => {
    const [from, to] = [newPlace(store), newPlace(store)];
    await from.put(items(600));
    await longshore('copy', '--kind', 'Item', '--where', 'n > 100', from.flags, '--to-project', to.project);
    expect(await to.read()).toEqual((await from.read()).slice(100));
  });
});
