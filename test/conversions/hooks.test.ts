import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { encode, writeEntity } from '../../main/datastore/wire/encode.ts';
import { entityFromHook, entityToHook } from '../../main/mapping/hooks/values.ts';
import { valuesIn } from '../support/arbitraries.ts';
import { longshore, start, totalsOf } from '../support/command.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { describeOn, newPlace } from '../support/places.ts';
import { onCommit, relayTo } from '../support/relay.ts';
import { items } from '../support/values.ts';
import { mappingFile, rowsIn } from './support.ts';

const hooks = (code: string, name = 'hooks.ts') => ['--hooks', fileOf(code, name)];
const LOGGING = () => `import fs from 'node:fs';
const log = (...words: unknown[]) => fs.appendFileSync(${JSON.stringify(scratch('log'))}, words.join(' ') + '\\n');
export const initialize = async ({ isTrial, isResumed, options }) => log('initialize', isTrial, isResumed, options);
export const finalize = ({ isComplete }) => log('finalize', isComplete);
`;
const logged = () =>
  fs
    .readFileSync(scratch('log'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd());

test('whatever a hook returns unchanged is stored unchanged', async () => {
  const home = newPlace().partition;
  const property = fc.property(valuesIn(home).entity, (entity) => {
    const { key, properties, excludeFromIndexes } = entityToHook(entity, home);
    const back = entityFromHook({ key, properties: { ...properties }, excludeFromIndexes }, entity, home);
    expect(encode(writeEntity, back)).toEqual(encode(writeEntity, entity));
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test('converters and the record hook make none, one or several entities, and an exception rejects its row', async () => {
  const place = newPlace();
  const code = `${LOGGING()}
export const converters = { twice: (text: string) => Number(text) * 2, day: (text: string) => '2024-01-0' + text };
export function record(entity, row) {
  console.log('not in the JSON');
  if (row.n === '2') return null;
  if (row.n === '3') throw new Error('three is unlucky');
  if (row.n === '4') return undefined;
  if (row.n === '5') return { ...entity, properties: { f: new Map() } };
  const properties = { big: 2n ** 60n, three: { doubleValue: 3 }, list: [1, 'a'], note: 'x' };
  return [entity, { key: [...entity.key, { kind: 'Part', id: 'p' }], properties, excludeFromIndexes: ['note'] }];
}`;
  const mapping = mappingFile(`key: { from: n, type: id }
properties: { price: { from: n, type: double, hook: twice }, day: { from: n, type: timestamp, hook: day } }`);
  fileOf('{ "type": "commonjs" }', 'package.json');
  const file = fileOf(lines('n', 5, String));
  const uploaded = await longshore('upload', file, mapping, hooks(code), '--hook-options', 'a=b', place.flags);
  expect(totalsOf(uploaded)).toEqual({ read: 5, written: 1, skipped: 1, rejected: 3 });
  expect(uploaded.stderr).toContain('record failed at hooks.ts:10: three is unlucky');
  expect(logged()).toEqual(['initialize false false a=b', 'finalize true']);
  expect(await place.read()).toEqual([{ __key__: 'Item(1)', price: 2, day: { time: '2024-01-01T00:00:00.000000Z' } }]);
  expect(await place.read('Part')).toEqual([
    { __key__: 'Item(1)/Part("p")', big: 2n ** 60n, three: 3, list: [1n, 'a'], note: { unindexed: 'x' } },
  ]);

  const mended = hooks(code.replace(/if \(row.n === '[345]'\).*/g, ''));
  expect((await longshore('retry', uploaded.json.job)).status).toBe(2);
  expect(totalsOf(await longshore('retry', uploaded.json.job, mended))).toMatchObject({ written: 3, rejected: 0 });
});

test('the file is run once, and what it leaves open does not keep the command from ending', async () => {
  const code = `${LOGGING()} log('loaded'); setInterval(() => {}, 1000);`;
  expect((await longshore('upload', fileOf('n\n1\n'), hooks(code), '--sandbox')).status).toBe(0);
  expect(logged()).toEqual(['loaded', 'initialize false false', 'finalize true']);
});

test('a key that only a hook makes replaces what is stored if asked, and else does not', async () => {
  const place = newPlace();
  await place.put([{ key: 'Item("a")' }]);
  const code = `export const record = (entity) => ({ ...entity, key: [{ kind: 'Item', id: 'a' }] });`;
  const upload = (...flags: string[]) => longshore('upload', fileOf('n\n1\n'), hooks(code), flags, place.flags);
  expect(totalsOf(await upload('--append'))).toMatchObject({ written: 0, rejected: 1 });
  expect(await place.read()).toEqual([{ __key__: 'Item("a")' }]);
  await upload('--if-exists', 'replace');
  expect(await place.read()).toEqual([{ __key__: 'Item("a")', n: 1n }]);
});

test('a mapping runs no code by itself', async () => {
  hooks(`${LOGGING()} log('ran'); export const converters = { a: () => 1 };`);
  const mapping = mappingFile('properties: { n: { type: integer, hook: a } }');
  const { status, stderr } = await longshore('upload', fileOf('n\n1\n'), mapping, '--sandbox');
  expect([status, fs.existsSync(scratch('log'))]).toEqual([2, false]);
  expect(stderr).toContain('--hooks FILE');
});

test.each([
  ['export const recrod = () => null', 'hooks.mjs', 'exports no hook'],
  ['export const record = (', 'hooks.ts', 'import failed at hooks.ts'],
  [
    'module.exports = { initialize() { throw new Error("no licence") } }',
    'hooks.cjs',
    'initialize failed at hooks.cjs:1: no licence',
  ],
  ['export default { record: async () => { throw new Error() } }', 'hooks.js', 'returned a promise'],
])('%s stores nothing', async (code, name, message) => {
  const place = newPlace();
  const { status, stderr } = await longshore('upload', fileOf('n\n1\n'), hooks(code, name), place.flags);
  expect(stderr).toContain(message);
  expect(status).not.toBe(0);
  expect(await place.read()).toEqual([]);
});

test('a download calls formatters and downloadRecord, and output takes the place of the format', async () => {
  const place = newPlace();
  await place.put(items(4));
  const code = `export const formatters = { square: (n: number) => { if (n === 4) throw 'too big'; return n * n } };
export const downloadRecord = (entity) => [null, [entity, entity], entity, entity][entity.properties.n - 1];`;
  const mapping = mappingFile(
    'properties: { n: { type: integer } }\noutput: [{ column: square, from: n, hook: square }]',
  );
  const download = (file: string, more: string) =>
    longshore('download', scratch(file), '--kind', 'Item', mapping, hooks(code + more), place.flags);
  expect(totalsOf(await download('out.csv', ''))).toEqual({ read: 4, written: 2, skipped: 1, rejected: 1 });
  expect(rowsIn(scratch('out.csv')).join(' ')).toBe('n,square 2,4 2,4 3,9');

  await download(
    'out.ini',
    'export async function* output(all) { for await (const { key, properties } of all) yield `${key[0].id}=${properties.square}\\n` }',
  );
  expect(fs.readFileSync(scratch('out.ini'), 'utf8')).toBe('2=4\n2=4\n3=9\n');
  const failed = await download('cut.ini', 'export async function* output() { yield "half"; throw new Error("lost") }');
  expect([failed.json.state, fs.existsSync(scratch('cut.ini'))]).toEqual(['paused', false]);
});

test('a copy in place runs the record hook, and it cannot write elsewhere', async () => {
  const place = newPlace();
  const at = makeValue('timestamp', { seconds: 1, nanos: 1000 });
  await place.put([1, 2].map((id) => ({ key: `Item(${id})`, properties: { at, price: makeValue('double', 2) } })));
  const code = `export const record = ({ key, properties: { at, price } }) =>
  ({ key: [{ kind: 'Item', id: key[0].id === 1 ? 1 : 9 }], properties: { moved: at, price: price * 2 } });`;
  const copied = await longshore('copy', '--kind', 'Item', hooks(code), place.flags);
  expect(totalsOf(copied)).toEqual({ read: 2, written: 1, skipped: 0, rejected: 1 });
  const time = { time: '1970-01-01T00:00:01.000001Z' };
  expect(await place.read()).toEqual([
    { __key__: 'Item(1)', moved: time, price: 4 },
    { __key__: 'Item(2)', at: time, price: 2 },
  ]);
});

describeOn(['datastore'], 'a job that is killed', (store) => {
  test('resumes with each row once, though its hook gives random keys and its joined file is gone', async () => {
    const place = newPlace(store);
    const code = `${LOGGING()} export const record = (entity) => ({ ...entity, key: [{ kind: 'Item', id: crypto.randomUUID() }] });`;
    const file = fileOf(lines('n,shop,padding', 900, (n) => `${n},s1,${'x'.repeat(1400)}`));
    const joined = fileOf('shop,town\ns1,York\ns2,Hull\n', 'shops.csv');
    let kill = () => {};
    using relay = await relayTo(
      place.address,
      onCommit((_, forward) => forward().finally(kill)),
    );
    const { child, ended } = start([
      'upload',
      file,
      hooks(code),
      '--join',
      joined,
      '--on',
      'shop',
      place.via(relay.address),
    ]);
    kill = () => void child.kill('SIGKILL');
    expect((await ended).status).toBeNull();

    fs.rmSync(joined);
    const edited = hooks(`${code} // edited`);
    const refused = await longshore('resume');
    expect([refused.status, logged().length]).toEqual([2, 1]);
    expect(totalsOf(await longshore('resume', edited))).toEqual({ read: 900, written: 900, skipped: 0, rejected: 0 });
    const stored = await place.read();
    expect([stored.length, new Set(stored.map(({ n }) => n)).size]).toEqual([900, 900]);
    expect(new Set(stored.map(({ town }) => town))).toEqual(new Set(['York']));
    expect(logged()).toEqual(['initialize false false', 'initialize false true', 'finalize true']);
  });
});
