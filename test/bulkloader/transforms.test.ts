import { describe, expect, test } from 'vitest';
import { parseKeyPath } from '../../common/key-path.ts';
import { describeProblem } from '../../common/messages/index.ts';
import type { Failure } from '../../common/problems.ts';
import { makeValue, type Value } from '../../main/datastore/values.ts';
import { parseConfig } from '../../main/mapping/bulkloader/config.ts';
import { NOWHERE } from '../../main/mapping/bulkloader/environment.ts';
import { pythonOutput } from '../../main/mapping/bulkloader/exporting.ts';
import { mappingOf, transformerNamed } from '../../main/mapping/bulkloader/load.ts';
import { convert } from '../support/converting.ts';
import { integer, NULL, string } from '../support/values.ts';
import { configOf, item } from './support.ts';

const mappingIn = (config: string) => mappingOf(parseConfig(config, 'c.yaml'), 0, 'upload', []);

async function imported(config: string, text: string) {
  const mapping = mappingIn(config);
  return (await convert(text, { reading: mapping.source, mapping })).results;
}

const old = (meaning: number, of: unknown) => ({ meaning, of });
const text = (of: string) => ({ unindexed: old(15, of) });
const FAILS = Symbol('rejected');

describe('on import', () => {
  // The transform and a cell; then what it makes of that cell, an empty one and a missing one.
  test.each<[string | undefined, string, ...unknown[]]>([
    [undefined, ' a ', ' a ', '', null],
    ['int', ' 007', 7n, FAILS, FAILS],
    ['int', '9223372036854775808', FAILS, FAILS, FAILS],
    ['transform.none_if_empty(long)', '-9223372036854775808L', -(2n ** 63n), null, null],
    ['transform.none_if_empty(int)', ' ', FAILS, null, null],
    ['float', '3', 3, FAILS, FAILS],
    ['str', '中', '中', '', null],
    ['transform.none_if_empty(unicode)', 'a', 'a', null, null],
    ['bool', 'False', false, false, false],
    ['transform.none_if_empty(bool)', '0', false, null, null],
    ['bool', 'anything', true, false, false],
    ['list', 'ab', ['a', 'b'], [], FAILS],
    ['db.Text', 'a', text('a'), text(''), text('')],
    ['transform.none_if_empty(google.appengine.ext.db.Text)', 'a', text('a'), null, null],
    ['db.Blob', 'a', ...['a', '', ''].map((each) => ({ unindexed: Buffer.from(each) }))],
    ['db.ByteString', 'a', ...['a', '', ''].map((each) => Buffer.from(each))],
    ['db.Link', 'http://a.example/', old(2, 'http://a.example/'), FAILS, FAILS],
    ['db.Link', 'mailto:a@a.example', FAILS, FAILS, FAILS],
    ['db.Email', 'a', old(8, 'a'), FAILS, FAILS],
    ['db.Category', 'a', old(1, 'a'), FAILS, FAILS],
    ['db.PhoneNumber', '1', old(11, '1'), FAILS, FAILS],
    ['db.PostalAddress', 'a', old(12, 'a'), FAILS, FAILS],
    ['db.IM', 'xmpp a', old(10, 'xmpp a'), FAILS, FAILS],
    ['db.IM', 'icq a', FAILS, FAILS, FAILS],
    ['db.Rating', '100', old(13, 100n), FAILS, FAILS],
    ['db.Rating', '101', FAILS, FAILS, FAILS],
    ['db.GeoPt', '1.5, -2', { latitude: 1.5, longitude: -2 }, FAILS, FAILS],
    ['db.GeoPt', '91,0', FAILS, FAILS, FAILS],
    [
      'users.User',
      'a@b',
      old(20, { auth_domain: { unindexed: 'gmail.com' }, email: { unindexed: 'a@b' } }),
      FAILS,
      FAILS,
    ],
    [
      'datastore.Key',
      'agZzfmRlbW9yDwsSAUEiAXgMCxIBQhgFDKIBAm5z',
      { key: 'A("x")/B(5)', namespaceId: 'ns' },
      FAILS,
      FAILS,
    ],
    ["transform.create_foreign_key('A')", '1', { key: 'A("1")' }, FAILS, FAILS],
    ["transform.create_foreign_key('A', key_is_id=True)", '1', { key: 'A(1)' }, FAILS, FAILS],
    [
      "transform.create_deep_key(('A', 'k'), ('B', transform.CURRENT_PROPERTY, True))",
      '2',
      { key: 'A("r")/B(2)' },
      FAILS,
      FAILS,
    ],
    ["transform.none_if_empty(transform.create_deep_key(('A', 'nowhere')))", '2', FAILS, null, null],
    ['transform.blobproperty_from_base64', 'YW I=', { unindexed: Buffer.from('ab') }, null, null],
    ['transform.bytestring_from_base64', 'YWI', FAILS, null, null],
    ["transform.import_date_time('%d.%m.%y %f')", '1.2.69 12', { time: '1969-02-01T00:00:00.120000Z' }, null, null],
    [String.raw`transform.regexp_extract('(\d+)')`, 'a1', null, null, null],
    [String.raw`transform.regexp_extract('(a)(\d+)', re.search, group=2)`, 'xa1', '1', null, null],
    [String.raw`transform.regexp_to_list('\d')`, 'a12', ['1', '2'], null, null],
    ["transform.regexp_to_list('(a)(b)')", 'ab', FAILS, null, null],
    ["transform.regexp_bool('true', re.IGNORECASE)", 'TRUEish', true, false, FAILS],
    ["transform.split_string(delimeter=';')", 'a; ;', ['a', ' ', ''], [''], FAILS],
    ["transform.list_from_multiproperty('k', 'v', 'nowhere')", 'a', ['r', 'a'], ['r'], ['r']],
    ["transform.empty_if_none(lambda x: x + '!')", 'a', 'a!', '!', ''],
    ['lambda x: [db.Text(x), 1]', 'a', ...['a', '', ''].map((each) => [1n, text(each)])],
    [
      'lambda a: db.GeoPt(**json.loads(a)) if a else None',
      '{"lat": 1, "lon": 2}',
      { latitude: 1, longitude: 2 },
      null,
      null,
    ],
    ["lambda x: len(x) > 0 and eval(x) or ''", "[u'a', 1L]", ['a', 1n], '', FAILS],
    ['json.loads', '{}', FAILS, FAILS, FAILS],
    [
      "lambda x, bulkload_state: db.Key.from_path('A', bulkload_state.current_dictionary['k'], 'B', x)",
      'b',
      { key: 'A("r")/B("b")' },
      FAILS,
      FAILS,
    ],
  ])('%s of "%s"', async (transform, cell, ...expected) => {
    const results = await imported(
      configOf([item('k'), item('v', transform)]),
      `k,v\nr,"${cell.replaceAll('"', '""')}"\nr,\nr\n`,
    );
    expect(results.map((each) => (typeof each === 'string' ? FAILS : each.v))).toEqual(expected);
  });

  test.each([
    [undefined, '12', 'Item("12")'],
    ['int', '12', 'Item(12)'],
    ['int', '-1', 'pythonRefuses'],
    [undefined, '', 'emptyKey'],
    ["lambda x: db.Key.from_path('A', 1, 'Other', x)", 'b', 'A(1)/Item("b")'],
    ['db.Key', 'agZzfmRlbW9yBwsSAUEYAQw', 'Item(1)'],
    ['db.Key', 'agZzfmRlbW9yDwsSAUEiAXgMCxIBQhgFDKIBAm5z', 'parentElsewhere'],
  ])('a key by %s of "%s"', async (transform, cell, expected) => {
    const [result] = await imported(configOf([item('__key__', transform), item('v')]), `key,v\n${cell},a\n`);
    expect(typeof result === 'string' ? result : result!.__key__).toBe(expected);
  });

  test('a template wins over the column, and an item that only exports is null', async () => {
    const items = [
      { ...item('v', 'lambda x: x.upper()'), import_template: "%(k)s'%(v)s%%" },
      { property: 'k', export: [{ external_name: 'k' }] },
      { property: 'n', import_template: '%(__record_number__)s', import_transform: 'int' },
    ];
    expect(await imported(configOf(items), 'k,v\na,b\n\n"c\n",d\n')).toMatchObject([
      { v: "A'B%", k: null, n: 1n },
      { v: "C\n'D%", k: null, n: 2n },
    ]);
  });

  test('an expression that would never end is stopped, even while the config loads', () => {
    const endless = `re.match('(a+)+$', 'a' * 60 + '!') or int`;
    expect(() => mappingIn(configOf([item('v', endless)]))).toThrow(/stopped after 5 seconds/);
  });

  test('a byte order mark and a line separator change nothing', async () => {
    const config = configOf([item('a'), item('b')], {
      connector_options: { encoding: 'utf-8', import_options: { dialect: 'excel-tab' } },
    });
    expect(await imported(config, '\ufeffa\tb\n1\u2028\t=2,\f\n')).toMatchObject([{ a: '1\u2028', b: '=2,\f' }]);
  });

  test('XML gives the first of repeated elements, null for an empty one, and lists of children', async () => {
    const xml = (style: string, xpath_to_nodes: string, items: object[]) =>
      imported(
        configOf(items, { connector: 'simplexml', connector_options: { style, xpath_to_nodes } }),
        '<r><p a="" b="2"><a> x </a><a>y</a><b/><ts><t>1</t><t/></ts></p><p><ts><t>3</t></ts></p></r>',
      );
    const lists = [
      item('all', "transform.list_from_child_node('ts/t')"),
      item('some', "transform.list_from_child_node('.//t', True)"),
    ];
    expect(await xml('element_centric', '/r/p', [item('a'), item('b'), ...lists])).toMatchObject([
      { a: ' x ', b: null, all: ['1', ''], some: ['1'] },
      { a: null, b: null, all: ['3'], some: ['3'] },
    ]);
    const number = { property: 'n', external_name: '__record_number__' };
    expect(
      await xml('attribute_centric', 'p', [item('a'), item('b', 'transform.none_if_empty(int)'), number]),
    ).toMatchObject([
      { a: '', b: 2n, n: '1' },
      { a: null, b: null, n: '2' },
    ]);
    await expect(xml('element_centric', '/other/p', [item('a')])).rejects.toMatchObject({
      problem: { code: 'noRecordsAt' },
    });
  });

  test('a file with none of the columns is refused', async () => {
    await expect(imported(configOf([item('a')]), 'b\n1\n')).rejects.toMatchObject({
      problem: { code: 'missingColumns' },
    });
  });
});

describe('on export', () => {
  const key = (path: string) =>
    makeValue('key', { partition: { ...NOWHERE, project: 'demo' }, path: parseKeyPath(path)! });
  const list = (...values: Value[]) => makeValue('array', values);
  const time = (nanos: number) => makeValue('timestamp', { seconds: 1_577_934_245, nanos });
  const user = makeValue(
    'entity',
    { key: undefined, properties: new Map([['email', string('a@gmail.com')]]) },
    true,
    20,
  );
  test.each<[string, Value | undefined, string]>([
    ['str', undefined, ''],
    ['str', NULL, ''],
    ['str', makeValue('boolean', true), 'True'],
    ['str', makeValue('double', 1_234_567.123_456_789), '1234567.123456789'],
    ['str', makeValue('double', 3), '3.0'],
    ['str', time(0), '2020-01-02 03:04:05'],
    ['str', time(6000), '2020-01-02 03:04:05.000006'],
    ['str', key('A(1)'), 'agZzfmRlbW9yBwsSAUEYAQw'],
    ['str', makeValue('geo', { latitude: 1, longitude: -2.5 }), '1.0,-2.5'],
    ['str', user, 'a@gmail.com'],
    ['str', list(string('a'), integer(1), NULL), "[u'a', 1L, None]"],
    ['str', makeValue('entity', { key: undefined, properties: new Map([['a', integer(1)]]) }), '{"a":1}'],
    ['str', makeValue('blob', Buffer.of(255)), 'pythonRefuses'],
    ['base64.b64encode', makeValue('blob', Buffer.of(255)), '/w=='],
    ['base64.b64encode', NULL, ''],
    ["transform.export_date_time('%d/%m/%y')", time(0), '02/01/20'],
    ['transform.key_id_or_name_as_string', key('A("x")/B(5)'), '5'],
    ['transform.key_id_or_name_as_string_n(0)', key('A("x")/B(5)'), 'x'],
    ['transform.key_id_or_name_as_string_n(2)', key('A("x")/B(5)'), 'pythonRefuses'],
    ['transform.key_type', key('A("x")/B(5)'), 'ID'],
    ['transform.key_type_n(-2)', key('A("x")/B(5)'), 'name'],
    ['transform.key_kind', key('A("x")/B(5)'), 'B'],
    ['transform.key_kind_n(0)', NULL, ''],
    ['datastore.Key.name', key('A("x")'), 'x'],
    ['datastore.Key.name', NULL, ''],
    ['lambda x: x.lower()', undefined, ''],
    ["lambda x: x or 'none'", NULL, 'none'],
    ['datastore.Key.name', key('A(1)'), 'pythonGaveNothing'],
    ["transform.join_list(';')", list(string('a'), string('b')), 'a;b'],
    ["transform.join_list(';')", list(integer(1)), 'pythonRefuses'],
    ['transform.property_from_list(1)', list(string('a'), integer(2)), '2'],
    ['transform.property_from_list(2)', list(string('a')), ''],
    [
      "lambda a: json.dumps({'lat': a.lat}) if a else ''",
      makeValue('geo', { latitude: 1, longitude: 2 }),
      '{"lat": 1.0}',
    ],
  ])('%s, case %#', (python, value, expected) => {
    const result = pythonOutput(python, { partition: 's~' }, NOWHERE)(value, { key: undefined, properties: new Map() });
    expect('code' in result ? result.code : result.value).toBe(expected);
  });
});

describe('a config', () => {
  const withItem = (lines: string, preamble = '') =>
    `${preamble}transformers:\n- kind: A\n  connector: csv\n  property_map:\n  - property: a\n    external_name: a\n${lines}\n`;
  const complaint = (config: string) => {
    try {
      return mappingIn(config);
    } catch (error) {
      return describeProblem((error as Failure).problem);
    }
  };

  test.each([
    ['    import_tranform: int', /line 7: .*import_tranform/],
    ['    external_name: b', /line 7: .*unique/],
    ['  - property: a\n    external_name: b', /line 7: .*"a"/],
    ['  - property: b', /line 7: .*external_name, import_template or export/],
    ['    import_transform: int(', /line 7: .*Python expression/],
    ["    import_transform: transform.import_date_time('%z')", /line 7: .*%z/],
    ["    import_transform: transform.create_deep_key(('A',))", /line 7: create_deep_key/],
    ['    import_transform: transform.none_if_empty()', /line 7: .*none_if_empty\(fn\)/],
    ['    import_transform: "5"', /line 7: 5 is not a function/],
    ['    import_transform: my.helpers.list_of(int)', /line 7: my .*converters\.list_of_int\(text, row\)/],
    ['  post_import_function: helpers.finish', /line 7: helpers\.finish .*record\(entity, row\)/],
    ['  connector_options:\n    encoding: rot13', /line 8: encoding/],
    ['  connector_options:\n    skip_import_header_row: no', /line 8: .*column_list/],
  ])('names the line of %j', (lines, message) => expect(complaint(withItem(lines))).toMatch(message));

  test('binds the names that its preamble gives, and minds no import that it does not use', () => {
    const preamble =
      'python_preamble:\n- import: models\n- import: mine.db\n- import: google.appengine.ext.db\n  as: types\n';
    expect(complaint(withItem('    import_transform: types.Text', preamble))).toMatchObject({
      properties: [{ indexed: false }],
    });
    expect(complaint(withItem('    import_transform: db.Text', preamble))).toMatch(/line 12: db .*converters\.Text/);
  });

  test('keeps names as they are spelled, and makes a plain rule of plain text', () => {
    const { properties } = mappingIn(withItem('  - property: 010\n    external_name: no\n    import_transform:'));
    expect(properties[1]).toEqual({ name: '010', from: 'no', type: 'string', empty: 'keep' });
  });

  test('is searched by name on upload and by kind on download, and the last match wins', () => {
    const entries = ['kind: A', 'kind: A, name: wide', 'kind: B', 'kind: B'].map((each) => `{${each}, connector: csv}`);
    const config = parseConfig(`transformers: [${entries.join()}]`, 'c.yaml');
    const found = [
      transformerNamed(config, 'A', 'upload'),
      transformerNamed(config, 'A', 'download'),
      transformerNamed(config, 'B', 'upload'),
    ];
    expect(found).toEqual([0, 1, 3]);
  });
});
