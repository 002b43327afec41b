import { expect, test } from 'vitest';
import { chaosAt, KILLS } from '../support/chaos.ts';
import { totalsOf } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { describeOn, EMULATORS, newPlace } from '../support/places.ts';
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

    using chaos = await chaosAt(place, SEED);
    const upload = ['upload', fileOf(lines(HEADER, ROWS, row)), mappingFlag(MAPPING), '--if-exists', 'replace'];
    const result = await chaos.run([...upload, chaos.flags], 20);
    expect(totalsOf(result)).toEqual({ read: ROWS, written: ROWS - rejected, skipped: 0, rejected });
    expect(await jobs.totals('Sums')).toEqual(Object.fromEntries([...sums].map(([group, sum]) => [group, `${sum}`])));
    expect(await jobs.idsWith('w0 w4099')).toEqual([200]);
    expect(chaos.report().kills).toBeGreaterThan(0);

    expect((await chaos.run(['undo', result.json.job, '--yes'], 20)).json.state).toBe('done');
    expect([await jobs.totals('Sums'), await place.read('Item_words')]).toEqual([{ old: '50' }, []]);
    if (process.env.CHAOS_KILLS) console.log(store, chaos.report());
  });
});
