import fs from 'node:fs';
import { expect, test } from 'vitest';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf } from '../support/files.ts';
import { grpcError } from '../support/grpc-server.ts';
import { describeOn, EMULATORS, newPlace } from '../support/places.ts';
import { onCommit, relayTo } from '../support/relay.ts';
import { mappingFlag } from './support.ts';

const HOOK = `export const record = (entity, { tags }) => [
  entity,
  ...tags.split(' ').map((tag) => ({ key: [{ kind: 'Tag', id: tag }], properties: { of: entity.key[0].id } })),
];`;
const upload = (rows: string) => [
  'upload',
  fileOf(`id,tags\n${rows}`),
  mappingFlag('key: { from: id, type: id }\nproperties: { tags: { type: string } }\ncounters: [{ kind: Rows }]'),
  '--hooks',
  fileOf(HOOK, 'hooks.mjs'),
];
const keysOf = (entities: Record<string, unknown>[]) => entities.map(({ __key__ }) => __key__).join();

test('a record has all of its keys or none, and overwrites no other kind unasked', async () => {
  const place = newPlace();
  await place.put([{ key: 'Tag("old")' }]);
  const result = await longshore(...upload('1,a b\n2,c a\n3,c\n4,d old\n5,e e'), place.flags);
  expect(totalsOf(result)).toEqual({ read: 5, written: 2, skipped: 0, rejected: 3 });
  expect([keysOf(await place.read()), keysOf(await place.read('Tag'))]).toEqual([
    'Item(1),Item(3)',
    'Tag("a"),Tag("b"),Tag("c"),Tag("old")',
  ]);
  expect((await longshore('counter', '--kind', 'Rows', place.flags)).json.total).toBe(2);
  expect(totalsOf(await longshore('verify', result.json.job))).toMatchObject({ read: 5, rejected: 0 });
  await longshore('undo', result.json.job, '--yes');
  expect([await place.read(), await place.read('Tag')]).toEqual([[], [{ __key__: 'Tag("old")' }]]);
});

describeOn([EMULATORS[0]], 'a record of which the store refuses several writes', (store) => {
  test('is rejected once, by its own line', async () => {
    const place = newPlace(store);
    using relay = await relayTo(
      place.address,
      onCommit((request, forward) =>
        request.includes('veto') ? Promise.reject(grpcError('INVALID_ARGUMENT')) : forward(),
      ),
    );
    const result = await longshore(...upload('1,a b c\n2,veto1 veto2\n3,d'), place.via(relay.address));
    expect(totalsOf(result)).toEqual({ read: 3, written: 2, skipped: 0, rejected: 1 });
    expect(fs.readFileSync(result.json.rejectsFile, 'utf8').trim().split('\n').slice(1)).toEqual([
      expect.stringMatching(/^3,.*,2,veto1 veto2$/),
    ]);
  });
});
