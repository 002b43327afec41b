// What the engine makes of nested and typed records, whichever reader they come from.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { openFile } from '../../main/jobs/upload/opened-file.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { corpus, lacksCorpus } from '../support/needs.ts';
import { describeOn, newPlace } from '../support/places.ts';
import { readAll } from '../support/reading.ts';
import { onCommit, relayTo } from '../support/relay.ts';
import { grpcError } from '../support/grpc-server.ts';
import { integer, string } from '../support/values.ts';
import { zipOf } from '../support/zip.ts';

const sandbox = newPlace();
const mapping = (text: string) => ['--mapping', fileOf(`longshore: 1\nkind: Item\n${text}`, 'm.yaml')];

test('JSON keeps the type of each value, and tells null from absent and from empty', async () => {
  const file = fileOf(
    `[{"id":1,"big":9223372036854775807,"one":1.0,"code":"12","mixed":1,"at":"2024-01-02T03:04:05Z","o":{"a":[1,2.0]},"s":""},
      {"id":2,"big":null,"one":1.395,"code":"3","mixed":"x","s":"true"}]`,
    'Item.json',
  );
  expect(await longshore('upload', file, '--key', 'id', '--sandbox')).toMatchObject({ status: 0 });
  expect(await sandbox.read()).toEqual([
    {
      __key__: 'Item(1)',
      big: 2n ** 63n - 1n,
      one: 1,
      code: '12',
      mixed: 1n,
      at: { time: '2024-01-02T03:04:05.000000Z' },
      o: { a: [1n, 2] },
      s: '',
    },
    { __key__: 'Item(2)', big: null, one: 1.395, code: '3', mixed: 'x', s: 'true' },
  ]);
});

test('a mapping reaches into JSON by path, and through arrays', async () => {
  const file = fileOf('{"who":{"id":7,"born":"2020-01-02"},"lines":[{"n":1},{"n":2}]}\n{"who":{"id":8}}\n', 'a.ndjson');
  const rules =
    'key: { from: who/id, type: id }\nproperties:\n  born: { from: who/born, type: timestamp }\n  n: { from: lines/n, type: double, list: true }';
  expect(await longshore('upload', file, mapping(rules), '--sandbox')).toMatchObject({ status: 0 });
  expect(await sandbox.read()).toEqual([
    { __key__: 'Item(7)', born: { time: '2020-01-02T00:00:00.000000Z' }, n: [1, 2] },
    { __key__: 'Item(8)' },
  ]);
});

test('a path into JSON that no record has is a missing column, unless it is optional', async () => {
  const lines = [...Array<string>(5000).fill('{"who":{"id":7},"lines":[{"n":1}]}'), '{"who":{"late":1}}'];
  const file = fileOf(lines.join('\n'), 'a.ndjson');
  const upload = (from: string, source = '') =>
    longshore(
      'upload',
      file,
      mapping(`${source}others: skip\nproperties:\n  a: { from: ${from}, type: json }`),
      '--dry-run',
      '--sandbox',
    );
  expect(await upload('who/di')).toMatchObject({ status: 2 });
  expect(await upload('lines/m')).toMatchObject({ status: 2 });
  expect(await upload('who/late')).toMatchObject({ status: 0 });
  expect(await upload('who/di', 'source: { optionalColumns: [who/di] }\n')).toMatchObject({ status: 0 });
});

test('JSON that Datastore cannot store is never made a string without the reason', async () => {
  const file = fileOf('{"n":5}\n{"n":{"x":[[1]]}}\n{"n":{"x":1}}\n', 'a.ndjson');
  const { json } = await longshore('inspect', file);
  expect(json.columns).toMatchObject([{ type: 'string', notes: [expect.stringContaining('on line 2 has')] }]);
});

test('an optional path into JSON is still read', async () => {
  const rules = 'source: { optionalColumns: [who/id] }\nproperties:\n  a: { from: who/id, type: integer }';
  await longshore('upload', fileOf('{"who":{"id":7}}\n{"who":{}}\n', 'a.ndjson'), mapping(rules), '--sandbox');
  expect(await sandbox.read()).toMatchObject([{ a: 7n }, {}]);
});

describe.each(['ndjson', 'xml'])('a download as %s is read back', (ending) => {
  const file = () => scratch(`out.${ending}`);

  test('when the kind was empty', async () => {
    await longshore('download', file(), '--kind', 'Item', '--sandbox');
    expect(await longshore('upload', file(), '--sandbox')).toMatchObject({ status: 0, json: { read: 0 } });
  });

  test('when the only record with some property has been taken out, but not when every record loses one', async () => {
    await longshore(
      'upload',
      fileOf('{"id":1,"a":1}\n{"id":2,"a":2,"rare":3}\n', 'Item.ndjson'),
      '--key',
      'id',
      '--sandbox',
    );
    await longshore('download', file(), '--kind', 'Item', '--sandbox');
    const uploadWithout = (part: RegExp) => {
      fs.writeFileSync(file(), fs.readFileSync(file(), 'utf8').replace(part, ''));
      return longshore('upload', file(), '--if-exists', 'replace', '--sandbox');
    };
    const second = /.*Item\(2\)".*|<Item>\s*<__key__>Item\(2\)[^]*<\/Item>/;
    expect(await uploadWithout(second)).toMatchObject({ status: 0, json: { read: 1, skipped: 1 } });
    expect(await uploadWithout(/,"a":1|<a>1<\/a>/)).toMatchObject({ status: 2 });
  });
});

test.each([
  ['wide.ndjson', (at: number) => `{"k${at}":1}\n`, ''],
  ['wide.xml', (at: number) => `<a><k${at}>1</k${at}></a>`, '<r>'],
])('%s, with too many columns, is refused whole', async (name, record, opening) => {
  const file = fileOf(opening + Array.from({ length: 20_001 }, (_, at) => record(at)).join(''), name);
  await expect(openFile(file)).rejects.toThrow('tooManyFields');
});

test.each([
  ['out.csv.gz', 'out.csv', gunzipSync],
  ['out.csv', 'out.csv.gz', gzipSync],
])('%s keeps its mapping when it is made into %s', async (name, newName, convert) => {
  await longshore('upload', fileOf('{"id":1,"a":""}\n{"id":2,"b":"7"}\n', 'Item.ndjson'), '--key', 'id', '--sandbox');
  await longshore('download', scratch(name), '--kind', 'Item', '--sandbox');
  fs.writeFileSync(scratch(newName), convert(fs.readFileSync(scratch(name))));
  const { json } = await longshore('upload', scratch(newName), '--if-exists', 'replace', '--sandbox');
  expect(json).toMatchObject({ written: 0, skipped: 2 });
});

test('a database cannot be joined, and the refusal does not quote its password', async () => {
  const join = ['--join', 'postgres://ann:secret@127.0.0.1/shop', '--on', 'a'];
  const upload = await longshore('upload', fileOf('a\n1\n', 'Item.csv'), join, '--sandbox');
  expect(upload.status).toBe(1);
  expect(JSON.stringify(upload)).not.toContain('secret');
});

test('a fault in writing a compressed download is reported as any other', async () => {
  await longshore('upload', fileOf('{"a":1}', 'Item.ndjson'), '--sandbox');
  const download = (name: string) =>
    longshore('download', scratch(name), '--kind', 'Item', '--template', '{b}', '--sandbox');
  const [plain, packed] = [await download('out.html'), await download('out.html.gz')];
  expect(plain.json.problem.code).toBe('templateColumn');
  expect(packed).toMatchObject({ status: plain.status, json: { problem: plain.json.problem } });
});

test('an archive offers its members whatever is wrong with the first, and one inside another is refused', async () => {
  const file = fileOf(await zipOf({ 'a.csv': '', 'b.json.gz': gzipSync('{"a":1}'), 'c.json': '{"a":1}' }), 'a.zip');
  await expect(openFile(file)).rejects.toThrow('memberDoubt');
  await expect(openFile(file, { member: 'b.json.gz' })).rejects.toThrow('packedTwice');
  expect((await openFile(file, { member: 'c.json' })).layout.columns).toEqual(['a']);
});

test('an element that repeats anywhere is a list everywhere, and is written back as it came', async () => {
  const file = fileOf('<r><a id="1"><n>1</n></a><a id="2"><n>2</n><n>3</n></a></r>', 'Item.xml');
  await longshore('upload', file, '--key', '@id', '--sandbox');
  expect(await sandbox.read()).toEqual([
    { __key__: 'Item(1)', n: [1n] },
    { __key__: 'Item(2)', n: [2n, 3n] },
  ]);
  await longshore('download', scratch('out.xml'), '--kind', 'Item', '--sandbox');
  expect(fs.readFileSync(scratch('out.xml'), 'utf8')).toMatch(/<n>2<\/n>\s*<n>3<\/n>/);

  const single = await longshore(
    'upload',
    file,
    mapping('others: skip\nproperties:\n  n: { type: integer }'),
    '--append',
    '--sandbox',
  );
  expect([totalsOf(single).rejected, single.stderr]).toEqual([1, expect.stringContaining('several values')]);
});

test('an entity with a value too long for Excel is rejected, and the rest are written', async () => {
  await sandbox.put([
    { key: 'Item(1)', properties: { text: string('长'.repeat(40_000), false) } },
    {
      key: 'Item(2)',
      properties: { text: string('长'.repeat(30_000), false), list: makeValue('array', [integer(1)]) },
    },
  ]);
  const download = await longshore('download', scratch('out.xlsx'), '--kind', 'Item', '--sandbox');
  expect([download.status, totalsOf(download)]).toEqual([3, { read: 2, written: 1, skipped: 0, rejected: 1 }]);
});

test('a file that breaks off deletes nothing that it lacks, and a dry run of it fails', async () => {
  await sandbox.put([{ key: 'Item(9)' }]);
  const upload = [
    'upload',
    fileOf('[{"id":1,"n":1},{"id":2,"n":2},{"id":9,', 'Item.json'),
    '--key',
    'id',
    '--if-exists',
    'replace',
    '--sandbox',
  ];
  expect(await longshore(...upload, '--dry-run')).toMatchObject({ status: 1 });
  expect(await longshore(...upload, '--delete-missing', '--yes')).toMatchObject({
    status: 1,
    json: { state: 'failed', written: 2 },
  });
  expect(await sandbox.read()).toHaveLength(3);
});

test('nothing that was staged is left behind', async () => {
  await longshore('upload', fileOf('[{"n":1}]', 'Item.json'), '--sandbox');
  expect(fs.globSync(['scratch/*', 'jobs/*/input'], { cwd: process.env.LONGSHORE_HOME })).toEqual([]);
});

describeOn(['firestore'], 'records that share a line', (store) => {
  test('a retry sends the one that the store refused, and not a duplicate', async () => {
    const place = newPlace(store);
    let isRefusing = true;
    using relay = await relayTo(
      place.address,
      onCommit((request, forward) =>
        isRefusing && request.includes('refused') ? Promise.reject(grpcError('INVALID_ARGUMENT')) : forward(),
      ),
    );
    const file = fileOf('[{"k":"a","v":"first"},{"k":"a","v":"second"},{"k":"b","v":"refused"}]', 'Item.json');
    const upload = await longshore('upload', file, '--key', 'k', '--if-exists', 'replace', place.via(relay.address));
    expect(upload.json).toMatchObject({ written: 1, rejected: 2 });
    isRefusing = false;
    expect((await longshore('retry', upload.json.job)).json).toMatchObject({ written: 1, rejected: 1 });
    expect(await place.read()).toMatchObject([{ v: 'first' }, { v: 'refused' }]);
  });
});

describe.skipIf(lacksCorpus())('real MediaWiki dumps', () => {
  test.each([
    ['enwiki-sample.xml.bz2', 206, 0],
    ['bgwiki-sample.xml.bz2', 3, 0],
    ['enwikiquote-2011-truncated.xml', 3, 1],
  ])('%s gives %i pages keyed by MD5, and exits %i', async (name, pages, status) => {
    const rules =
      'key: { hash: md5, from: [title, revision/text] }\nothers: skip\nproperties:\n  title: { type: string }\n  text: { from: revision/text, type: string, indexed: false }';
    const upload = await longshore('upload', path.join(corpus, 'mediawiki', name), mapping(rules), '--sandbox');
    expect([upload.status, upload.json.written, upload.json.rejected]).toEqual([status, pages, 0]);
    expect(
      (await sandbox.read()).filter(({ __key__ }) => /^Item\("[\da-f]{32}"\)$/.test(String(__key__))),
    ).toHaveLength(pages);
  });
});

test.each(['csv', 'json', 'xlsx', 'sqlite'])(
  "App Engine's db.Text is plain text in %s, and comes back as it was",
  async (ending) => {
    const texts = ['A long story', 'Another', ''];
    await sandbox.put(
      texts.map((text, at) => ({ key: `Item(${at + 1})`, properties: { text: makeValue('string', text, false, 15) } })),
    );
    const [file, back] = [scratch(`out.${ending}`), newPlace('sandbox', { namespace: 'back' })];
    await longshore('download', file, '--kind', 'Item', '--sandbox');
    expect((await readAll(file, ending === 'sqlite' ? { table: 'Item' } : {})).rows[0]).toContain('A long story');
    await longshore('upload', file, back.flags);
    expect(await back.read()).toEqual(await sandbox.read());
  },
);

test.each([
  ['sparse.ndjson', (at: number) => `{"k${at}":${at},"k0":0}\n`, '{"k0":0}\n', ''],
  ['sparse.xml', (at: number) => `<a><k${at}>${at}</k${at}><k0>0</k0></a>`, '<r><a><k0>0</k0></a>', '</r>'],
])('%s is staged in room that grows with its values, not its columns', async (name, record, opening, closing) => {
  const text = opening + Array.from({ length: 2000 }, (_, at) => record(at + 1)).join('') + closing;
  const { layout } = await openFile(fileOf(text, name));
  expect(layout.columns).toHaveLength(2001);
  expect(fs.statSync(layout.staged!).size).toBeLessThan(5 * text.length);
});
