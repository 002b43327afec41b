import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { redisSchema, withoutPassword } from '../../common/fleet.ts';
import { packMutations } from '../../main/datastore/wire/mutations.ts';
import { pack, unpack } from '../../main/jobs/fleet/packing.ts';
import { connectRedis } from '../../main/jobs/fleet/redis.ts';
import { Gone, pickRows, Shelf } from '../../main/jobs/fleet/shelf.ts';
import { lacksRedis, startRedis } from '../support/fleet.ts';

test('any value crosses Redis unchanged', async () => {
  const bytes = fc.uint8Array().map((each) => Buffer.from(each));
  const values = [
    bytes,
    fc.uint32Array(),
    fc.bigInt(),
    fc.double(),
    fc.string({ unit: 'binary' }),
    fc.constantFrom(undefined, null, true, 'bytes', '\ud800'),
  ];
  await fc.assert(
    fc.property(fc.anything({ values, withMap: true, withSet: true }), (value) => {
      expect(unpack(pack(value))).toEqual(value);
    }),
  );
});

test.for([
  ['rediss://me:p%40ss@cache.example:6380/2', 'rediss://me@cache.example:6380/2'],
  ['redis://:p@ss@[::1]', 'redis://[::1]'],
  ['redis://me:123/secret@cache.example', undefined],
  ['redis://me:123#secret@cache.example', undefined],
  ['redis://cache.example?password=secret', undefined],
  ['redis://:100%@cache.example', undefined],
  ['cache.example:6379', undefined],
])('%s is shown as %s, or refused', ([url, shown]) => {
  expect(redisSchema.transform(withoutPassword).safeParse(url).data).toBe(shown);
});

test.skipIf(lacksRedis())('parked rows come back whole or by choice, and a closed shelf keeps nothing', async () => {
  using redis = await startRedis();
  const client = await connectRedis(redis.url, false);
  using _closing = { [Symbol.dispose]: () => client.disconnect() };
  const shelf = new Shelf(client, 'run');
  await shelf.open({ job: 'job', source: { project: 'p', database: '', namespace: '' }, compress: undefined });
  const unitOf = (rows: number) =>
    packMutations(
      Array.from({ length: rows }, (_, row) =>
        row % 7 === 3 ? undefined : { key: Buffer.from(`key ${row}`), entity: undefined },
      ),
    );

  const sizes = fc.oneof(fc.integer({ min: 1, max: 1100 }), fc.constantFrom(250, 251, 500));
  await fc.assert(
    fc.asyncProperty(sizes, fc.array(fc.nat(), { minLength: 1 }), async (size, picks) => {
      const unit = unitOf(size);
      const rows = Uint32Array.from(picks, (pick) => pick % size);
      const parked = await shelf.park(unit);
      expect(await shelf.fetch(parked)).toEqual(unit);
      expect(await shelf.fetchRows(parked, rows)).toEqual(pickRows(unit, rows));
      await shelf.discard(parked);
      expect(await client.hkeys('longshore:run:run')).toEqual(['terms']);
    }),
    { numRuns: 25 },
  );

  await shelf.close(false);
  await expect(shelf.park(unitOf(1))).rejects.toThrow(Gone);
  await shelf.reply({ order: 1, worker: 'late', answer: { output: undefined } });
  expect(await client.keys('*')).toEqual([]);
});
