import fs from 'node:fs';
import { expect, test } from 'vitest';
import { logFailure, logFile } from '../../main/jobs/log.ts';
import { longshore, start } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { newPlace } from '../support/places.ts';

const upload = (text: string, name = 'Item.csv') =>
  longshore('upload', fileOf(text, name), '--key', 'id', '--type', 'v=integer', '--sandbox');

test('a past job runs again on the file as it is now, and asks again what it asked before', async () => {
  const { job } = (await upload('id,v\na,1')).json;
  fileOf('id,v\na,2\nb,x', 'Item.csv');
  expect((await longshore('again', job)).json.error.code).toBe('kindHasKeys');
  expect(await longshore('again', job, '--if-exists', 'replace')).toMatchObject({
    status: 3,
    json: { written: 1, rejected: 1 },
  });
  expect(await newPlace().read()).toEqual([{ __key__: 'Item("a")', v: 2n }]);

  const file = scratch('out.txt');
  const download = await longshore(
    'download',
    file,
    '--format',
    'tsv',
    '--kind',
    'Item',
    '--columns',
    String.raw`v=值\, a\=b`,
    '--sandbox',
  );
  const first = fs.readFileSync(file, 'utf8');
  expect(first).toBe('\ufeff值, a=b\r\n2\r\n');
  expect((await longshore('again', download.json.job)).json.error.code).toBe('outputExists');
  fs.writeFileSync(file, '');
  await longshore('again', download.json.job, '--overwrite');
  expect(fs.readFileSync(file, 'utf8')).toBe(first);

  const removal = await longshore('delete', '--kind', 'Item', '--where', 'v = 2', '--yes', '--sandbox');
  expect((await longshore('again', removal.json.job, '--print')).json.command).toBe(
    "longshore delete --kind Item --where 'v = 2' --sandbox",
  );
});

test('a job that runs again reads its file with the same options', async () => {
  const mapping = fileOf(
    'longshore: 1\nkind: Item\nkey: { from: id, type: name }\nproperties: { at: { type: timestamp } }',
    'm.yaml',
  );
  const flags = ['--mapping', mapping, '--zone', 'Asia/Shanghai', '--if-exists', 'replace', '--sandbox'];
  const { job } = (await longshore('upload', fileOf('id,at\na,2024-01-02 08:00'), flags)).json;
  expect((await longshore('again', job)).json).toMatchObject({ written: 0, skipped: 1 });
});

test('an earlier upload of the same columns is pointed out', async () => {
  const { job } = (await upload('id,v\na,1')).json;
  expect((await upload('V,ID\n2,b', 'Other.csv')).stderr).toContain(`longshore again ${job}`);
  expect((await upload('id,v,w\nc,3,4', 'Third.csv')).stderr).not.toContain('longshore again');
});

test('the log tells what happened, and holds no data, names or secrets', async () => {
  await upload('id,v\nhush,hush\nb,1', 'hush.csv');
  await longshore('count', '--kind', 'hush', '--where', 'hush hush', '--sandbox');
  await longshore('count', '--kind', 'hush', '--project', 'hush', '--credentials', fileOf('hush', 'hush.json'));
  logFailure('upload', new RangeError('hush\n    at hush.js:1:1'));
  const { lines } = (await longshore('log')).json;
  expect(lines.map((line: string) => JSON.parse(line))).toMatchObject([
    { event: 'job', type: 'upload' },
    { state: 'done', written: 1, rejected: 1 },
    { during: 'count', problem: 'badFilter' },
    { during: 'count', problem: 'badCredentials' },
    { error: 'RangeError', at: expect.arrayContaining([expect.stringMatching(/^past-jobs.test.ts:/)]) },
  ]);
  expect(fs.readFileSync(logFile(), 'utf8')).not.toMatch(/hush|\//);
});

test('the command follows the language and the number format of the system', async () => {
  const inLocale = (LANG: string, ...args: string[]) => start(args, { LANG }).ended;
  const file = fileOf(`id,v\n${Array.from({ length: 1200 }, (_, id) => `k${id},${id || 'x'}`).join('\n')}`);
  const flags = ['--key', 'id', '--type', 'v=integer', '--sandbox', '--json'];
  const { json } = await inLocale('zh_CN.UTF-8', 'upload', file, ...flags);
  expect(fs.readFileSync(json.rejectsFile, 'utf8')).toMatch(/不是整数/);
  const latin = fileOf('id,v\nétés,x\nnaïve,1', 'Latin.csv', 'windows-1252');
  const { rejectsFile } = (await inLocale('zh_CN.UTF-8', 'upload', latin, '--encoding', 'windows-1252', ...flags)).json;
  expect(fs.readFileSync(rejectsFile, 'latin1')).toContain('is not a whole number');
  expect((await inLocale('zh_CN.UTF-8', 'upload', '--help')).stdout).toMatch(/--dry-run +\p{Script=Han}/u);
  expect((await inLocale('de_DE.UTF-8', 'inspect', file)).stdout).toContain('1.200');
});
