import fs from 'node:fs';
import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { longshore, start, totalsOf } from '../support/command.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { lacksRedis, startRedis, startWorker } from '../support/fleet.ts';
import { describeOn, newPlace } from '../support/places.ts';
import { mutationsIn, onCommit, relayTo } from '../support/relay.ts';

const mapping = (name: string, rules: string) => [
  '--mapping',
  fileOf(`longshore: 1\nkind: Item\n${rules}`, `${name}.yaml`),
];
const BY_ID =
  'key: { from: id, type: id }\nothers: skip\nproperties:\n  n: { type: integer }\n  text: { type: string }';

describeOn(['datastore'], 'jobs on workers', (store) => {
  test.skipIf(lacksRedis())(
    'end as they do on one computer, and the starter sends no entity',
    { timeout: 180_000 },
    async () => {
      const [alone, shared] = [newPlace(store), newPlace(store)];
      using redis = await startRedis();
      const starterCalls = new Set<string>();
      using starterLine = await relayTo(shared.address, (method, _, forward) => (starterCalls.add(method), forward()));
      using _one = await startWorker(redis.url, shared.flags);
      using _other = await startWorker(redis.url, shared.flags);

      async function both(args: (side: string) => (string | string[])[], kind = 'Item') {
        const [expected, result] = await Promise.all([
          longshore(...args('alone'), alone.flags),
          longshore(...args('shared'), shared.via(starterLine.address), '--redis', redis.url),
        ]);
        expect(result.json, result.stderr).toMatchObject({
          state: 'done',
          ...totalsOf(expected),
          deleted: expected.json.deleted,
        });
        expect(result.json.written).toBeGreaterThan(0);
        expect(await shared.read(kind)).toEqual(await alone.read(kind));
        return result.json;
      }
      // The padding makes several blocks, and keys repeat across them.
      const row = (text: string) => (n: number) =>
        `${n % 37 === 0 ? Math.ceil(n / 4) : n},${n % 101 === 0 ? 'bad' : n},${text} ${n % 7},${'.'.repeat(1500)}`;
      const file = (name: string, rows: number) => fileOf(lines('id,n,text,padding', rows, row(name)), `${name}.csv`);
      const [first, second] = [file('first', 700), file('second', 1200)];
      const indexing = mapping(
        'indexing',
        'properties:\n  words: { type: words, from: [text] }\n  text: { type: string }',
      );
      const rekeying = mapping('rekeying', 'key: { from: text, type: name }\nproperties:\n  n: { type: double }');

      expect((await both(() => ['upload', first, mapping('id', BY_ID)])).rejected).toBeGreaterThan(6);
      await both(() => ['upload', second, mapping('id', BY_ID), '--if-exists', 'merge', '--duplicates', 'last']);
      const beforeIndexing = await shared.read();
      const indexed = await both(() => ['copy', '--kind', 'Item', indexing]);
      const copied = await both(
        () => ['copy', '--kind', 'Item', '--where', 'n > 1100', '--to-kind', 'Text', rekeying],
        'Text',
      );
      expect(copied.written).toBe(7);
      await both((side) => ['download', scratch(`${side}.csv`), '--kind', 'Item']);
      expect(fs.readFileSync(scratch('shared.csv'), 'utf8')).toBe(fs.readFileSync(scratch('alone.csv'), 'utf8'));
      const deleted = await both(() => ['delete', '--kind', 'Item', '--where', 'n > 900', '--yes']);
      expect(
        [...starterCalls].filter((method) => ['Commit', 'BeginTransaction', 'ReserveIds'].includes(method)),
      ).toEqual([]);

      for (const { job } of [deleted, indexed]) expect((await longshore('undo', job, '--yes')).status).toBe(0);
      expect(await shared.read()).toEqual(beforeIndexing);
      const client = new Redis(redis.url);
      expect(await client.keys('longshore:run:*').finally(() => client.disconnect())).toEqual([]);
    },
  );

  test.skipIf(lacksRedis())('share one cap, and a pause reaches them all', { timeout: 90_000 }, async () => {
    const place = newPlace(store);
    using held = new DisposableStack();
    const redis = held.use(await startRedis());
    const commits: { worker: string; rows: number; at: number }[] = [];
    const underWay = Promise.withResolvers<void>();
    const sent = () => commits.reduce((sum, { rows }) => sum + rows, 0);
    for (const worker of ['a', 'b']) {
      const noting = onCommit((request, forward) => {
        commits.push({ worker, rows: mutationsIn(request).length, at: performance.now() });
        if (sent() >= 600) underWay.resolve();
        return forward();
      });
      const { address } = held.use(await relayTo(place.address, noting));
      held.use(await startWorker(redis.url, [...place.via(address), '--name', worker]));
    }

    const file = fileOf(lines('id,n,text', 2000, (n) => `${n},${n},x`));
    const { child, ended } = start([
      'upload',
      file,
      mapping('id', BY_ID),
      place.flags,
      '--rate',
      '200',
      '--redis',
      redis.url,
      '--json',
    ]);
    await underWay.promise;
    child.kill('SIGINT');
    const paused = await ended;

    expect(paused).toMatchObject({
      status: 4,
      json: { written: sent() },
      stderr: expect.stringContaining(`--redis ${redis.url}`),
    });
    expect(new Set(commits.map(({ worker }) => worker)).size).toBe(2);
    // A commit may begin up to a second after it is allowed. With a cap for each worker, this would be under 1.5 s.
    expect(commits.at(-1)!.at - commits[0]!.at).toBeGreaterThan((1000 * (sent() - 25)) / 200 - 1200);

    await redis.kill();
    const stillPaused = await longshore('resume', '--redis', redis.url, '--max-wait', '0');
    expect(stillPaused).toMatchObject({ status: 4, json: { problem: { code: 'redisUnreachable' } } });
    expect((await longshore('resume', '--rate', 'none')).json).toMatchObject({ state: 'done', written: 2000 });
    expect(sent()).toBe(paused.json.written);
  });

  test.skipIf(lacksRedis())('go on past a worker that cannot reach the store', { timeout: 90_000 }, async () => {
    const place = newPlace(store);
    using redis = await startRedis();
    const closed = await relayTo(place.address, (_method, _request, forward) => forward());
    closed[Symbol.dispose]();
    using cutOff = await startWorker(redis.url, place.via(closed.address));
    const file = fileOf(
      lines('{"n":0}', 999, (n) => `{"n":${n}}`),
      'Item.ndjson',
    );
    const { ended } = start(['upload', file, place.flags, '--redis', redis.url, '--json']);
    await cutOff.says(/ECONNREFUSED/);

    using _sound = await startWorker(redis.url, place.flags);
    expect((await ended).json).toMatchObject({ state: 'done', written: 1000 });
    expect(await place.read()).toHaveLength(1000);
  });
});
