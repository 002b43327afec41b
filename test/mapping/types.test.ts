import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { PropertyRule } from '../../common/mapping.ts';
import { convert, convertColumn } from '../support/converting.ts';

const time = (iso: string) => ({ time: new Date(iso).toISOString().replace('Z', '000Z') });
const rejected = (code: string) => ({ rejected: code });

describe('inference', () => {
  test.each<[string[], unknown[]]>([
    [
      ['1', '-2', '', ' 3 '],
      [1n, -2n, null, 3n],
    ],
    [
      ['9007199254740993', '-9223372036854775808'],
      [9_007_199_254_740_993n, -(2n ** 63n)],
    ],
    [
      ['3.0', '4.0'],
      [3, 4],
    ],
    [
      ['22.50', '19', '1e-3', 'NaN', '-0.0'],
      [22.5, 19, 0.001, NaN, -0],
    ],
    [
      ['0.1', '0.30000000000000004', '0.10000000000000001'],
      [0.1, 0.1 + 0.2, 0.1],
    ],
    [
      ['1,395', '477'],
      [1395n, 477n],
    ],
    [
      ['1,234.5', '2'],
      [1234.5, 2],
    ],
    [
      ['TRUE', 'false', 'True'],
      [true, false, true],
    ],
    [
      ['2024-03-15', '2024/3/5 7:08', '2024年2月29日 13:04:05', '15 Mar 2024', 'March 15, 2024 1:00 PM'],
      ['2024-03-15', '2024-03-05T07:08Z', '2024-02-29T13:04:05Z', '2024-03-15', '2024-03-15T13:00Z'].map(time),
    ],
    [
      ['2024年3月15日 下午3:04', '2024-03-15T10:00:00+08:00', 'Fri, 15 Mar 2024 10:00:00 GMT'],
      ['2024-03-15T15:04Z', '2024-03-15T02:00Z', '2024-03-15T10:00Z'].map(time),
    ],
    [['03/04/2021', '31/01/2021'], ['2021-04-03', '2021-01-31'].map(time)],
    [['03/04/2021', '1/31/2021'], ['2021-03-04', '2021-01-31'].map(time)],
    [['2.99629, 73.00207'], [{ latitude: 2.99629, longitude: 73.00207 }]],
    [
      ['116.4,39.9', '87.6,43.8'],
      [
        { latitude: 39.9, longitude: 116.4 },
        { latitude: 43.8, longitude: 87.6 },
      ],
    ],
    [['Shelf("s1")/Area(42)'], [{ key: 'Shelf("s1")/Area(42)' }]],
    [
      ['{"n":9007199254740993,"x":1.0}', '[1,"a",null]'],
      [{ n: 9_007_199_254_740_993n, x: 1 }, [1n, 'a', null]],
    ],
  ])('%j', async (cells, values) => {
    expect((await convertColumn(cells)).values).toEqual(values);
  });

  test.each<[string[], string | undefined]>([
    [['007', '12'], 'leadingZero'],
    [['12345678901234567890'], 'tooManyDigits'],
    [['9007199254740993', '0.5'], 'nearMiss'],
    [['0.12345678901234567890'], 'tooManyDigits'],
    [['1', '2', 'N/A'], 'nearMiss'],
    [['03-04-2021'], 'ambiguousDate'],
    [['13/01/2021', '01/13/2021'], 'nearMiss'],
    [['3/4/21', '5/6/21'], 'shortYear'],
    [['2023-02-30'], undefined],
    [['+4915112345678', '+14155550123'], undefined],
    [['192.168.100.200'], undefined],
    [['12E3', '45E6'], undefined],
    [['yes', 'no'], undefined],
    [['[[1,2]]'], undefined],
    [['1e999'], 'tooManyDigits'],
  ])('%j stay strings (%s)', async (cells, reason) => {
    const { values, report } = await convertColumn(cells);
    expect(values).toEqual(cells);
    expect(report.notes[0]?.code).toBe(reason);
  });

  test('the near miss is offered, with its line', async () => {
    const { report } = await convertColumn(['1', '约70万', '3']);
    expect(report).toMatchObject({ offers: [{ type: 'integer' }], notes: [{ count: 1, line: 3, value: '约70万' }] });
  });

  test.each<[string, unknown[]]>([
    ['n;x\n1.234,5;a\n12,5;b', [1234.5, 12.5]],
    ['n;x\n1\u00a0234,5;a\n2;b', [1234.5, 2]],
    ['n;x\n1.395;2,5\n477;3', [1395n, 477n]],
    ['n;x\n1,395;2,5\n2;3', [1.395, 2]],
    ['n;x\n1.395;2.5\n2;3', [1.395, 2]],
    ['n;x\n1.395;a\n2;b', ['1.395', '2']],
    ['n\tx\n1,395\ta\n2\tb', ['1,395', '2']],
  ])('the decimal mark of %j', async (text, values) => {
    expect((await convert(text)).results.map((entity) => (entity as { n: unknown }).n)).toEqual(values);
  });

  test('one cell at the end of a large file decides the type and the index', async () => {
    const { proposal } = await convert(`n,text\n${'1,short\n'.repeat(200_000)}1.5,${'界'.repeat(501)}`);
    expect(proposal.mapping.properties).toMatchObject([{ type: 'double' }, { type: 'string', indexed: false }]);
  }, 60_000);

  test('a proposed mapping never rejects a cell', async () => {
    const piece = fc.constantFrom(
      '0',
      '1',
      '12',
      '395',
      '2024',
      '.',
      ',',
      '-',
      '/',
      ' ',
      'e',
      ':',
      '9007199254740993',
      'Mar',
      '[',
      ']',
      'true',
    );
    const column = fc.array(
      fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join('')),
      { minLength: 1, maxLength: 3 },
    );
    await fc.assert(
      fc.property(column, fc.constantFrom(',', ';', '\t'), async (cells, delimiter) => {
        for (const value of (await convertColumn(cells, undefined, { delimiter })).values)
          expect(value ?? {}).not.toHaveProperty('rejected');
      }),
      { numRuns: 600 },
    );
  });

  test('any integer, double or time comes back exactly', async () => {
    const integers = await fc.sample(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), 500);
    expect((await convertColumn(integers.map(String))).values).toEqual(integers);
    const doubles = (await fc.sample(fc.double(), 2000)).filter((double) => !Object.is(double, -0));
    expect((await convertColumn(doubles.map((double) => double.toExponential()))).values).toEqual(doubles);
    const times = (
      await fc.sample(fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true }), 2000)
    ).map((date) => date.toISOString());
    expect((await convertColumn(times)).values).toEqual(times.map(time));
  });
});

describe('rules', () => {
  test.each<[Omit<PropertyRule, 'name'>, string[], unknown[]]>([
    [
      { type: 'integer' },
      ['12.0', '1.5', '007', '1.23E+17', '9223372036854775808', 'x'],
      [12n, ...['doesNotFit', 'leadingZero', 'roundedBySpreadsheet', 'tooManyDigits', 'doesNotFit'].map(rejected)],
    ],
    [{ type: 'double' }, ['3', '12,5', '9007199254740993'], [3, 12.5, rejected('tooManyDigits')]],
    [{ type: 'double', decimal: 'comma' }, ['1.395', '1.5'], [1395, rejected('doesNotFit')]],
    [{ type: 'boolean' }, ['Yes', '0', '是', 'maybe'], [true, false, true, rejected('doesNotFit')]],
    [{ type: 'timestamp' }, ['31/01/2024', '03/04/2024'], [time('2024-01-31'), rejected('ambiguousDate')]],
    [
      { type: 'timestamp', format: 'yyyy年M月d日', zone: 'Asia/Shanghai' },
      ['1958年5月16日', '1988年7月1日'],
      [time('1958-05-15T16:00Z'), time('1988-06-30T15:00Z')],
    ],
    [{ type: 'timestamp', format: "dd/MM/yy 'at' h:mm a" }, ['03/04/68 at 12:30 am'], [time('2068-04-03T00:30Z')]],
    [
      { type: 'timestamp', zone: 'America/New_York' },
      ['2024-03-10 02:30', '2024-11-03 01:30', '2024-03-10 03:00', '2024-01-01T00:00Z'],
      [rejected('skippedTime'), time('2024-11-03T05:30Z'), time('2024-03-10T07:00Z'), time('2024-01-01')],
    ],
    [{ type: 'timestamp', zone: '+05:30' }, ['2024-01-01 05:30'], [time('2024-01-01')]],
    [
      { type: 'timestamp', format: 'unix-millis' },
      ['-1', '1700000000123'],
      [time('1969-12-31T23:59:59.999Z'), time('2023-11-14T22:13:20.123Z')],
    ],
    [{ type: 'geo' }, ['116.4, 39.9'], [rejected('geoOutOfRange')]],
    [{ type: 'key', kind: 'Shop', by: 'id' }, ['7', 'x'], [{ key: 'Shop(7)' }, rejected('notAnId')]],
    [
      { type: 'blob' },
      ['/+8=', '_-8', 'not base64!'],
      [Buffer.of(255, 239), Buffer.of(255, 239), rejected('doesNotFit')],
    ],
    [{ type: 'blob', encoding: 'hex' }, ['00ff', '0g'], [Buffer.of(0, 255), rejected('doesNotFit')]],
    [
      { type: 'json' },
      [
        '{"a":1,"a":2}',
        '{"__proto__":1}',
        '{"\\u005f_proto__":1}',
        '"\\ud800"',
        `${'['.repeat(50_000)}${']'.repeat(50_000)}`,
      ],
      ['notJson', 'reservedName', 'reservedName', 'brokenCharacter', 'notJson'].map(rejected),
    ],
    [{ type: 'integer', split: ';' }, ['1; 2;', '', '1;x'], [[1n, 2n, null], null, rejected('doesNotFit')]],
    [
      { type: 'string', split: ';', indexed: false, empty: 'keep' },
      ['a;b', ''],
      [[{ unindexed: 'a' }, { unindexed: 'b' }], []],
    ],
    [{ type: 'string', empty: 'keep' }, ['', ' '], ['', ' ']],
    [{ type: 'string', empty: 'omit' }, [''], [undefined]],
    [{ type: 'string' }, ['界'.repeat(500), `${'界'.repeat(500)}x`], ['界'.repeat(500), rejected('tooLongToIndex')]],
    [{ type: 'string', indexed: false }, ['x'.repeat(1_048_488)], [rejected('valueTooLong')]],
    [{ type: 'integer', split: ';' }, ['1;'.repeat(20_000) + '1'], [rejected('tooManyIndexed')]],
  ])('%j', async (rule, cells, values) => {
    expect((await convertColumn(cells, rule)).values).toEqual(values);
  });

  test('two columns make a point, and both empty make null', async () => {
    const text = 'name,经度,纬度\na,116.4,39.9\nb,,\nc,116.4,';
    expect((await convert(text)).proposal.coordinates).toEqual([{ latitude: '纬度', longitude: '经度' }]);
    const { results } = await convert(text, {
      mapping: { properties: [{ name: 'at', type: 'geo', latitude: '纬度', longitude: '经度' }] },
    });
    expect(results).toMatchObject([{ at: { latitude: 39.9, longitude: 116.4 } }, { at: null }, 'missingCoordinate']);
  });

  test('an entity over the limit is rejected, and its neighbours are untouched', async () => {
    const large = 'x'.repeat(600_000);
    expect((await convert(`id,a,b\n1,p,q\n2,${large},${large}\n3,r,s`, { wishes: { key: 'id' } })).results).toEqual([
      { __key__: 'Item(1)', a: { unindexed: 'p' }, b: { unindexed: 'q' } },
      'entityTooLarge',
      { __key__: 'Item(3)', a: { unindexed: 'r' }, b: { unindexed: 's' } },
    ]);
  });
});
