import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseKeyPath } from '../../common/key-path.ts';
import { makeValue } from '../../main/datastore/values.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { proto } from '../support/google.ts';
import { describeOn, newPlace, type Place } from '../support/places.ts';
import { relayTo } from '../support/relay.ts';
import { integer, NULL, string } from '../support/values.ts';
import { mappingFile, problemOf, rowsIn, under } from './support.ts';

describe('a join on upload', () => {
  const joining = (options = '', file = 'shops.csv') => `join: [{ file: ${file}, on: shop, to: id, as: s, ${options} }]
properties: { name: { from: s/name, type: string } }`;
  const ROWS = 'n,shop\n1, s1\n2,S2\n3,\n';
  const shops = (text = 'id,name\ns1,Corner\ns2,Mall\ns1,Corner\n,Nameless\n') => fileOf(text, 'shops.csv');

  test.each([
    ['', [{ name: 'Corner' }, 'noMatch', { name: null }]],
    ['unmatched: empty', [{ name: 'Corner' }, { name: null }, { name: null }]],
    ['unmatched: skip', [{ name: 'Corner' }]],
    ['steps: [lower]', [{ name: 'Corner' }, { name: 'Mall' }, { name: null }]],
  ])('with { %s }', async (options, expected) => {
    shops();
    expect(await under(joining(options), ROWS)).toEqual(expected);
  });

  test('needs no match for a row that is filtered out, and can filter on what it adds', async () => {
    shops();
    const filter = 'filter: [{ from: s/name, isNot: "" }, { from: n, isNot: 2 }]';
    expect(await under(`${filter}\n${joining()}`, ROWS)).toEqual([{ name: 'Corner' }]);
  });

  test("reads numbers as the joined file writes them, and keeps JSON's null and absent apart", async () => {
    fileOf('id;rent\ns1;1.395\ns2;2,5\n', 'rents.csv');
    fileOf('{"id":"s1","note":null}\n{"id":"s2"}\n', 'notes.ndjson');
    const yaml = `join: [{ file: rents.csv, on: id }, { file: notes.ndjson, on: rents/id, to: id }]
properties: { rent: { from: rents/rent, type: double }, note: { from: notes/note, type: string } }`;
    expect(await under(yaml, 'id,x\ns1,1.5\ns2,2.5\n')).toEqual([{ rent: 1395, note: null }, { rent: 2.5 }]);
  });

  test('gives the same on threads', async () => {
    shops(lines('id,name', 300, (n) => `s${n},Shop ${n}`));
    const results = await under(
      joining(),
      lines('n,shop', 900, (n) => `${n},s${(n % 300) + 1}`),
      { threads: 2, blockBytes: 1000 },
    );
    expect(results).toEqual(Array.from({ length: 900 }, (_, at) => ({ name: `Shop ${((at + 1) % 300) + 1}` })));
  });

  test.each([
    ['id,name\ns1,Corner\ns1,Other\n', { code: 'joinRepeats', lines: [2, 3] }],
    ['id,name\ns1,Corner\ns2,Mall\ns3,a,b\ns4,c\n', { code: 'joinUnreadable', line: 4 }],
    ['code,name\ns1,Corner\ns2,Mall\n', { code: 'joinColumnMissing' }],
  ])('refuses %j', async (text, problem) => {
    shops(text);
    expect(await problemOf(under(joining('source: { headerRow: 1 }'), ROWS))).toMatchObject(problem);
  });

  test('reaches, by the mapping alone, nothing but a plain file beside the input', async () => {
    const text = 'id,name\ns1,Secret\n';
    const outside = fileOf(text, '../outside.csv');
    fileOf(text, '.hidden.csv');
    fileOf(text, 'inner/shops.csv');
    fs.symlinkSync(outside, scratch('link.csv'));
    for (const file of [outside, '../outside.csv', '.hidden.csv', 'inner/shops.csv', 'link.csv'])
      expect(await problemOf(under(joining('', JSON.stringify(file)), ROWS))).toEqual({ code: 'joinNotFound', file });
  });

  test('needs no mapping, says what it reads, and is made afresh by a retry', async () => {
    const place = newPlace();
    const joined = fileOf('id,name,opened\ns1,Corner,1999\n', 'elsewhere/shops.csv');
    const file = fileOf('name,shop\na,s1\nb,s2\n');
    const first = await longshore('upload', file, '--key', 'name', '--join', joined, '--on', 'shop=id', place.flags);
    expect(totalsOf(first)).toEqual({ read: 2, written: 1, skipped: 0, rejected: 1 });
    expect(first.stderr).toContain(`Joining ${joined}`);
    fs.appendFileSync(joined, 's2,Mall,2005\n');
    expect((await longshore('retry', first.json.job)).status).toBe(0);
    expect(await place.read()).toEqual([
      { __key__: 'Item("a")', shop: 's1', name: 'Corner', opened: 1999n },
      { __key__: 'Item("b")', shop: 's2', name: 'Mall', opened: 2005n },
    ]);
  });
});

const keyTo = ({ partition }: Pick<Place, 'partition'>, key: string) =>
  makeValue('key', { partition, path: parseKeyPath(key)! });

test('a download follows keys, lists of keys and parents, and its file uploads back without those columns', async () => {
  const place = newPlace();
  const home = makeValue('entity', { key: undefined, properties: new Map([['town', keyTo(place, 'Town(1)')]]) });
  const elsewhere = keyTo({ partition: { ...place.partition, namespace: 'other' } }, 'Author(1)');
  await place.put([
    { key: 'Town(1)', properties: { name: string('York', false) } },
    { key: 'Author(1)', properties: { name: string('Ann'), home } },
    { key: 'Author(2)', properties: { name: string('Bob') } },
    { key: 'Item(1)', properties: { by: keyTo(place, 'Author(1)') } },
    { key: 'Item(2)', properties: { by: keyTo(place, 'Author(9)') } },
    { key: 'Item(3)', properties: { by: elsewhere } },
    { key: 'Item(4)', properties: { by: makeValue('array', [keyTo(place, 'Author(2)'), keyTo(place, 'Author(1)')]) } },
    { key: 'Town(1)/Item(5)', properties: { by: NULL } },
  ]);
  const follow = ['by/name', 'by/home/town/name', '__parent__/name'].flatMap((path) => ['--follow', path]);
  const downloaded = await longshore('download', scratch('out.csv'), '--kind', 'Item', follow, place.flags);
  expect(totalsOf(downloaded)).toEqual({ read: 5, written: 4, skipped: 0, rejected: 1 });
  expect(downloaded.stderr).toMatch(/Item\(3\).*by\/name.*another namespace/);
  expect(rowsIn(scratch('out.csv')).map((row) => row.slice(2))).toEqual([
    ['by/name', 'by/home/town/name', '__parent__/name'],
    ['Ann', 'York', ''],
    ['', '', ''],
    ['Bob;Ann', ';York', ''],
    ['', '', 'York'],
  ]);
  const back = await longshore('upload', scratch('out.csv'), '--if-exists', 'replace', place.flags);
  expect(totalsOf(back)).toEqual({ read: 4, written: 0, skipped: 4, rejected: 0 });
});

test.each(['csv', 'ndjson', 'xml', 'xlsx', 'db'])(
  'a followed column in .%s is kept apart from stored ones',
  async (ending) => {
    const [place, other] = [newPlace(), newPlace('sandbox', { namespace: 'back' })];
    await place.put([
      { key: 'Author(1)', properties: { name: string('Ann'), born: integer(1950) } },
      { key: 'Item(1)', properties: { by: keyTo(place, 'Author(1)'), 'by/born': string('stored') } },
    ]);
    const file = scratch(`out.${ending}`);
    const follow = ['--follow', 'by/name', '--follow', 'by/born'];
    expect((await longshore('download', file, '--kind', 'Item', follow, place.flags)).status).toBe(0);
    expect((await longshore('inspect', file)).json.columns).toHaveLength(5);
    await longshore('upload', file, other.flags);
    expect(await other.read()).toEqual([
      { __key__: 'Item(1)', by: { key: 'Author(1)', namespaceId: 'back' }, 'by/born': 'stored' },
    ]);
  },
);

describeOn(['datastore'], 'a join on download', (store) => {
  test('looks each key up once, in batches', async () => {
    const place = newPlace(store);
    const range = (count: number) => Array.from({ length: count }, (_, at) => at + 1);
    await place.put([
      ...range(50).map((n) => ({ key: `Shop(${n})`, properties: { n: integer(n * 10) } })),
      ...range(1200).map((n) => ({ key: `Item(${n})`, properties: { shop: keyTo(place, `Shop(${(n % 60) + 1})`) } })),
    ]);
    const lookups: number[] = [];
    using relay = await relayTo(place.address, (method, request, forward) => {
      const keys = method === 'Lookup' ? proto.LookupRequest.decode(request).keys : [];
      if (keys[0]?.path![0]!.kind === 'Shop') lookups.push(keys.length);
      return forward();
    });
    const mapping = mappingFile('outputOnly: true\noutput: [{ column: n, from: shop/n, default: gone }]');
    await longshore('download', scratch('out.csv'), '--kind', 'Item', mapping, place.via(relay.address));
    expect(rowsIn(scratch('out.csv')).slice(1).flat()).toEqual(
      range(1200).map((n) => (n % 60 < 50 ? String(((n % 60) + 1) * 10) : 'gone')),
    );
    expect(lookups.reduce((total, keys) => total + keys, 0)).toBe(60);
    expect(lookups.length).toBeLessThan(10);
  });
});
