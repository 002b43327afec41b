import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Datastore } from '@google-cloud/datastore';
import { expect, test } from 'vitest';
import { BIN } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { lacksRedis, startRedis, watched } from '../support/fleet.ts';
import { corpus, lacksCorpus } from '../support/needs.ts';
import { describeOn, EMULATORS, newPlace } from '../support/places.ts';
import { blocksOf, csvOf, DOCS, jobsAt, manyWords } from './support.ts';

async function snippets() {
  const client = import.meta.resolve('@google-cloud/datastore');
  const modules = blocksOf('search.md')
    .filter(({ language }) => language === 'js')
    .map(
      ({ code }, at) =>
        import(pathToFileURL(fileOf(code.replace('@google-cloud/datastore', client), `${at}.mjs`)).href),
    );
  return Object.assign({}, ...(await Promise.all(modules)));
}

describeOn(EMULATORS, "the snippets of search.md, on Google's client", (store) => {
  test('find and count what its mapping stored', async () => {
    const place = newPlace(store);
    const jobs = jobsAt(place, 'Place');
    const rows = [
      ['a', 'Café Straße', '北京大学', 'North', 1, 39.9, 116.4],
      ['b', 'Cafe', `${manyWords(9000)} 北京`, 'North', 2, 39.95, 116.4],
      ['c', 'East', '', 'South', 3, -17, 179.99],
      ['d', 'West', '', 'South', 4, -17, -179.98],
      ['e', 'Pole', '', 'South', 5, 89.99, 170],
    ];
    const mapping = blocksOf('search.md')[0]!.code.split('kind: Place\n')[1]!;
    await jobs.upload(csvOf('code,name,summary,region,population,lat,lon', rows), mapping);
    const { keysWithWords, placesNear, totalOf, increment } = await snippets();
    const datastore = new Datastore({ projectId: place.project, apiEndpoint: place.address });

    for (const [words, names] of [
      ['CAFE 北京', 'ab'],
      ['strasse 京大学', 'a'],
      ['w0 w8999', 'b'],
      ['w0 strasse', ''],
    ])
      expect((await keysWithWords(datastore, words)).map(({ name }: { name: string }) => name).join('')).toBe(names);
    for (const [latitude, longitude, metres, names] of [
      [39.96, 116.4, 10_000, 'Cafe,Café Straße'],
      [39.96, 116.4, 2000, 'Cafe'],
      [-17, 180, 3000, 'East,West'],
      [89.99, -10, 3000, 'Pole'],
    ]) {
      const found: { place: { name: string } }[] = await placesNear(datastore, { latitude, longitude }, metres);
      expect(found.map((each) => each.place.name).join()).toBe(names);
    }
    await increment(datastore, 'North');
    expect([await totalOf(datastore, 'North'), await jobs.totals('PlacesPerRegion')]).toEqual([
      3,
      { North: '3', South: '3' },
    ]);
  });
});

const argumentsOf = (line: string) =>
  [...line.matchAll(/"([^"]*)"|\S+/g)].map(([bare, quoted]) => quoted ?? bare).slice(1);

/** Saves the tutorial's files, and gives each block of commands with what it is said to print. */
function tutorial() {
  const blocks = blocksOf('tutorial.md');
  for (const { code } of blocks.filter(({ language }) => language === 'yaml')) fileOf(code, /^# (.*)/.exec(code)![1]);
  return blocks.flatMap(({ language, code }, at) =>
    language === 'sh'
      ? [
          {
            commands: code.trim().split('\n'),
            prints: blocks[at + 1]?.language === 'text' ? blocks[at + 1]!.code.trim() : '',
          },
        ]
      : [],
  );
}

async function printed(commands: readonly string[]) {
  let output = '';
  for (const command of commands)
    output += (await promisify(execFile)(process.execPath, [BIN, ...argumentsOf(command)], { cwd: scratch('') }))
      .stdout;
  return output;
}

test.skipIf(lacksRedis())('the tutorial prints what it says', { timeout: 180_000 }, async () => {
  const steps = tutorial();
  fs.copyFileSync(path.join(DOCS, 'wiki.xml.bz2'), scratch('wiki.xml.bz2'));
  using redis = await startRedis();
  using workers = new DisposableStack();
  for (const { commands, prints } of steps) {
    const here = commands.map((command) => command.replace('redis://127.0.0.1:6379', redis.url));
    if (here[0]!.startsWith('longshore worker'))
      await workers.use(watched(process.execPath, [BIN, ...argumentsOf(here[0]!)])).says(/is ready/);
    else expect(await printed(here)).toContain(prints);
  }
  expect(steps.length).toBeGreaterThan(8);
});

test.skipIf(lacksCorpus()).for([
  { file: 'enwikiquote-love.xml', words: 'omnia vincit amor', title: 'Love' },
  { file: 'frwikiquote-amour.xml', words: 'AMOUR', title: 'Amour' },
  { file: 'bgwiki-sample.xml.bz2', words: 'григориански папа', title: 'Григориански календар' },
  { file: 'enwikiquote-2011-truncated.xml', words: 'einstein', title: 'Albert Einstein' },
  { file: 'enwiki-sample.xml.bz2', words: 'anarchism proudhon kropotkin', title: 'Anarchism' },
])('the tutorial works on $file', { timeout: 180_000 }, async ({ file, words, title }) => {
  const [, upload, index] = tutorial().map(({ commands }) => commands[0]!);
  const search = `longshore search --kind Page --words "${words}" --sandbox`;
  const loading = printed([upload!.replace('wiki.xml.bz2', `"${path.join(corpus, 'mediawiki', file)}"`)]);
  // A dump that is cut off ends its job as failed, once its whole pages are stored.
  await (file.includes('truncated') ? expect(loading).rejects.toThrow('cut off') : loading);
  const output = await printed([index!, search]);
  expect(output).toMatch(new RegExp(String.raw`^Page\("[\da-f]{32}"\)  ${title}\n.*«`, 'm'));
});
