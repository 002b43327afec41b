import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeValue } from '../../../main/datastore/values.ts';
import { name, valuesIn } from '../../support/arbitraries.ts';
import { longshore, start } from '../../support/command.ts';
import { newDatabase, PASSWORD, SYSTEMS, type TestDatabase } from '../../support/databases.ts';
import { describeOnDatabases } from '../../support/on-databases.ts';
import { newPlace, type Place } from '../../support/places.ts';
import { integer, items, NULL, string } from '../../support/values.ts';

const WITH_PASSWORD = { LONGSHORE_DB_PASSWORD: PASSWORD };

const download = ({ place }: TestDatabase, ...args: string[]) =>
  longshore('download', place, '--kind', 'Item', '--sandbox', args);

async function expectToUploadBack({ place }: TestDatabase, from: Place, ...args: string[]) {
  const to = newPlace('sandbox', { namespace: 'back' });
  expect(await longshore('upload', place, to.flags, args)).toMatchObject({ status: 0 });
  const spelled = (entities: object[]) =>
    JSON.stringify(
      entities,
      (field, each) =>
        field === 'namespaceId'
          ? undefined
          : /bigint|number/.test(typeof each)
            ? `${typeof each} ${Object.is(each, -0) ? '-0' : each}`
            : each,
      1,
    );
  expect(spelled(await to.read())).toBe(spelled(await from.read()));
}

describeOnDatabases(SYSTEMS, 'a download into a database', (system) => {
  const tablesIn = async ({ run }: TestDatabase) =>
    (
      await run(
        {
          sqlite: "SELECT name FROM sqlite_schema WHERE type = 'table'",
          mysql: 'SHOW TABLES',
          postgres: "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
        }[system],
      )
    )
      .map(String)
      .toSorted();
  const typesIn = async ({ run }: TestDatabase) =>
    Object.fromEntries(
      (await run(
        system === 'sqlite'
          ? "SELECT name, lower(type) FROM pragma_table_info('Item')"
          : `SELECT column_name, data_type FROM information_schema.columns WHERE table_name = 'Item'${system === 'mysql' ? ' AND table_schema = DATABASE()' : ''}`,
      )) as [string, string][],
    );
  const textsIn = async ({ run }: TestDatabase, sql: string) =>
    (await run(sql)).map((row) => row.map(String).join(' '));

  test('gives native columns, although values are absent, null or unindexed, and an edit changes only itself', async () => {
    const [database, from] = [await newDatabase(system), newPlace()];
    const usual = {
      n: integer(2n ** 63n - 1n),
      d: makeValue('double', 3),
      flag: makeValue('boolean', true),
      at: makeValue('timestamp', { seconds: 1e9, nanos: 1000 }),
      data: makeValue('blob', Buffer.of(0, 255)),
      text: string('007'),
    };
    const each = (change: (value: (typeof usual)['n']) => typeof value) =>
      Object.fromEntries(Object.entries(usual).map(([property, value]) => [property, change(value)]));
    const unindexed = each((value) => ({ ...value, indexed: false }));
    await from.put([
      { key: 'Item("a")', properties: { ...usual, mixed: integer(1) } },
      {
        key: 'Item("A")',
        properties: { ...usual, text: string(''), data: makeValue('blob', Buffer.of()), mixed: string('x') },
      },
      { key: 'Item("null")', properties: each(() => NULL) },
      { key: 'Item("absent")' },
      { key: 'Item("unindexed")', properties: unindexed },
    ]);
    expect(await download(database)).toMatchObject({ status: 0, json: { written: 5 } });
    const [n, d, flag, at, data, text] = {
      sqlite: ['integer', 'real', 'boolean', 'timestamp', 'blob', 'text'],
      mysql: ['bigint', 'double', 'tinyint', 'datetime', 'longblob', 'longtext'],
      postgres: ['bigint', 'double precision', 'boolean', 'timestamp with time zone', 'bytea', 'text'],
    }[system];
    expect(await typesIn(database)).toMatchObject({ n, d, flag, at, data, text, mixed: text });
    expect(await textsIn(database, `SELECT count(n), count(text), max(text) FROM "Item"`)).toEqual(['3 3 007']);

    await database.run(`UPDATE "Item" SET n = 5 WHERE __key__ LIKE '%unindexed%' OR __key__ LIKE '%absent%'`);
    await from.put([
      { key: 'Item("absent")', properties: { n: integer(5) } },
      { key: 'Item("unindexed")', properties: { ...unindexed, n: makeValue('integer', 5, false) } },
    ]);
    await expectToUploadBack(database, from);
  });

  test('uploads back as the same entities, whatever the names and values', async () => {
    const [database, from] = [await newDatabase(system), newPlace()];
    const { value } = valuesIn(from.partition);
    const awkward = [
      'name',
      'Name',
      'náme',
      'a"b`c',
      "'; DROP TABLE x; --",
      '? $1',
      '名'.repeat(30),
      `${'名'.repeat(30)}2`,
      'ctid',
      'longshore_marks',
      'x ',
      '😀',
    ];
    const drawn = await fc.sample(fc.tuple(name, value, fc.boolean()), 40);
    const cells = drawn.map(([, usual, isMixed]) =>
      fc.oneof(
        { weight: 12, arbitrary: isMixed ? value : value.filter(({ type }) => type === usual.type) },
        fc.constantFrom(undefined, NULL),
      ),
    );
    const rows = await fc.sample(fc.tuple(name, fc.tuple(...cells)), 40);
    await from.put(
      rows.map(([id, row], place) => ({
        key: [{ kind: 'Item', id: `${place}${id}` }],
        properties: new Map(row.flatMap((cell, at) => (cell ? [[awkward[at] ?? drawn[at]![0], cell] as const] : []))),
      })),
    );
    expect(await download(database)).toMatchObject({ status: 0 });
    await expectToUploadBack(database, from);
  });

  test('adds to or replaces the rows of a table only when asked', async () => {
    const [database, from] = [await newDatabase(system), newPlace()];
    await from.put([
      ...items(2),
      { key: 'Item(3)', properties: { n: integer(3) } },
      { key: 'Item(4)', properties: { n: integer(4), text: NULL } },
    ]);
    await download(database, '--where', 'n <= 3');
    expect(await download(database)).toMatchObject({ status: 2, json: { error: { code: 'tableHasRows' } } });
    expect(await download(database, '--where', 'n > 3', '--append')).toMatchObject({ status: 0 });
    await expectToUploadBack(database, from);

    await database.run('CREATE VIEW seen AS SELECT n FROM "Item"');
    expect(await download(database, '--where', 'n < 3', '--overwrite')).toMatchObject({ status: 0 });
    expect(await textsIn(database, 'SELECT n FROM seen ORDER BY n')).toEqual(['1', '2']);

    await database.run('DROP VIEW seen');
    await from.put([{ key: 'Item(5)', properties: { n: string('five'), added: integer(1) } }]);
    expect(await download(database, '--overwrite')).toMatchObject({ status: 0 });
    expect(await textsIn(database, 'SELECT count(*), count(added) FROM "Item"')).toEqual(['5 1']);
    expect(await tablesIn(database)).toEqual(['Item', 'longshore_mappings']);
  });

  test("fills the user's own table, and leaves it as it was until it suits", async () => {
    const [database, from] = [await newDatabase(system), newPlace()];
    await from.put([...items(2), { key: 'Item(3)', properties: { n: integer(3), text: NULL } }]);
    const make = (columns: string) =>
      database.run(
        `CREATE TABLE mine (id VARCHAR(20) PRIMARY KEY, ${columns})${system === 'mysql' ? ' CHARSET utf8mb4' : ''}`,
      );
    await make('N SMALLINT');
    await database.run("INSERT INTO mine VALUES ('old', 0)");
    const unnamed = await download(database, '--table', 'mine', '--overwrite');
    expect(unnamed).toMatchObject({ status: 2, json: { error: { code: 'tableLacksColumns', missing: ['__key__'] } } });
    const first = await download(database, '--table', 'mine', '--overwrite', '--columns', '__key__=id', '--and-others');
    expect(first).toMatchObject({ status: 4, json: { problem: { code: 'tableLacksColumns', missing: ['text'] } } });
    expect(await textsIn(database, 'SELECT * FROM mine')).toEqual(['old 0']);

    const resumeWith = async (columns: string) => {
      await database.run('DROP TABLE mine');
      await make(columns);
      await database.run("INSERT INTO mine (id, N, text) VALUES ('old', 0, 'old')");
      return (await start(['resume', '--json'], WITH_PASSWORD).ended).json;
    };
    const misfit = { code: 'columnMisfit', column: 'text', key: 'Item(3)', value: null };
    expect(await resumeWith('N SMALLINT, text TEXT NOT NULL')).toMatchObject({ problem: misfit });
    expect(await resumeWith('N SMALLINT CHECK (N < 3), text TEXT')).toMatchObject({
      problem: { code: 'databaseRefused' },
    });
    expect(await textsIn(database, 'SELECT * FROM mine')).toEqual(['old 0 old']);
    expect(await resumeWith('N SMALLINT, text TEXT')).toMatchObject({ state: 'done' });
    await expectToUploadBack(database, from);

    await database.run(
      `CREATE TABLE child (parent VARCHAR(20), FOREIGN KEY (parent) REFERENCES mine (id) ON DELETE CASCADE)${system === 'mysql' ? ' CHARSET utf8mb4' : ''}`,
    );
    expect((await download(database, '--table', 'mine', '--overwrite')).json.error).toMatchObject({
      code: 'tableHasDependants',
      dependants: ['child'],
    });
  });

  test('adds each row exactly once across kills, and stores the password nowhere', async () => {
    const [database, from] = [await newDatabase(system), newPlace()];
    const COUNT = 50_000;
    await from.put(items(COUNT));
    await database.run(
      'CREATE TABLE "Item" (__key__ TEXT, n INTEGER, text TEXT)' + (system === 'mysql' ? ' CHARSET utf8mb4' : ''),
    );
    const progress = async () => {
      const table = (await tablesIn(database)).find((each) => each.includes('progress'));
      return Number(table ? ((await database.run(`SELECT sent FROM ${table}`).catch(() => []))[0]?.[0] ?? 0) : 0);
    };
    const said: string[] = [];
    const killPast = async (rows: number, { child, ended }: ReturnType<typeof start>) => {
      while (child.exitCode === null && (await progress()) <= rows) await setTimeout(2);
      child.kill('SIGKILL');
      const { status, stdout, stderr } = await ended;
      said.push(stdout, stderr);
      expect(status).toBeNull();
      return progress();
    };
    const sent = await killPast(0, start(['download', database.place, '--kind', 'Item', '--sandbox']));
    expect(await database.run('SELECT n FROM "Item"')).toEqual([]);
    if (system !== 'sqlite')
      expect(await longshore('resume')).toMatchObject({ status: 2, json: { error: { code: 'databasePassword' } } });
    await killPast(sent, start(['resume'], WITH_PASSWORD));
    const { json, stdout, stderr } = await start(['resume', '--json'], WITH_PASSWORD).ended;
    expect(json).toMatchObject({ state: 'done', written: COUNT, file: database.url });
    expect(await textsIn(database, 'SELECT count(*), count(DISTINCT n) FROM "Item"')).toEqual([`${COUNT} ${COUNT}`]);
    expect(await tablesIn(database)).toEqual(['Item', 'longshore_mappings']);

    const home = process.env.LONGSHORE_HOME!;
    const command = (await longshore('again', json.job, '--print')).json.command;
    const stored = fs
      .readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => fs.readFileSync(path.join(entry.parentPath, entry.name), 'latin1'));
    expect(command).toContain(database.url);
    expect([...said, stdout, stderr, command, ...stored].filter((text) => text.includes('s3cret'))).toEqual([]);
  });
});

test('each kind gets a table, and a cancelled download leaves no draft', async () => {
  const [database, from] = [await newDatabase('sqlite'), newPlace()];
  await from.put([...items(2), { key: 'item(1)' }]);
  expect(await download(database, '--kind', 'item')).toMatchObject({ status: 0 });
  const refused = await download(database, '--append');
  expect(refused).toMatchObject({ status: 4, json: { problem: { code: 'databaseRefused' } } });
  const tables = async () =>
    (await database.run("SELECT name FROM sqlite_schema WHERE type = 'table'")).map(String).toSorted();
  expect(await tables()).toHaveLength(5);
  await longshore('cancel', refused.json.job);
  expect(await tables()).toEqual(['Item', 'item_2', 'longshore_mappings']);
  await expectToUploadBack(database, from, '--table', 'Item');
});
