import fs from 'node:fs';
import { expect, test } from 'vitest';
import { chaosAt, KILLS } from '../support/chaos.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { describeOn, EMULATORS, newPlace } from '../support/places.ts';
import { items } from '../support/values.ts';

const ROWS = Math.max(1200, KILLS * 200);
const SEED = Number(process.env.SEED ?? 1);
const SLOWLY = ['--rate', '600'];
const ALL = { read: ROWS, written: ROWS, skipped: 0, rejected: 0 };
const options = { timeout: 60_000 * (3 + KILLS) };

describeOn(EMULATORS, 'a job that is killed while calls fail', (store) => {
  const stormy = async (seed: number) => {
    const place = newPlace(store);
    await place.put(items(ROWS));
    const chaos = await chaosAt(place, SEED + seed, true);
    const finish = () => {
      expect(chaos.report().kills).toBeGreaterThan(0);
      if (process.env.CHAOS_KILLS) console.log(store, chaos.report());
    };
    return Object.assign(chaos, { place, finish, before: await place.read() });
  };

  test('download: the same file, and never half of one', options, async () => {
    using chaos = await stormy(1);
    const [calm, out] = [scratch('calm.csv'), scratch('stormy/out.csv')];
    await longshore('download', calm, '--kind', 'Item', chaos.place.flags);
    const isWhole = () => expect(fs.readFileSync(out, 'utf8')).toBe(fs.readFileSync(calm, 'utf8'));
    const result = await chaos.run(['download', out, '--kind', 'Item', SLOWLY, chaos.flags], 12, () => {
      if (fs.existsSync(out)) isWhole();
    });
    expect(totalsOf(result)).toEqual(ALL);
    isWhole();
    expect(fs.readdirSync(scratch('stormy'))).toEqual(['out.csv', 'out.csv.mapping.yaml']);
    chaos.finish();
  });

  test('delete', options, async () => {
    using chaos = await stormy(2);
    const result = await chaos.run(
      ['delete', '--kind', 'Item', '--where', 'n > 100', '--yes', SLOWLY, chaos.flags],
      16,
    );
    expect(totalsOf(result)).toEqual({ ...ALL, read: ROWS - 100, written: ROWS - 100 });
    expect(await chaos.place.read()).toEqual(chaos.before.slice(0, 100));
    chaos.finish();
  });

  test('copy', options, async () => {
    using chaos = await stormy(3);
    expect(
      totalsOf(await chaos.run(['copy', '--kind', 'Item', '--to-namespace', 'copy', SLOWLY, chaos.flags], 24)),
    ).toEqual(ALL);
    expect(await newPlace(store, { project: chaos.place.project, namespace: 'copy' }).read()).toEqual(chaos.before);
    chaos.finish();
  });

  test('undo, of an upload that replaced, added and deleted', options, async () => {
    using chaos = await stormy(4);
    chaos.calm(true);
    const file = fileOf(lines('id,n', ROWS, (n) => `${n + 100},0`));
    const { json } = await longshore(
      'upload',
      file,
      '--key',
      'id',
      '--if-exists',
      'replace',
      '--delete-missing',
      chaos.flags,
    );
    chaos.calm(false);
    expect(totalsOf(await chaos.run(['undo', json.job, '--yes', SLOWLY], 16))).toEqual({
      ...ALL,
      read: ROWS + 100,
      written: ROWS + 100,
    });
    expect(await chaos.place.read()).toEqual(chaos.before);
    chaos.finish();
  });
});
