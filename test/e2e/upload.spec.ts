import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { BIN, longshore } from '../support/command.ts';
import { addEmulator, allChecked, figure, packedApp, press, test } from '../support/e2e.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { plainEntity, readWithGoogle } from '../support/google.ts';

test("a newcomer's first upload goes to the sandbox and is shown", async ({ open }) => {
  const { page } = await open();
  await press(page, 'Try the sample');
  await expect(page.getByLabel('Encoding')).toHaveValue('gb18030');
  for (let step = 0; step < 3; step++) await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');
  await expect(page.getByRole('table', { name: 'Stored in places' })).toHaveAttribute('aria-rowcount', '40');
  await page.getByRole('cell', { name: '呼和浩特', exact: true }).click();
  await expect(page.getByRole('dialog').getByRole('row', { name: /区号/ })).toContainText('0471');
});

for (const [build, executablePath] of [
  ['built', undefined],
  ['packed', packedApp],
] as const) {
  test(`the sample is mapped and reaches an emulator, in the app as ${build}`, async ({ open, emulator }) => {
    const { page } = await open({ executablePath });
    await press(page, 'Try the sample');
    await press(page, 'Continue');
    await addEmulator(page, `sample-${build}`, emulator);
    await page.getByLabel('Kind').fill('City');
    await expect(page.getByText('Connected. City is empty.')).toBeVisible();
    await press(page, 'Continue');

    await page.getByLabel('Key', { exact: true }).selectOption({ label: 'Name, from 名称' });
    await page.getByLabel('Parent', { exact: true }).click();
    await press(page, 'Add a parent');
    await page.getByLabel('Parent kind').fill('Province');
    await page.getByLabel('Made from').selectOption({ label: '省份' });
    await page.keyboard.press('Escape');
    await page.getByLabel('Store 省份').uncheck();
    await page.getByLabel('Property name for 人口', { exact: true }).fill('population');
    await page.getByLabel('Index 人口', { exact: true }).uncheck();
    await page.getByLabel('Options for 人口统计日期').click();
    await page.getByRole('combobox', { name: 'Zone of times' }).fill('Asia/Shanghai');
    await page.getByLabel('Options for 名胜').click();
    await page.getByLabel('Split into a list at').last().fill(';');
    await expect(page.getByText('Province("北京市")/City("北京")')).toBeVisible();
    await press(page, 'Continue');
    await expect(figure(page, 'Entities')).toHaveText('39');
    await press(page, `Upload to sample-${build}`);
    await expect(figure(page, 'Written')).toHaveText('39');

    const stored = (await readWithGoogle(emulator, `sample-${build}`, 'City')).map(plainEntity);
    expect(stored).toHaveLength(39);
    expect(stored).toContainEqual({
      __key__: 'Province("北京市")/City("北京")',
      区号: '010',
      坐标: { latitude: 39.9, longitude: 116.41 },
      population: { unindexed: 21_890_000n },
      人口统计日期: { time: '2020-10-31T16:00:00.000000Z' },
      省会: true,
      名胜: ['故宫', '长城', '颐和园'],
      简介: '中国的首都，位于华北平原北部。',
    });
  });

  test(`a file large enough for threads uploads, in the app as ${build}`, async ({ open }) => {
    const { page } = await open({ executablePath });
    await dropFiles(page, fileOf(lines('id,text', 20_000, (row) => `${row},${'x'.repeat(100)}`)));
    for (let step = 0; step < 3; step++) await press(page, 'Continue');
    await press(page, 'Upload to the sandbox');
    await expect(figure(page, 'Written')).toHaveText('20,000');
  });
}

test('a doubtful encoding is settled by reading the choices side by side', async ({ open }) => {
  const { page } = await open();
  await dropFiles(page, fileOf('id,city\n1,서울\n2,부산\n', 'Item.csv', 'euc-kr'));
  await expect(page.getByRole('region', { name: 'GBK' })).toContainText('辑匡');
  await expect(page.getByRole('button', { name: 'Continue' })).toBeDisabled();
  await page.getByRole('region', { name: 'EUC-KR' }).getByRole('button').click();
  await press(page, 'Continue');
  await press(page, 'Continue');
  await expect(page.getByRole('cell', { name: '부산' })).toBeVisible();
});

test('a near miss is insisted on, its row is set aside, corrected and sent again', async ({ open }) => {
  const { page } = await open();
  await dropFiles(page, fileOf('name,people,lat,lng\n<img src=x>,1,1.5,2.5\nb,约70万,3.5,4.5\nc,3,5.5,6.5\n'));
  await press(page, 'Continue');
  await press(page, 'Continue');
  await press(page, 'Use integer');
  await press(page, 'Join as a geo point');
  await expect(page.getByText('Line 3 will be set aside.')).toBeVisible();
  await expect(page.getByRole('cell', { name: '<img src=x>' })).toBeVisible();
  await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');
  await expect(figure(page, 'Set aside')).toHaveText('1');
  await expect(page.getByRole('button', { name: 'Send corrected rows' })).toBeVisible();

  const { rejectsFile } = (await longshore('jobs')).json.jobs[0];
  fs.writeFileSync(rejectsFile, fs.readFileSync(rejectsFile, 'utf8').replace('b,约70万', 'b,700000'));
  await press(page, 'Send corrected rows');
  await expect(page.getByRole('row', { name: /700000/ })).toContainText('3.5, 4.5');
});

test('a mapping is saved and opened again, and the command shown does the same job', async ({ open }) => {
  const { app, page } = await open();
  const file = fileOf('id,zip\n1,80331\n', "it's here.csv");
  const toColumns = async () => {
    await dropFiles(page, file);
    await press(page, 'Continue');
    await press(page, 'Continue');
    await allChecked(page);
  };
  await toColumns();
  await page.getByLabel('Kind').fill('Town');
  await page.getByLabel('Key', { exact: true }).selectOption({ label: 'ID, from id' });
  await page.getByLabel('Type of zip').selectOption('string');
  await pickInDialogs(app, scratch('town.yaml'));
  await press(page, 'Save mapping…');
  await expect.poll(() => fs.existsSync(scratch('town.yaml'))).toBe(true);

  await toColumns();
  await expect(page.getByLabel('Type of zip')).toHaveValue('integer');
  await press(page, 'Open mapping…');
  await expect(page.getByLabel('Type of zip')).toHaveValue('string');
  await press(page, 'Continue');
  await expect(page.getByText('longshore upload')).toBeVisible();
  await press(page, 'Copy');
  const command = await app.evaluate(({ clipboard }) => clipboard.readText());
  if (process.platform === 'win32') return;
  fs.symlinkSync(BIN, scratch('longshore'));
  execFileSync('sh', ['-c', command], {
    env: { ...process.env, PATH: scratch('') + path.delimiter + process.env.PATH },
    stdio: 'ignore',
  });
  expect((await longshore('count', '--kind', 'Town', '--sandbox')).json.count).toBe(1);

  await toColumns();
  await press(page, 'Open mapping…');
  await expect(page.getByLabel('Kind')).toHaveValue('Town');
  await press(page, 'Continue');
  await expect(page.getByText('Town already holds 1 entity.')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Upload to the sandbox' })).toBeDisabled();
  await page.getByLabel('Where a key exists:').selectOption('replace');
  await press(page, 'Upload to the sandbox');
  await expect(figure(page, 'Skipped')).toHaveText('1');
});

test('the page can reach nothing but the bridge, which checks what it is sent', async ({ open }) => {
  const { page, errors } = await open();
  await page.getByRole('main').waitFor();
  expect(await page.evaluate(() => [typeof require, typeof process, Object.keys(window.longshore)])).toEqual([
    'undefined',
    'undefined',
    ['send', 'listen', 'pathOf'],
  ]);
  const answerTo = (name: string, input: unknown) =>
    page.evaluate(
      (request) =>
        new Promise((resolve) => {
          window.longshore.listen((notice) => 'id' in notice && notice.id === request.id && resolve(notice));
          window.longshore.send(request as never);
        }),
      { type: 'call', id: Math.random(), name, input },
    );
  expect(await answerTo('job', { job: 7 })).toMatchObject({ problem: { code: 'badOption' } });
  expect(await answerTo('job', { job: '../..' })).toMatchObject({ problem: { code: 'noSuchJob' } });
  expect(await answerTo('constructor', {})).toMatchObject({ problem: { code: 'badOption' } });
  await expect(page.evaluate(() => fetch('longshore://app/index.html'))).rejects.toThrow('Failed to fetch');
  expect(errors.splice(0).join()).toContain('Content Security Policy');
});
