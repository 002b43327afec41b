import fs from 'node:fs';
import { expect, test } from 'vitest';
import { chaosAt, KILLS } from '../support/chaos.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { withoutKeys } from '../support/google.ts';
import { describeOn, EMULATORS, newPlace } from '../support/places.ts';

const ROWS = Math.max(1500, KILLS * 200);
const SEED = Number(process.env.SEED ?? 1);

/** The padding is skipped, and spreads the rows over several units. */
function row(n: number) {
  const id = n % 37 === 0 ? n - 20 : n;
  if (n % 211 === 0) return ',,,';
  if (n % 173 === 0) return `${id},"broken,${n},`;
  return `${id},${n % 101 === 0 ? 'bad' : n},${n % 5 === 0 ? '' : `text ${n % 7}`},${'.'.repeat(900)}`;
}

const mapping = (key: string) => [
  '--mapping',
  fileOf(
    `longshore: 1\nkind: Item\nkey: ${key}\nothers: skip\nproperties:\n  n: { type: integer }\n  text: { type: string }`,
    'm.yaml',
  ),
];
const BY_ID = '{ from: id, type: id }';

describeOn(EMULATORS, 'an upload that is killed while a fifth of its commits fail', (store) => {
  test.for([
    { key: 'auto', flags: ['--append'] },
    { key: BY_ID, flags: ['--if-exists', 'replace'] },
    { key: BY_ID, flags: ['--if-exists', 'merge', '--duplicates', 'last'] },
    { key: BY_ID, flags: ['--if-exists', 'skip'] },
  ])('ends as an undisturbed one does: $flags', { timeout: 60_000 * (2 + KILLS) }, async ({ key, flags }) => {
    const [calm, stormy] = [newPlace(store), newPlace(store)];
    const there = fileOf(
      lines('id,n,text', ROWS / 10, (n) => `${n * 9},${n * 9},${n % 2 === 0 ? `text ${(n * 9) % 7}` : 'older'}`),
      'There.csv',
    );
    for (const place of [calm, stormy]) await longshore('upload', there, mapping(BY_ID), place.flags);
    const upload = ['upload', fileOf(lines('id,n,text,padding', ROWS, row)), mapping(key), flags];

    const expected = await longshore(...upload, calm.flags);
    using chaos = await chaosAt(stormy, SEED + flags.join().length);
    const result = await chaos.run([...upload, '--rate', '600', chaos.flags], 8);

    expect(result.json.state).toBe('done');
    expect(totalsOf(result)).toEqual(totalsOf(expected));
    expect(fs.readFileSync(result.json.rejectsFile, 'utf8')).toBe(fs.readFileSync(expected.json.rejectsFile, 'utf8'));
    const comparable = key === 'auto' ? withoutKeys : (entities: object[]) => entities;
    expect(comparable(await stormy.read())).toEqual(comparable(await calm.read()));
    expect(chaos.report().kills).toBeGreaterThan(0);
    if (process.env.CHAOS_KILLS) console.log(store, flags.join(' '), chaos.report());
  });
});
