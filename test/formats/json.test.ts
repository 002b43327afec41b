import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import type { Reading } from '../../common/reading.ts';
import { MAX_RECORD_LENGTH } from '../../main/formats/documents/input.ts';
import { jsonReader } from '../../main/formats/json/reader.ts';
import { jsonWriter, ndjsonWriter } from '../../main/formats/json/writer.ts';
import { type Cell, readWith, rejectsOf, tableOf, writeWith } from '../support/documents.ts';

const read = (content: string | Uint8Array, reading?: Reading) => readWith(jsonReader, content, reading);
const n = (value: number) => ({ n: { literal: String(value) } });
const many = (count: number) => Array.from({ length: count }, (_, at) => ({ n: at }));

describe('cells', () => {
  test('keep their sort and spelling', async () => {
    const { records } = await read(
      '{"id":9223372036854775807,"d":1.0,"s":"1","e":"","z":null,"b":true,"o":{ "a" : [1.50, " x "] },"nan":NaN}\n{"b":false}',
    );
    expect(records).toEqual([
      {
        id: { literal: '9223372036854775807' },
        d: { literal: '1.0' },
        s: { text: '1' },
        e: { text: '' },
        z: null,
        b: { literal: 'true' },
        o: { literal: '{"a":[1.50," x "]}' },
        nan: 'NaN',
      },
      { b: { literal: 'false' } },
    ]);
  });

  test('an empty name is given one', async () => {
    expect((await read('{"":0,"a":1}')).columns).toEqual(['column_1', 'a']);
  });

  test('__proto__ is a name like any other', async () => {
    expect((await read('{"__proto__":1,"constructor":2}')).columns).toEqual(['__proto__', 'constructor']);
  });

  test.each([
    ['{"x":1,"\\u0078":1}', 'jsonRepeatedName'],
    ['{"x":[{"b":1,"b":1}]}', 'jsonRepeatedName'],
    ['{"x":[1.5,NaN]}', 'jsonNotFinite'],
    ['{"x":{"y":-Infinity}}', 'jsonNotFinite'],
    ['{"":1,"column_1":2}', 'jsonRepeatedName'],
    ['{"x":"\\ud800"}', 'brokenCharacter'],
    ['{"x":{"\\udc00":1}}', 'brokenCharacter'],
    ['{"x":"C:\\data"}', 'jsonBadString'],
    ['[1,2]', 'jsonNotAnObject'],
    ['null', null],
    ['{}', null],
  ])('%s costs only itself, and adds no column', async (record, problem) => {
    for (const file of [`[{"n":1},${record},{"n":2}]`, `{"n":1}\n${record}\n{"n":2}\n`])
      expect(await read(file)).toMatchObject({ records: [n(1), problem, n(2)], columns: ['n'], broken: undefined });
  });
});

describe('the records are found', () => {
  test.each([
    '[{"n":1},{"n":2}]',
    '\ufeff[\r\n  {"n": 1},\r\n  {"n": 2},\r\n]\r\n',
    '{"n":1}\n\n{"n":2}',
    '{"n":1},\r{"n":2},\r',
    '{"n":1}{"n":2}',
    '{\n  "n": 1\n}\n{\n  "n": 2\n}\n',
    '[{"n":1}]\n[{"n":2}]',
    '{"data":[{"n":1},{"n":2}]}',
    '{"count":2,"links":[{"a":1},{"a":2},{"a":3}],"result":{"people":[{"n":1},{"n":2}]},"next":null}',
    '{"type":"FeatureCollection","features":[{"n":1},{"n":2}]}',
  ])('in %j, and again in its rejects', async (file) => {
    const found = await read(file);
    expect(found).toMatchObject({ records: [n(1), n(2)], doubt: undefined, broken: undefined });
    expect(await read(await rejectsOf(jsonReader, found))).toMatchObject({ records: [n(1), n(2)], doubt: undefined });
  });

  test.each(['{"n":1}', '{"n":1,"tags":["a"],"none":[],"home":{"a":1}}', '{"__key__":"A(1)","items":[{"a":1}],"n":1}'])(
    'the lone object %s is one',
    async (file) => expect(await read(file)).toMatchObject({ records: [n(1)], doubt: undefined }),
  );

  test.each([
    ['{"id":7,"items":[{"n":1}]}', ['/items', '/']],
    ['{"cats":[{"n":1},{"n":2}],"dogs":[{"n":3}]}', ['/cats', '/dogs', '/']],
    ['{"pages":[{"n":1},{"n":2}],"tags":[{"n":3}]}', ['/pages', '/tags', '/']],
    ['{"home":{"n":1},"work":{"n":2}}', ['/*', '/']],
  ])('%s is in doubt until a path is given', async (file, choices) => {
    expect((await read(file)).doubt).toEqual({ code: 'recordsDoubt', choices });
    for (const records of choices) expect((await read(file, { records })).doubt).toBeUndefined();
  });

  test('a second table is noticed however late it comes', async () => {
    const first = Array(9).fill({ n: 'x'.repeat(1 << 20) });
    const { doubt } = await read(JSON.stringify({ first, second: many(2) }));
    expect(doubt).toEqual({ code: 'recordsDoubt', choices: ['/first', '/second', '/'] });
  });

  test('one line of NDJSON is a record', async () => {
    const found = await read('{"n":1,"parts":[{"a":1}]}\n', { format: 'ndjson' });
    expect(found).toMatchObject({ records: [n(1)], doubt: undefined });
  });

  test('under their IDs, which become a column', async () => {
    const found = await read('{"users":{"u/1":{"n":1}}}', { records: '/users/*' });
    const records = [{ _key: { text: 'u/1' }, ...n(1) }];
    expect(found.records).toEqual(records);
    expect(await read(await rejectsOf(jsonReader, found))).toMatchObject({ records, doubt: undefined });
  });

  test('in every page of several', async () => {
    const pages = '{"data":[{"n":1}]}\n{"data":[{"n":2}]}';
    expect((await read(pages, { records: 'data' })).records).toEqual([n(1), n(2)]);
  });

  test('a wrong path is not an empty file', async () => {
    expect((await read('{"data":[{"n":1}]}', { records: '/rows' })).doubt).toMatchObject({ code: 'noRecordsAt' });
    expect(await read('{"data":[]}', { records: '/data' })).toMatchObject({ records: [], doubt: undefined });
  });
});

describe('damage', () => {
  test.each(['{"n":', '{"n":"a', '{', '{"a":[', 'oops', '12 apples', '[INFO] go', "{'n':1}", '{"n":01}', '{"n":1,}'])(
    'the bad line %s costs only itself, wherever it is',
    async (bad) => {
      for (const place of [0, 1, 2]) {
        const file = `${['{"n":1}', '{"n":2}'].toSpliced(place, 0, bad).join('\r\n')}\r\n`;
        const records = [n(1), n(2)].toSpliced(place, 0, 'jsonBadLine' as never);
        const found = await read(file);
        expect(found).toMatchObject({ records, broken: undefined });
        expect(found.rows[place]).toMatchObject({ line: place + 1, raw: bad });
        expect((await read(await rejectsOf(jsonReader, found))).records).toEqual(records);
      }
    },
  );

  test('a file cut anywhere gives its whole records, and says so', async () => {
    const file = '{"data":[\n{"n":1},\n{"n":-2.5e+3,"s":"\\u00e9","t":[true]}\n]}';
    for (let end = file.indexOf('},') + 1; end < file.length; end++) {
      const { records, broken } = await read(file.slice(0, end));
      expect(broken?.code).toBe('documentCutOff');
      expect(records.length).toBe(end > file.lastIndexOf('}\n') ? 2 : 1);
    }
    expect(await read('{"n":1}\n{"n":tr')).toMatchObject({
      records: [n(1)],
      broken: { code: 'documentCutOff', line: 2 },
    });
  });

  test('a broken array or indented record stops the reading at its place', async () => {
    expect(await read('[{"n":1},\n {"n":2 "m":3},\n{"n":4}]')).toMatchObject({
      records: [n(1)],
      broken: { code: 'jsonBroken', line: 2, position: 9 },
    });
    expect(await read('{"n":1}\n{\n"n":oops,\n"parts":[\n{"n":9}\n]\n}')).toMatchObject({
      records: [n(1)],
      broken: { code: 'jsonBroken', line: 3 },
    });
    for (const file of ['<html>\n</html>', '// People\n[\n{"n":1},\n{"n":2}\n]'])
      expect(await read(file)).toMatchObject({ records: [], broken: { code: 'jsonBroken', line: 1 } });
  });

  test('bad bytes reject their record, now and in the rejects file', async () => {
    const file = Buffer.concat([Buffer.from('{"s":"\ufffd"}\n{"s":"a'), Buffer.of(0xff), Buffer.from('"}\n{"n":1}\n')]);
    const found = await read(file, { encoding: 'utf-8' });
    expect(found.records).toEqual([{ s: { text: '\ufffd' } }, 'badBytes', n(1)]);
    expect((await read(await rejectsOf(jsonReader, found))).records[1]).toBe('brokenCharacter');
  });

  test.each(
    [
      [`{"a":${'['.repeat(100_000)}`, 'nestedTooDeep', 'documentTooDeep'],
      [`{"a":"${'x'.repeat(3 * MAX_RECORD_LENGTH)}"}`, 'recordTooLong', 'documentRecordTooLong'],
    ].map(([record, ...codes]) => [...codes, record]),
  )('a record past a limit is refused as %s', async (ofLine, ofArray, record) => {
    expect((await read(`{"n":1}\n${record}\n{"n":2}`)).records).toEqual([n(1), ofLine, n(2)]);
    expect(await read(`[{"n":1},\n${record}]`)).toMatchObject({ records: [n(1)], broken: { code: ofArray, line: 2 } });
  });
});

test.each(['utf-8', 'utf-16le', 'utf-16be', 'gb18030'])(
  'a long file in %s is read across its pieces',
  async (encoding) => {
    const text = (at: number) => '中华人民共和国誠𠀀'.repeat(at === 7 ? 20_000 : 1 + (at % 5));
    const items = many(4000).map(({ n: at }) => `{"n":-${at}.5e+1,"s":"${text(at)}"}`);
    const found = await read(iconv.encode(`[${items.join(',\n')}]`, encoding, { addBOM: encoding.startsWith('utf') }));
    expect(found.encoding).toBe(encoding);
    expect(found.rows.map(({ line, raw }) => `${line}${raw}`)).toEqual(items.map((item, at) => `${at + 1}${item}`));
  },
);

/** But for the empty one, which is read as another. */
const anyName = fc.string({ unit: 'binary', minLength: 1 });

test('any array of objects is read as JSON.parse reads it, however it is indented', async () => {
  const record = fc.dictionary(anyName, fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(record), fc.constantFrom('', '\t', '  '), async (items, indent) => {
      const cellOf = (value: unknown) =>
        typeof value === 'string' ? { text: value } : { literal: JSON.stringify(value) };
      expect((await read(JSON.stringify(items, null, indent))).records).toEqual(
        items.map((item) =>
          Object.fromEntries(
            Object.entries(item).map(([name, value]) => [name, value === null ? null : cellOf(value)]),
          ),
        ),
      );
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('what is written is read back', async () => {
  const text = fc.string({ unit: 'binary' });
  const cell: fc.Arbitrary<Cell> = fc.oneof(
    fc.constant(null),
    fc.record({ text }),
    fc.record({ literal: fc.constantFrom('1.0', '-9223372036854775808', 'true', '[{"a":"b"}]') }),
  );
  const ways = fc.record({
    writer: fc.constantFrom(jsonWriter, ndjsonWriter),
    encoding: fc.constantFrom('utf-8', 'utf-16be', 'gbk', 'ascii', 'shift_jis' as const),
    records: fc.constantFrom('/', '/a/数据'),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.dictionary(anyName, cell, { minKeys: 1 })),
      ways,
      async (rows, { writer, ...writing }) => {
        const names = [...new Set(rows.flatMap(Object.keys))];
        const file = await writeWith(writer, names, rows, writing);
        const found = await read(file, writer.readBack(tableOf(names, writing)));
        expect(found.records).toEqual(rows);
        expect([found.broken, found.doubt]).toEqual([undefined, undefined]);
      },
    ),
    { seed: 2, numRuns: 150 },
  );
});

test('a JSON file has one record a line', async () => {
  const file = await writeWith(jsonWriter, ['n', 's'], [n(1), { s: { text: '' } }], { records: '/data' });
  expect(file.toString()).toBe('{"data":[\n{"n":1},\n{"s":""}\n]}\n');
});
