import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { cancelJob } from '../../main/jobs/cancel.ts';
import { changePace } from '../../main/jobs/history.ts';
import { runJob } from '../../main/jobs/runner.ts';
import { longshore } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { ALL_STORES, describeOn, newPlace } from '../support/places.ts';
import { csvOf, jobsAt, mappingFlag } from './support.ts';

const PLAIN = 'key: { from: id, type: id }\nproperties:\n  city: { type: string }\n  price: { type: double }\n';
const COUNTERS = 'counters:\n  - { kind: Rows, by: city, shards: 3 }\n  - { kind: Sums, by: city, sum: price }';
const sales = (...rows: (string | number)[][]) => csvOf('id,city,price', rows);
const manySales = (count: number) => lines('id,city,price', count, (id) => `${id},c${id % 2},1`);

describeOn(ALL_STORES, 'counters', (store) => {
  test('equal what is stored after any uploads, and after each is undone', async () => {
    const price = fc.oneof(
      fc.integer({ min: -500, max: 5000 }).map((cents) => (cents / 100).toFixed(2)),
      fc.constantFrom('', 'bad'),
    );
    const row = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.constantFrom('Oslo', 'Oslo#1', '北京', ''), price);
    const upload = fc.record({
      rows: fc.array(row, { minLength: 4, maxLength: 10 }),
      ifExists: fc.constantFrom('replace', 'merge', 'skip'),
      duplicates: fc.constantFrom('reject', 'last'),
      deleteMissing: fc.constantFrom(undefined, 'confirmed'),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(upload, { minLength: 3, maxLength: 3 }), fc.uuid(), async (uploads, namespace) => {
        const place = newPlace(store, { namespace });
        const jobs = jobsAt(place);
        const check = async () => {
          const groups = [...Map.groupBy(await place.read(), ({ city }) => (city as string | null) ?? '')];
          const cents = (own: Record<string, unknown>[]) =>
            own.reduce((sum, each) => sum + Math.round(Number(each.price) * 100), 0);
          expect(await jobs.totals('Rows')).toEqual(
            Object.fromEntries(groups.map(([city, own]) => [city, `${own.length}`])),
          );
          expect(await jobs.totals('Sums')).toEqual(
            Object.fromEntries(groups.flatMap(([city, own]) => (cents(own) ? [[city, `${cents(own) / 100}`]] : []))),
          );
        };
        const done = [];
        for (const { rows, ...options } of uploads) {
          done.push(await jobs.upload(sales(...rows), PLAIN + COUNTERS, options));
          await check();
        }
        for (const job of done.toReversed()) {
          await jobs.undo(job);
          await check();
        }
        expect(await place.read()).toEqual([]);
      }),
      { numRuns: store === 'sandbox' ? 8 : 2, endOnFailure: true },
    );
  });

  test('take additions from several jobs at once, even on one shard', async () => {
    const place = newPlace(store);
    const mapping = `${PLAIN}counters:\n  - { kind: Rows, by: city, shards: 1 }`;
    const ids = await Promise.all(['A', 'B', 'C'].map((kind) => jobsAt(place, kind).create(manySales(20), mapping)));
    await Promise.all(ids.map((id) => runJob(id)));
    expect(await place.read('Rows')).toEqual(
      ['c0', 'c1'].map((group) => ({ __key__: `Rows("${group}#0")`, group, count: { unindexed: 30n } })),
    );
  });
});

test('a copy in place counts a kind afresh, and leaves what others added', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  await jobs.upload(sales([1, 'a', 1], [2, 'a', 2], [3, 'b', 4]), PLAIN);
  await jobsAt(place, 'Other').upload(sales([1, 'a', 10]), PLAIN + COUNTERS);
  await place.put([{ key: 'Sums("b#77")', properties: { count: makeValue('integer', 100) } }]);
  await jobs.copy(COUNTERS);
  await jobs.copy(COUNTERS);
  await jobs.copy(COUNTERS, { where: 'price > 1.5' });
  expect(await jobs.totals('Sums')).toEqual({ a: '13', b: '104' });

  await jobs.remove({ where: "city = 'b'" });
  const again = await jobs.copy(COUNTERS);
  expect(await jobs.totals('Sums')).toEqual({ a: '13', b: '100' });
  const undone = await jobs.undo(again);
  expect(await jobs.totals('Sums')).toEqual({ a: '13', b: '104' });
  await jobs.undo(undone);
  expect(await jobs.totals('Sums')).toEqual({ a: '13', b: '100' });
});

test('a counter whose shards are deleted starts again, and an upload says what it has not counted', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  expect((await jobs.upload(sales([1, 'a', 1]), PLAIN + COUNTERS)).notes).toEqual([]);
  await jobsAt(place, 'Rows').remove();
  const { notes } = await jobs.upload(sales([2, 'a', 1]), PLAIN + COUNTERS, { ifExists: 'skip' });
  expect(notes).toEqual([{ code: 'countedInPart', counter: 'Rows' }]);
  await jobs.copy(COUNTERS);
  expect([await jobs.totals('Rows'), await jobs.totals('Sums')]).toEqual([{ a: '2' }, { a: '2' }]);
});

test('an upload says when the counter still holds deleted entities, and not when they were taken back', async () => {
  const jobs = jobsAt(newPlace());
  const upload = () => jobs.upload(sales([1, 'a', 1]), `${PLAIN}counters: [{ kind: Rows }]`);
  await jobs.undo(await upload());
  expect((await upload()).notes).toEqual([]);
  await jobs.remove();
  expect((await upload()).notes).toEqual([{ code: 'countedBefore', counter: 'Rows' }]);
});

test('a column is counted and indexed whole, though a property is made of a part of it', async () => {
  const jobs = jobsAt(newPlace());
  await jobs.upload(
    csvOf('email,town,slug', [['ann@x.org', 'Old York', 'mill']]),
    `key: { from: email, type: name }
properties:
  domain: { from: email, type: string, steps: [{ extract: '@(.+)' }] }
  code: { from: town, type: string, steps: [{ map: { Old York: OY } }] }
  place: { from: town, type: string }
  url: { template: 'https://x.org/{slug}', type: string }
  words: { type: words, from: [email, town] }
counters: [{ kind: PerEmail, by: email }, { kind: PerDomain, by: domain }, { kind: PerSlug, by: slug }]`,
  );
  expect(await jobs.search({ words: 'ann york' })).toHaveLength(1);
  expect(await Promise.all(['PerEmail', 'PerDomain', 'PerSlug'].map((kind) => jobs.totals(kind)))).toEqual([
    { 'ann@x.org': '1' },
    { 'x.org': '1' },
    { mill: '1' },
  ]);
});

test('undo leaves counted an entity that a later job has changed', async () => {
  const jobs = jobsAt(newPlace());
  const first = await jobs.upload(sales([1, 'a', 1], [2, 'a', 2]), PLAIN + COUNTERS);
  await jobs.upload(sales([2, 'b', 2]), PLAIN + COUNTERS, { ifExists: 'replace', noUndo: true });
  await jobs.undo(first);
  expect(await jobs.totals('Rows')).toEqual({ b: '1' });
});

test.for(['cancel', 'undo'])('a job that is stopped half way is counted as far as it got, on %s', async (ending) => {
  const place = newPlace();
  const jobs = jobsAt(place);
  const id = await jobs.create(manySales(3000), `${PLAIN}counters: [{ kind: Rows }]`, {
    pace: { mode: 'fast', rate: 200 },
  });
  const pausing = new AbortController();
  const paused = await runJob(id, {
    signal: pausing.signal,
    onSnapshot: ({ totals }) => totals.written > 0 && pausing.abort(),
  });
  expect(paused.state).toBe('paused');
  await (ending === 'cancel' ? cancelJob(id) : jobs.undo(paused));
  const { length } = await place.read();
  expect([length, await jobs.totals('Rows')]).toEqual(
    ending === 'cancel' ? [paused.totals.written, { '': `${length}` }] : [0, {}],
  );
});

test('a long job adds as it goes, and each round once across a pause', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  const file = lines('id,city,price,padding', 16_000, (id) => `${id},c${id % 2},0.1,${'.'.repeat(300)}`);
  const id = await jobs.create(file, `skip: [padding]\n${PLAIN}${COUNTERS}`, { pace: { mode: 'fast', rate: 3000 } });
  const pausing = new AbortController();
  const running = runJob(id, { signal: pausing.signal });
  await expect.poll(() => place.read('Rows'), { timeout: 30_000 }).not.toEqual([]);
  pausing.abort();
  expect((await running).totals.written).toBeLessThan(16_000);
  changePace(id, { mode: 'fast' });
  await runJob(id);
  expect([await jobs.totals('Rows'), await jobs.totals('Sums')]).toEqual([
    { c0: '8000', c1: '8000' },
    { c0: '800', c1: '800' },
  ]);
});

test('groups come from the key or a list, however long or many', async () => {
  const jobs = jobsAt(newPlace());
  const tags = [...Array.from({ length: 60 }, (_, at) => `t${at}`), '长'.repeat(600), '长'.repeat(601)];
  await jobs.upload(
    csvOf('省,id,tags', [
      ['河北', 1, tags.join(';')],
      ['河北', 2, 't0;t0'],
    ]),
    `parent: [{ kind: Province, from: 省, type: name }]
key: { from: id, type: id }
properties: { tags: { type: string, split: ";", indexed: false } }
counters: [{ kind: PerProvince, by: 省 }, { kind: PerTag, by: tags }]`,
  );
  expect(await jobs.totals('PerProvince')).toEqual({ 河北: '2' });
  expect(Object.values(await jobs.totals('PerTag'))).toEqual(['2', ...Array.from({ length: 61 }, () => '1')]);
});

test('the command prints every digit, the estimate has the writes, and wrong rules are refused', async () => {
  const place = newPlace();
  const mapping = (counter: string) => mappingFlag(`${PLAIN.replace('double', 'integer')}counters: [${counter}]`);
  const upload = ['upload', fileOf(sales([1, 'a', '9007199254740993'], [2, 'a', 2], [3, 'a#1', 5])), place.flags];
  const { json: dryRun } = await longshore(...upload, mapping('{ kind: Sums, by: city, sum: price }'), '--dry-run');
  await longshore(...upload, mapping('{ kind: Sums, by: city, sum: price }'));
  const stored = await Promise.all(['Item', 'Sums', 'Sums_added'].map(place.read));
  expect(dryRun.estimate.operations.write).toBe(stored.flat().length);

  const [one, ...wrong] = await Promise.all([
    longshore('counter', '--kind', 'Sums', '--group', 'a', place.flags),
    longshore('counter', '--kind', 'Item', place.flags),
    longshore(...upload, mapping('{ kind: Item }')),
    longshore(...upload, mapping('{ kind: Sums, sum: city }')),
    longshore('copy', '--kind', 'Item', mappingFlag('counters: [{ kind: Rows, by: town }]'), place.flags),
  ]);
  expect(one.stdout).toBe('{"total":9007199254740995,"groups":[{"group":"a","total":9007199254740995}]}\n');
  expect(wrong.map(({ status, json }) => `${status} ${json.error.code}`)).toEqual([
    '2 notACounter',
    '2 counterKindTaken',
    '2 sumNeedsNumbers',
    '2 noSuchProperty',
  ]);
});
