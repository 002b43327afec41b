import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BIN } from '../support/command.ts';
import { newDatabase, PASSWORD } from '../support/databases.ts';
import { fileOf, scratch } from '../support/files.ts';
import { describeOnDatabases } from '../support/on-databases.ts';
import { newPlace } from '../support/places.ts';

const page = fs.readFileSync(path.join(import.meta.dirname, '../../docs/bulkloader.md'), 'utf8');
const blocks = [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text: text! }));
const commands = blocks.flatMap(({ language, text }) => (language === 'sh' ? text.trim().split('\n') : []));
/** By the name in their first line. */
const files = new Map(
  blocks.flatMap(({ text }) => {
    const [, name, content] = /^(?:#|\/\/) (\S+).*\n([^]*)/.exec(text) ?? [];
    return name ? [[name, content!] as const] : [];
  }),
);
const INPUTS = ['bulkloader.yaml', 'photos.csv', 'tagged.yaml', 'hooks.mjs'];

function run(command: string) {
  const args = command.match(/"[^"]*"|\S+/g)!.map((each) => each.replaceAll('"', ''));
  const env = { ...process.env, LONGSHORE_DB_PASSWORD: PASSWORD };
  const { status, stderr } = spawnSync(process.execPath, [BIN, ...args.slice(1)], {
    cwd: scratch(''),
    env,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
}

function setUp() {
  for (const name of INPUTS) fileOf(files.get(name)!, name);
  run(commands[0]!);
}

test('the examples give the files that the page shows', async () => {
  setUp();
  for (const command of commands.slice(1)) if (!command.includes('mysql://')) run(command);
  const shown = [...files].filter(([name]) => !INPUTS.includes(name));
  expect(shown.map(([name]) => name)).toEqual(['old.csv', 'dates.csv', 'index.csv']);
  for (const [name, content] of shown)
    expect(fs.readFileSync(scratch(name), 'utf8').replaceAll(/\ufeff|\r/g, '')).toBe(content);
  for (const image of ['harbour', 'tide'])
    expect(fs.readFileSync(scratch(`images/${hash('sha1', image)}.jpg`), 'utf8')).toBe(image);
  expect(await newPlace().read('Caption')).toContainEqual(expect.objectContaining({ letters: ['t', 'i', 'd', 'e'] }));
});

describeOnDatabases(['mysql'], 'the example of a kind straight into a table', (system) => {
  test('fills typed columns', async () => {
    setUp();
    const database = await newDatabase(system);
    run(commands.find((each) => each.includes('mysql://'))!.replace(/mysql:\S+/, database.url));
    const rows = await database.run(
      `SELECT title, DATE_FORMAT(taken, '%Y %H'), CAST(image AS CHAR) FROM photos ORDER BY taken`,
    );
    expect(rows).toEqual([
      ['Harbour', '2011 23', 'harbour'],
      ['Tide', '2012 07', 'tide'],
    ]);
  });

  test('works by a config too, and keeps no password', async () => {
    setUp();
    const database = await newDatabase(system);
    run(`longshore download_data --config_file=bulkloader.yaml --filename=${database.place} --sandbox`);
    expect(await database.run('SELECT taken FROM Photo ORDER BY id')).toEqual([['06 May 2011'], ['31 Jan 2012']]);
    const kept = fs
      .readdirSync(process.env.LONGSHORE_HOME!, { recursive: true, withFileTypes: true })
      .filter((each) => each.isFile());
    expect(
      kept.filter(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name)).includes(PASSWORD)),
    ).toEqual([]);
  });
});
