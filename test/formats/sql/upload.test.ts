import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { longshore, totalsOf } from '../../support/command.ts';
import { newDatabase, type System, SYSTEMS } from '../../support/databases.ts';
import { fileOf } from '../../support/files.ts';
import { describeOnDatabases } from '../../support/on-databases.ts';
import { newPlace } from '../../support/places.ts';
import { integer } from '../../support/values.ts';

const time = (text: string) => ({ time: text });
const bytes = (...values: number[]) => Buffer.from(values);

/** A column's type, two values in SQL, and what each must become. */
type Case = [definition: string, sql: [string, string], stored: [unknown, unknown]];

const EVERYWHERE: Case[] = [
  ['BIGINT', ['9223372036854775807', '-9223372036854775808'], [2n ** 63n - 1n, -(2n ** 63n)]],
  ['DOUBLE PRECISION', ['3', '0.30000000000000004'], [3, 0.1 + 0.2]],
  ['TEXT', ["''", 'NULL'], ['', null]],
  ['VARCHAR(20)', ["'007'", "'12'"], ['007', '12']],
  ['VARCHAR(20)', ["'2024-01-02'", "'2024-01-03'"], ['2024-01-02', '2024-01-03']],
  ['BOOLEAN', ['TRUE', 'FALSE'], [true, false]],
  ['DATE', ["'2024-02-29'", 'NULL'], [time('2024-02-29T00:00:00.000000Z'), null]],
  ['DECIMAL(10,3)', ['1.395', '22.5'], [1.395, 22.5]],
  ['JSON', [`'{"n": 9007199254740993, "d": 1.0}'`, `'[1, "a"]'`], [{ d: 1, n: 9_007_199_254_740_993n }, [1n, 'a']]],
];

const CASES: Record<System, Case[]> = {
  sqlite: [
    ['TEXT', ["'a' || char(0) || 'b'", "char(65279) || '北京😀'"], ['a\0b', '\ufeff北京😀']],
    ['BLOB', ["x'00ff'", "x''"], [bytes(0, 255), bytes()]],
    ['BLOB', ["x'00ff'", "'AP8='"], [bytes(0, 255), 'AP8=']],
    ['', ['5', "'5'"], [5n, '5']],
    ['', ['9007199254740993', '2.5'], [9_007_199_254_740_993n, 2.5]],
    ['NUMERIC', ['5.0', '2.5'], [5, 2.5]],
    ['', ["x'01'", '2.5'], [bytes(1), 2.5]],
    ['INTEGER', ['7', "'N/A'"], [7n, 'N/A']],
    ['DATETIME', ["'2024-05-06 07:08:09.123456'", 'NULL'], [time('2024-05-06T07:08:09.123456Z'), null]],
  ],
  mysql: [
    ['TEXT CHARACTER SET utf8mb4', ["'a\\0b'", "'\ufeff北京😀'"], ['a\0b', '\ufeff北京😀']],
    ['TEXT CHARACTER SET latin1', ["'café €'", "' '"], ['café €', ' ']],
    ['BIGINT UNSIGNED', ['18446744073709551615', '1'], ['18446744073709551615', '1']],
    ['INT UNSIGNED', ['4294967295', '0'], [4_294_967_295n, 0n]],
    ['TINYINT(1)', ['1', '7'], [1n, 7n]],
    ['BIT(12)', ["b'101'", '0'], [5n, 0n]],
    ['FLOAT', ['0.1', '1.2345678'], [0.1, 1.2345678]],
    ['DECIMAL(30,10)', ['12345678901234567890.0123456789', '1'], ['12345678901234567890.0123456789', '1.0000000000']],
    ['DATETIME(6)', ["'2024-05-06 07:08:09.000456'", 'NULL'], [time('2024-05-06T07:08:09.000456Z'), null]],
    ['TIMESTAMP(3) NULL', ["'2024-05-06 08:00:00.5'", 'NULL'], [time('2024-05-06T00:00:00.500000Z'), null]],
    ['DATE', ["'0000-00-00'", "'2024-01-02'"], ['0000-00-00', '2024-01-02']],
    ['TIME(6)', ["'-837:59:59.000001'", "'00:00:01'"], ['-837:59:59.000001', '00:00:01.000000']],
    ['VARBINARY(9)', ["x'00ff'", "x''"], [bytes(0, 255), bytes()]],
    ["ENUM('1','b')", ["'1'", "'b'"], ['1', 'b']],
    ['POINT', ['POINT(0, 0)', 'NULL'], [bytes(0, 0, 0, 0, 1, 1, ...Array<number>(19).fill(0)), null]],
  ],
  postgres: [
    ['TEXT', ["'\ufeff北京😀'", "' '"], ['\ufeff北京😀', ' ']],
    ['REAL', ['0.1', "'NaN'"], [0.1, NaN]],
    ['NUMERIC', ['12345678901234567890.0123456789', '1'], ['12345678901234567890.0123456789', '1']],
    ['NUMERIC', ['2', '2.5'], [2, 2.5]],
    ['TIMESTAMPTZ', ["'2024-05-06 07:08:09.000456+05:30'", 'NULL'], [time('2024-05-06T01:38:09.000456Z'), null]],
    ['TIMESTAMP', ["'infinity'", "'2024-01-02'"], ['infinity', '2024-01-02 00:00:00']],
    ['BYTEA', ["'\\x00ff'", "''"], [bytes(0, 255), bytes()]],
    ['BIGINT[]', ["'{9007199254740993,NULL}'", "'{}'"], [[9_007_199_254_740_993n, null], []]],
    ['TEXT[]', [`'{"a,\\"b","NULL",""}'`, 'NULL'], [['a,"b', 'NULL', ''], null]],
    ['FLOAT8[]', ["'{1,2.5}'", "'{Infinity}'"], [[1, 2.5], [Infinity]]],
    ['TIMESTAMPTZ[]', [`'{"2024-01-02 03:04:05+00"}'`, 'NULL'], [[time('2024-01-02T03:04:05.000000Z')], null]],
    ['JSONB', [`'"text"'`, "'5'"], ['text', 5n]],
    ['INTERVAL', ["'1 day'", 'NULL'], ['1 day', null]],
  ],
};

describeOnDatabases(SYSTEMS, 'an upload from a database', (system) => {
  test('keeps the value of every type of column', async () => {
    const [{ place, run }, to] = [await newDatabase(system), newPlace()];
    const cases = [...EVERYWHERE, ...CASES[system]];
    const nameOf = (at: number) => `c${at} ${cases[at]![0].slice(0, 12)}`.trim();
    await run(`CREATE TABLE "Item" (id INTEGER, ${cases.map(([type], at) => `"${nameOf(at)}" ${type}`).join()})`);
    for (const row of [0, 1])
      await run(`INSERT INTO "Item" VALUES (${row + 1}, ${cases.map(([, sql]) => sql[row]).join()})`);

    expect(await longshore('upload', place, '--key', 'id', to.flags)).toMatchObject({ status: 0 });
    expect(await to.read()).toEqual(
      [0, 1].map((row) => ({
        __key__: `Item(${row + 1})`,
        ...Object.fromEntries(cases.map(([, , stored], at) => [nameOf(at), stored[row]])),
      })),
    );
  });

  test('reads the table or the query that is chosen, and can change nothing', async () => {
    const [{ place, run }, to] = [await newDatabase(system), newPlace()];
    await run(
      'CREATE TABLE digits (n INTEGER); CREATE TABLE "odd `""name" (n INTEGER)'.replace(
        system === 'mysql' ? '`""' : '\0',
        '``',
      ),
    );
    await run('INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)');
    const unchosen = await longshore('upload', place, to.flags);
    expect(unchosen).toMatchObject({ status: 2, json: { error: { code: 'chooseTable' } } });
    const [, odd] = unchosen.json.error.tables;
    expect((await longshore('inspect', place, '--table', odd.toUpperCase())).json).toMatchObject({ rows: 0 });

    const query = `SELECT 1 + a.n + 10 * b.n + 100 * c.n + 1000 * d.n AS id, a.n, b.n, '?' AS mark
      FROM digits a, digits b, digits c, digits d WHERE d.n < 3;`;
    const uploaded = await longshore('upload', place, '--query', query, '--kind', 'Item', '--key', 'id', to.flags);
    expect(totalsOf(uploaded)).toEqual({ read: 3000, written: 3000, skipped: 0, rejected: 0 });
    expect((await to.read())[41]).toEqual({ __key__: 'Item(42)', n: 1n, n_2: 4n, mark: '?' });

    for (const change of ['DELETE FROM digits RETURNING n', 'DROP TABLE digits'])
      expect((await longshore('inspect', place, '--query', change)).json.error.code).toBe('databaseRefused');
    expect(await run('SELECT n FROM digits')).toHaveLength(10);
  });
});

test('a rejected row is corrected in NDJSON and sent again', async () => {
  const [{ place, run }, to] = [await newDatabase('sqlite'), newPlace()];
  await run(`CREATE TABLE Item (id INTEGER, n INTEGER, text TEXT, data BLOB);
    INSERT INTO Item VALUES (1, 1, 'a', NULL), (2, 'two', x'01', x''), (3, 3, CAST(x'e9' AS TEXT), NULL)`);
  const mapping = `{ longshore: 1, kind: Item, key: { from: id, type: id },
    properties: { n: { type: integer }, text: { type: string }, data: { type: blob } } }`;
  const { json } = await longshore('upload', place, '--mapping', fileOf(mapping, 'm.yaml'), to.flags);
  expect(json).toMatchObject({ written: 1, rejected: 2 });
  const rejects = fs.readFileSync(json.rejectsFile, 'utf8');
  expect(rejects).toMatch(/not valid UTF-8.*"text":\{"blobValue":"6Q=="\}/);
  fs.writeFileSync(json.rejectsFile, rejects.split('\n')[0]!.replace('"n":"two"', '"n":2'));
  expect(await longshore('retry', json.job)).toMatchObject({ status: 0 });
  expect((await to.read())[1]).toEqual({ __key__: 'Item(2)', n: 2n, text: bytes(1), data: bytes() });
});

test('a SQLite file that is cut off, or is none, says so', async () => {
  const { place, run } = await newDatabase('sqlite');
  await run(
    `CREATE TABLE Item AS WITH RECURSIVE s(n) AS (SELECT 1 UNION SELECT n + 1 FROM s LIMIT 5000) SELECT n FROM s`,
  );
  const cut = fileOf(fs.readFileSync(place).subarray(0, 20_000), 'cut.sqlite');
  expect(await longshore('upload', cut, '--sandbox')).toMatchObject({
    status: 1,
    json: { error: { code: 'databaseCorrupt' } },
  });
  expect((await longshore('inspect', fileOf('a,b\n'.repeat(200), 'text.db'))).json.error.code).toBe('notADatabase');
});

test('a downloaded SQLite file keeps its mapping when it is compressed', async () => {
  const [{ place }, from, to] = [await newDatabase('sqlite'), newPlace(), newPlace('sandbox', { namespace: 'to' })];
  await from.put([{ key: 'Item(1)', properties: { n: integer(1) } }, { key: 'Item(2)' }, { key: 'Item(3)' }]);
  await longshore('download', place, '--kind', 'Item', from.flags);
  await longshore('upload', fileOf(gzipSync(fs.readFileSync(place)), 'items.sqlite.gz'), to.flags);
  expect(await to.read()).toEqual(await from.read());
});
