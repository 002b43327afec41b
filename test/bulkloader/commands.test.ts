import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { asOwnOptions } from '../../main/cli/old-options.ts';
import { sortableKey } from '../../main/datastore/key-order.ts';
import { makeValue, type Value } from '../../main/datastore/values.ts';
import { identifier, name, valuesIn } from '../support/arbitraries.ts';
import { BACKUP_PROJECT, dumpOf } from '../support/backups.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { describeOn, newPlace, type Place } from '../support/places.ts';
import { integer, NULL, string } from '../support/values.ts';
import { configOf, downloadData, item, uploadData } from './support.ts';

const KEY = item('__key__', undefined, 'transform.key_id_or_name_as_string');
const list = (...values: Value[]) => makeValue('array', values);
const keyIn = ({ partition }: Place, id: string) => makeValue('key', { partition, path: [{ kind: 'Other', id }] });

describe('upload_data', () => {
  test('replaces, lets a later row win, stores a bare key, and can be undone', async () => {
    const place = newPlace();
    await place.put([{ key: 'Item("a")', properties: { old: integer(1) } }]);
    const result = await uploadData(configOf([KEY, item('v')]), 'key,v\na,1\na,2\n', place.flags, '--has_header');
    expect(totalsOf(result)).toEqual({ read: 2, written: 1, skipped: 1, rejected: 0 });
    expect(await place.read()).toEqual([{ __key__: 'Item("a")', v: '2' }]);
    await longshore('undo', result.json.job, '--yes');
    await uploadData(configOf([KEY]), 'key\nb\n', place.flags);
    expect(await place.read()).toEqual([{ __key__: 'Item("a")', old: 1n }, { __key__: 'Item("b")' }]);
  });

  test('drops the header of a config with a column list only when told, and says what the file lacks', async () => {
    const place = newPlace();
    const config = configOf([KEY, item('v')], { connector_options: { column_list: ['v'] } });
    const { stderr } = await uploadData(config, 'heading\n1\n', place.flags, '--has_header', '--num_threads=3');
    expect(stderr).toMatch(/--num_threads[^]*no column "key"/);
    await uploadData(config, '2\n', place.flags);
    expect((await place.read()).map(({ v }) => v as string).toSorted()).toEqual(['1', '2']);
  });

  test.each([
    ['csv', {}, 'v\n1\nx\n3\n'],
    [
      'simplexml',
      { xpath_to_nodes: '/r/p', style: 'element_centric' },
      '<r><p><v>1</v></p><p><v>x</v></p><p><v>3</v></p></r>',
    ],
  ])('keeps the number of a rejected %s record for its retry', async (connector, connector_options, input) => {
    const place = newPlace();
    const key = { property: '__key__', import_template: 'n%(__record_number__)s' };
    const { json, status } = await uploadData(
      configOf([key, item('v', 'int')], { connector, connector_options }),
      input,
      place.flags,
    );
    expect(status).toBe(3);
    fs.writeFileSync(json.rejectsFile, fs.readFileSync(json.rejectsFile, 'utf8').replace(/(?<=[,>])x(?=\n|<)/, '2'));
    expect(await longshore('retry', json.job)).toMatchObject({ status: 0 });
    expect(await place.read()).toEqual([1, 2, 3].map((n) => ({ __key__: `Item("n${n}")`, v: BigInt(n) })));
  });

  test('does not send a file again under the same --db_filename', async () => {
    const place = newPlace();
    const args = [
      'upload_data',
      '--config_file',
      fileOf(configOf([item('v')]), 'c.yaml'),
      '--kind=Item',
      '--db_filename',
      scratch('progress'),
    ];
    const first = await longshore(args, '--filename', fileOf('v\n1\n'), place.flags);
    expect(await longshore(args, '--filename', scratch('Item.csv'), place.flags)).toMatchObject({
      status: 0,
      json: { job: first.json.job },
    });
    expect(await longshore(args, '--filename', fileOf('v\n2\n', 'other.csv'), place.flags)).toMatchObject({
      status: 2,
    });
    expect(await place.read()).toHaveLength(1);
  });

  test("asks for a hook in place of the user's module, and then runs it", async () => {
    const place = newPlace();
    const config = configOf([KEY, item('v', 'mine.doubled', 'mine.halved')], { post_import_function: 'mine.finish' });
    expect(await uploadData(config, 'key,v\na,2\n', place.flags)).toMatchObject({
      status: 2,
      json: { error: { line: 12 } },
    });
    const hooks = fileOf(
      `let by;
      export const initialize = ({ options }) => (by = options);
      export const converters = { doubled: (text) => text * 2 };
      export const formatters = { halved: (value) => value / 2 };
      export const record = (entity) => ({ ...entity, properties: { ...entity.properties, by } });`,
      'hooks.mjs',
    );
    await uploadData(config, 'key,v\na,2\n', place.flags, '--hooks', hooks, '--loader_opts=me');
    expect(await place.read()).toEqual([{ __key__: 'Item("a")', v: 4n, by: 'me' }]);
    expect((await downloadData(config, place.flags, '--hooks', hooks)).text).toBe('key,v\r\na,2\r\n');

    // Nor can a saved mapping leave the function out.
    await longshore(
      'convert_bulkloader_config',
      '--config_file',
      fileOf(configOf([KEY], { post_import_function: 'mine.finish' }), 'c.yaml'),
      '--filename',
      scratch('m.yaml'),
    );
    const { json } = await longshore('upload', fileOf('key\nb\n'), '--mapping', scratch('m.yaml'), place.flags);
    expect(json.error).toMatchObject({ code: 'hooksNeeded', name: 'record' });
  });
});

describe('the old flags', () => {
  test.each([
    [{ url: 'https://my-app.appspot.com/_ah/remote_api' }, { project: 'my-app' }],
    [{ url: 'http://v2-dot-api-dot-my-app.uc.r.appspot.com/remote_api' }, { project: 'my-app' }],
    [{ url: '2.latest.my-app.appspot.com/remote_api' }, { project: 'my-app' }],
    [{ url: 'https://www.example.com/remote_api', application: 's~example.com:app' }, { project: 'example.com:app' }],
    [{ url: 'http://localhost:8080/remote_api', application: 'dev~app', emulator: 'localhost:1' }, { project: 'app' }],
    [
      { rps_limit: '500', http_limit: '20', bandwidth_limit: '250000' },
      { rate: '200', bandwidth: '250000' },
    ],
    [
      { rps_limit: '0', bandwidth_limit: '0' },
      { rate: undefined, bandwidth: undefined },
    ],
  ])('%j', (options, own) => expect(asOwnOptions(options, undefined).own).toMatchObject(own));

  test.each([
    [{ url: 'http://localhost:8080/remote_api', application: 'app' }, 'developmentServer'],
    [{ url: 'http://devbox:8080/remote_api', application: 'app' }, 'developmentServer'],
    [{ server: 'localhost:8080', application: 'app' }, 'developmentServer'],
    [{ application: 'dev~app' }, 'developmentServer'],
    [{ url: 'https://my-app.appspot.com.example.com/' }, 'noApplication'],
    [{ rps_limit: 'many' }, 'rps_limit'],
  ])('%j is refused', (options, code) => expect(() => asOwnOptions(options, undefined)).toThrow(code));

  test('may be cut short, and may come before the command', async () => {
    const place = newPlace();
    const flags = [`--config=${fileOf(configOf([item('a')]), 'short.yaml')}`, '--file', fileOf('a\n1\n'), '--app=x'];
    await longshore(flags, 'upload_data', '--kind=Item', place.flags);
    expect(await place.read()).toMatchObject([{ a: '1' }]);
  });

  test("an app's folder names the project", () => {
    const folder = path.dirname(fileOf('application: my-app\nversion: 1\n', 'app.yaml'));
    expect(asOwnOptions({}, folder).own.project).toBe('my-app');
  });
});

describe('download_data', () => {
  const filled = async () => {
    const place = newPlace();
    await place.put([
      {
        key: 'Item("a")',
        properties: { n: integer(10), t: string('{"meaning": "=1"}'), l: list(string('x'), string('<y>')) },
      },
      { key: 'Item("b")', properties: { n: integer(9), t: NULL, l: list() } },
      { key: 'Item("c")', properties: { n: integer(9) } },
    ]);
    return place;
  };

  test('writes CSV as the old tool did, with nothing beside it and over nothing', async () => {
    const place = await filled();
    const items = [
      KEY,
      { ...item('t'), default_value: 'none' },
      {
        property: 'l',
        export: [0, 1].map((at) => ({
          external_name: `l${at}`,
          export_transform: `transform.property_from_list(${at})`,
        })),
      },
      { property: 'n', import_template: '%(key)s' },
    ];
    const { text, file } = await downloadData(configOf(items), place.flags);
    expect(text).toBe('key,t,l0,l1\r\na,"{""meaning"": ""=1""}",x,<y>\r\nb,,,\r\nc,none,,\r\n');
    expect(fs.existsSync(`${file}.mapping.yaml`)).toBe(false);
    expect(await longshore('download_data', '--filename', file, place.flags)).toMatchObject({ status: 2 });
  });

  test('follows the column list, the dialect and the sort key', async () => {
    const connector_options = { column_list: ['n', 'spare', 'key'], export_options: { delimiter: '|' } };
    const config = configOf([KEY, item('n')], {
      connector_options,
      sort_key_from_entity: "lambda entity: entity['n']",
    });
    expect((await downloadData(config, (await filled()).flags)).text).toBe('9||b\r\n9||c\r\n10||a\r\n');
  });

  test('writes XML that the same config reads back', async () => {
    const [from, to] = [await filled(), newPlace('sandbox', { namespace: 'to' })];
    const children = item(
      'l',
      "transform.list_from_child_node('l/i')",
      "transform.empty_if_none(transform.child_node_from_list('i'))",
    );
    const xml = (style: string, items: object[]) =>
      configOf(items, { connector: 'simplexml', connector_options: { xpath_to_nodes: '/r/p', style } });
    const { text } = await downloadData(xml('element_centric', [KEY, children]), from.flags);
    expect(text.replaceAll(/\n */g, '')).toContain(
      '<r><p><key>a</key><l><i>x</i><i>&lt;y&gt;</i></l></p><p><key>b</key></p>',
    );
    await uploadData(xml('element_centric', [KEY, children]), text, to.flags);
    expect((await to.read()).map(({ l }) => l)).toEqual([['x', '<y>'], [], []]);
    expect((await downloadData(xml('attribute_centric', [KEY, item('n')]), from.flags)).text).toContain(
      '<p key="a" n="10"/>',
    );
  });

  test('writes an empty item as an empty element, and rejects text that XML cannot hold', async () => {
    const place = newPlace();
    const items = (...texts: string[]) => ({
      l: makeValue(
        'array',
        texts.map((text) => string(text)),
      ),
    });
    await place.put([
      { key: 'Item(1)', properties: items('u', '', 'v') },
      { key: 'Item(2)', properties: items('a\vb') },
    ]);
    const config = configOf([item('l', undefined, "transform.child_node_from_list('i')")], {
      connector: 'simplexml',
      connector_options: { xpath_to_nodes: '/r/p', style: 'element_centric' },
    });
    const { text, json } = await downloadData(config, place.flags);
    expect(text.replaceAll(/\n */g, '')).toContain('<r><p><l><i>u</i><i/><i>v</i></l></p></r>');
    expect(json).toMatchObject({ written: 1, rejected: 1 });
  });

  test.each([
    ['text', '[\n{a  10%}\n{b   9%}\n{c   9%}\n]\n'],
    ['nonewline', '[{a  10%}{b   9%}{c   9%}]'],
  ])('writes simpletext in mode %s', async (mode, expected) => {
    const connector_options = { template: '{%(key)s %(n)3s%%}', prolog: '[', epilog: ']', mode };
    const config = configOf([KEY, item('n')], { connector: 'simpletext', connector_options });
    expect((await downloadData(config, (await filled()).flags)).text).toBe(expected);
  });

  test('puts blobs in files beside its output, and never above it', async () => {
    const place = newPlace();
    const blob = makeValue('blob', Buffer.from('bytes'), false);
    await place.put(
      ['a.jpg', '../../b.jpg'].map((file, at) => ({
        key: `Item(${at + 1})`,
        properties: { file: string(file), blob },
      })),
    );
    const { text } = await downloadData(
      configOf([item('blob', undefined, "transform.blob_to_file('file', 'images')")]),
      place.flags,
    );
    const names = text.trim().split('\r\n').slice(1);
    expect(names).toEqual(['images/a.jpg', expect.stringMatching(/^images\/[^/]*b\.jpg$/)]);
    for (const each of names) expect(fs.readFileSync(scratch(each), 'utf8')).toBe('bytes');
  });
});

describeOn(['sandbox', 'datastore'], 'with no config', (store) => {
  test('a dump of every kind restores elsewhere, keys and all', async () => {
    const [from, to] = [newPlace(store, { namespace: 'from' }), newPlace(store, { namespace: 'to' })];
    const entitiesIn = (place: Place) => [
      { key: 'Item(1)', properties: { link: keyIn(place, 'o'), text: makeValue('string', 'a', false, 15) } },
      { key: 'Other("o")' },
    ];
    await from.put(entitiesIn(from));
    await to.put([{ key: 'Item(1)', properties: { old: NULL } }]);
    expect(await longshore('download_data', '--filename', scratch('backup.csv'), from.flags)).toMatchObject({
      status: 0,
    });
    const restored = await longshore(
      '-A',
      to.project,
      'upload_data',
      '--filename',
      scratch('backup.csv'),
      '--kind=Item',
      to.flags,
    );
    expect(restored, restored.stderr).toMatchObject({ status: 0, json: { written: 2 } });
    expect([...(await to.read()), ...(await to.read('Other'))]).toEqual([
      {
        __key__: 'Item(1)',
        link: { key: 'Other("o")', namespaceId: 'to' },
        text: { unindexed: { meaning: 15, of: 'a' } },
      },
      { __key__: 'Other("o")' },
    ]);
    expect((await to.readRaw())[0]!.properties!.link!.keyValue!.partitionId!.projectId).toBe(to.project);
  });
});

test('an old dump is known by its content, and a table is not taken for one', async () => {
  const place = newPlace('sandbox', { namespace: 'to' });
  const link = makeValue('key', {
    partition: { project: BACKUP_PROJECT, database: '', namespace: '' },
    path: [{ kind: 'Other', id: 2 }],
  });
  const dump = dumpOf([{ key: 'Item(1)', properties: { link } }, { key: 'Other(2)' }], 'backup.dat');
  expect(await longshore('upload_data', '--filename', dump, place.flags)).toMatchObject({
    status: 0,
    json: { written: 2 },
  });
  expect(await place.read()).toEqual([{ __key__: 'Item(1)', link: { key: 'Other(2)', namespaceId: 'to' } }]);
  const table = await longshore('upload_data', '--filename', fileOf('a,b\n'), place.flags);
  expect(table).toMatchObject({ status: 2, json: { error: { code: 'configNeeded' } } });
});

describe('create_bulkloader_config', () => {
  /** The config that is made of what is in `from`, and what it carries into another namespace. */
  async function carried(from: Place, run: number) {
    const to = newPlace('sandbox', { namespace: `to${run}` });
    const file = scratch(`made${run}.yaml`);
    expect(await longshore('create_bulkloader_config', '--filename', file, from.flags)).toMatchObject({ status: 0 });
    const config = fs.readFileSync(file, 'utf8');
    const downloaded = await downloadData(config, from.flags);
    expect(downloaded, downloaded.stderr).toMatchObject({ status: 0 });
    const uploaded = await uploadData(config, downloaded.text, to.flags);
    expect(uploaded, uploaded.stderr).toMatchObject({ status: 0 });
    const spelled = async (place: Place) =>
      JSON.stringify(await place.read(), (field, each) =>
        field === 'namespaceId' && each === place.target.namespace
          ? 'home'
          : typeof each === 'bigint'
            ? `${each}n`
            : each,
      );
    expect(await spelled(to)).toBe(await spelled(from));
    return config;
  }

  test('uses the old functions where they lose nothing', async () => {
    const from = newPlace('sandbox', { namespace: 'from' });
    const properties = {
      at: makeValue('timestamp', { seconds: -3e9, nanos: 1000 }),
      body: makeValue('string', 'a', false, 15),
      key: keyIn(from, 'o'),
      n: integer(2n ** 60n),
      no: string('', false),
      tags: list(string('a')),
    };
    await from.put([
      { key: 'Item(1)', properties },
      { key: 'Item(2)', properties: { ...properties, key: NULL, rare: makeValue('double', 0.1) } },
    ]);
    expect((await carried(from, 0)).match(/(?<=import_transform: ).*/g)).toEqual([
      'transform.none_if_empty(int)',
      "transform.import_date_time('%Y-%m-%dT%H:%M:%S.%f')",
      'db.Text',
      "transform.none_if_empty(transform.create_foreign_key('Other'))",
      'transform.none_if_empty(int)',
      'longshore.unindexed(unicode)',
      'longshore.omit_if_empty(float)',
      "longshore.cell('json')",
    ]);
  });

  test('runs both ways unedited, whatever the entities', async () => {
    let run = 0;
    await fc.assert(
      fc.property(fc.noShrink(fc.integer()), async (seed) => {
        const from = newPlace('sandbox', { namespace: `from${++run}` });
        const { value } = valuesIn(from.partition);
        const columns = await fc.sample(fc.tuple(name, value, fc.nat(3)), { seed, numRuns: 60 });
        const cellIn = (usual: Value, mix: number) => {
          const alike = value
            .filter(({ type }) => type === usual.type)
            .map((each) => ({ ...each, indexed: each.indexed && usual.indexed }));
          return [
            fc.constant(usual),
            alike,
            fc.oneof(alike, fc.constantFrom(undefined, NULL)),
            fc.option(value, { nil: undefined }),
          ][mix]!;
        };
        const parents = fc.array(fc.record({ kind: name, id: identifier }), { maxLength: run % 2 });
        const rows = await fc.sample(
          fc.tuple(parents, identifier, fc.tuple(...columns.map(([, usual, mix]) => cellIn(usual, mix)))),
          { seed, numRuns: 5 },
        );
        const entities = rows.map(([above, id, cells]) => ({
          key: [...above, { kind: 'Item', id }],
          properties: new Map(cells.flatMap((cell, at) => (cell ? [[columns[at]![0], cell] as const] : []))),
        }));
        await from.put([...new Map(entities.map((entity) => [sortableKey(entity.key), entity])).values()]);
        await carried(from, run);
      }),
      { seed: 7, numRuns: 3 },
    );
  });
});
