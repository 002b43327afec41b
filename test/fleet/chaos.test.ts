import fs from 'node:fs';
import { expect, test } from 'vitest';
import { longshore, start, totalsOf } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { lacksRedis, startRedis, startWorker } from '../support/fleet.ts';
import { withoutKeys } from '../support/google.ts';
import { describeOn, newPlace, type Place } from '../support/places.ts';
import { seeded } from '../support/random.ts';
import { commitFaults, relayTo } from '../support/relay.ts';

/** How many times a worker, the starter and Redis are each killed. */
const ROUNDS = Number(process.env.CHAOS_ROUNDS ?? 1);
const ROWS = 3000 * ROUNDS;
const SEED = Number(process.env.SEED ?? 1);

/** Runs a job on two workers. A fifth of their commits fail, and every few commits another process is killed. */
async function runInStorm(place: Place, command: (string | readonly string[])[]) {
  const random = seeded(SEED);
  const faults = commitFaults(random);
  let onCommit = (_worker: number) => {};
  using held = new DisposableStack();
  const redis = held.use(await startRedis());
  const hire = async (slot: number) => {
    const relay = await relayTo(place.address, (method, request, forward) => {
      if (method === 'Commit') onCommit(slot);
      return faults.interfere(method, request, forward);
    });
    return held.use(await startWorker(redis.url, place.via(held.use(relay).address)));
  };
  const workers = [hire(0), hire(1)];
  await Promise.all(workers);
  const onWorkers = ['--redis', redis.url, '--json'];
  let starter = start([...command, place.flags, '--rate', '600', onWorkers]);
  held.defer(() => void starter.child.kill('SIGKILL'));

  /** Resolves to a worker whose commit is on its way, so that each kill falls on work in hand. */
  const amidCommits = async () => {
    let left = 1 + Math.floor(random() * 6);
    const reached = new Promise<number>((resolve) => (onCommit = (slot) => --left === 0 && resolve(slot)));
    expect(await Promise.race([reached, starter.ended]), 'the job is still running').toBeTypeOf('number');
    return reached;
  };
  for (let round = 0; round < ROUNDS; round++) {
    const slot = await amidCommits();
    (await workers[slot]!).child.kill('SIGKILL');
    workers[slot] = hire(slot);

    await amidCommits();
    starter.child.kill('SIGKILL');
    await starter.ended;
    const [job] = (await longshore('jobs')).json.jobs;
    expect(job).toMatchObject({ state: 'paused', read: job.written + job.skipped + job.rejected + job.pending });
    starter = start(['resume', job.job, onWorkers]);

    await amidCommits();
    await redis.kill();
    await redis.restart();
  }
  const result = await starter.ended;
  await Promise.all([...workers, faults.settled()]);
  return result;
}

/** The padding is skipped, and spreads the rows over several units. */
const row = (n: number) => (n % 211 === 0 ? ',,' : `${n % 101 === 0 ? 'bad' : n},text ${n % 7},${'.'.repeat(900)}`);
const mapping = (rules: string) => ['--mapping', fileOf(`longshore: 1\nkind: Item\n${rules}`, `${rules.length}.yaml`)];

describeOn(['datastore'], 'a job whose workers, starter and Redis are killed in turn', (store) => {
  test.skipIf(lacksRedis())(
    'uploads with automatic IDs as an undisturbed one does, and is undone alike',
    { timeout: 150_000 * ROUNDS },
    async () => {
      const [calm, stormy] = [newPlace(store), newPlace(store)];
      const there = [{ key: 'Item("there")' }];
      await Promise.all([calm.put(there), stormy.put(there)]);
      const before = await stormy.read();
      const rules = 'key: auto\nothers: skip\nproperties:\n  n: { type: integer }\n  text: { type: string }';
      const upload = ['upload', fileOf(lines('n,text,padding', ROWS, row)), mapping(rules), '--append'];

      const expected = await longshore(...upload, calm.flags);
      const result = await runInStorm(stormy, upload);

      expect(result.json, result.stderr).toMatchObject({ state: 'done', pending: 0 });
      expect(totalsOf(result)).toEqual(totalsOf(expected));
      expect(fs.readFileSync(result.json.rejectsFile, 'utf8')).toBe(fs.readFileSync(expected.json.rejectsFile, 'utf8'));
      expect(withoutKeys(await stormy.read())).toEqual(withoutKeys(await calm.read()));

      const [undone, undoneCalmly] = await Promise.all(
        [result, expected].map(({ json }) => longshore('undo', json.job, '--yes', '--rate', 'none')),
      );
      expect(totalsOf(undone!)).toEqual(totalsOf(undoneCalmly!));
      expect(await stormy.read()).toEqual(before);
    },
  );

  test.skipIf(lacksRedis())(
    'indexes and counts a kind in place as an undisturbed one does',
    { timeout: 150_000 * ROUNDS },
    async () => {
      const [calm, stormy] = [newPlace(store), newPlace(store)];
      const file = fileOf(lines('id,text', ROWS, (n) => `${n},word${n} group${n % 7}`));
      await Promise.all([calm, stormy].map(({ flags }) => longshore('upload', file, '--key', 'id', flags)));
      const rules = 'properties:\n  words: { type: words, from: [text] }\ncounters:\n  - { kind: Total, shards: 1 }';
      const copy = ['copy', '--kind', 'Item', mapping(rules)];

      const expected = await longshore(...copy, calm.flags);
      const result = await runInStorm(stormy, copy);

      expect(result.json, result.stderr).toMatchObject({ state: 'done', ...totalsOf(expected), written: ROWS });
      expect(await stormy.read()).toEqual(await calm.read());
      const [counted, countedCalmly] = await Promise.all(
        [stormy, calm].map(({ flags }) => longshore('counter', '--kind', 'Total', flags)),
      );
      expect(counted!.stdout).toContain(String(ROWS));
      expect(counted!.json).toEqual(countedCalmly!.json);
    },
  );
});
