import fs from 'node:fs';
import { expect, test } from 'vitest';
import { chaosAt, KILLS } from '../support/chaos.ts';
import { totalsOf } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { proto } from '../support/google.ts';
import { rawClient } from '../support/grpc-server.ts';
import { describeOn, EMULATORS, newPlace, type Place } from '../support/places.ts';
import { relayTo } from '../support/relay.ts';
import { jobsAt, manyWords, mappingFlag } from './support.ts';

const ROWS = Math.max(600, KILLS * 100);
/** So many groups that most of the job's calls, and so most kills and faults, fall on its additions. */
const GROUPS = 150;
const SEED = Number(process.env.SEED ?? 1);

const MAPPING = `key: { from: id, type: id }
skip: [padding]
properties:
  n: { type: integer }
  words: { type: words, from: text }
counters: [{ kind: Sums, by: group, sum: n, shards: 2 }]`;
const HEADER = 'id,group,n,text,padding';
const isBad = (id: number) => id % 101 === 0;
const row = (id: number) =>
  `${id},g${id % GROUPS},${isBad(id) ? 'bad' : id},${id === 200 ? manyWords(4100) : 'short'},${'.'.repeat(2000)}`;

/** A killed job's transactions keep their locks until they time out. `expire` brings that moment forward. */
async function lockBreaker({ address, project }: Place) {
  const begun: Uint8Array[] = [];
  const client = rawClient(address);
  const relay = await relayTo(address, async (method, _, forward) => {
    const reply = await forward();
    if (method === 'BeginTransaction') begun.push(proto.BeginTransactionResponse.decode(reply).transaction);
    return reply;
  });
  const rollBack = (transaction: Uint8Array) =>
    client
      .call('Rollback', proto.RollbackRequest.encode({ projectId: project, transaction }).finish())
      .catch(() => undefined);
  return {
    address: relay.address,
    expire: () => void Promise.all(begun.splice(0).map(rollBack)),
    [Symbol.dispose]() {
      relay[Symbol.dispose]();
      client.close();
    },
  };
}

describeOn(EMULATORS, 'counters and parts, under kills and failing commits', (store) => {
  test('are exact after an upload, and after its undo', { timeout: 120_000 * (2 + KILLS) }, async () => {
    const place = newPlace(store);
    const jobs = jobsAt(place);
    await jobs.upload(
      lines(HEADER, 50, (id) => `${id},old,1,,`),
      MAPPING,
    );
    const sums = new Map<string, number>();
    for (let id = 1; id <= ROWS; id++)
      if (!isBad(id)) sums.set(`g${id % GROUPS}`, (sums.get(`g${id % GROUPS}`) ?? 0) + id);
    const rejected = Math.floor(ROWS / 101);

    using locks = await lockBreaker(place);
    using chaos = await chaosAt({ ...place, address: locks.address }, SEED);
    const upload = ['upload', fileOf(lines(HEADER, ROWS, row)), mappingFlag(MAPPING), '--if-exists', 'replace'];
    const result = await chaos.run([...upload, chaos.flags], 20, locks.expire);
    expect(totalsOf(result)).toEqual({ read: ROWS, written: ROWS - rejected, skipped: 0, rejected });
    expect(await jobs.totals('Sums')).toEqual(Object.fromEntries([...sums].map(([group, sum]) => [group, `${sum}`])));
    expect(await jobs.idsWith('w0 w4099')).toEqual([200]);
    expect(chaos.report().kills).toBeGreaterThan(0);

    // Every late commit has landed by now, so the undo is spared waiting out their deadlines.
    for (const ending of ['', '-wal', '-shm'])
      fs.rmSync(`${process.env.LONGSHORE_HOME}/ledger.db${ending}`, { force: true });
    expect((await chaos.run(['undo', result.json.job, '--yes'], 20, locks.expire)).json.state).toBe('done');
    expect([await jobs.totals('Sums'), await place.read('Item_words')]).toEqual([{ old: '50' }, []]);
    if (process.env.CHAOS_KILLS) console.log(store, chaos.report());
  });
});
