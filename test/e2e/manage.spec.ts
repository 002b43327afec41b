import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { lacksOpenssl, loopbackCloud } from '../support/cloud.ts';
import { longshore } from '../support/command.ts';
import { addEmulator, figure, press, test } from '../support/e2e.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { plainEntity, readWithGoogle } from '../support/google.ts';

const towns = (rows: number) =>
  fileOf(
    lines('id,name,people', rows, (row) => `${row},镇${row},${row * 10}`),
    'Town.csv',
  );
const fill = (rows: number) => longshore('upload', towns(rows), '--key', 'id', '--sandbox');
const stored = async () => (await longshore('count', '--kind', 'Town', '--sandbox')).json.count;
const grid = (page: Page) => page.getByRole('table', { name: 'Stored in Town' });

async function browseWhere(page: Page, operator: string, people: number) {
  await press(page, 'Browse');
  await expect(grid(page)).toBeVisible();
  await press(page, 'Add a condition');
  await page.getByLabel('Property', { exact: true }).first().fill('people');
  await page.keyboard.press('Tab');
  await page.getByLabel('Comparison').selectOption(operator);
  await page.getByLabel('Value', { exact: true }).fill(String(people));
  await page.keyboard.press('Enter');
}

test('a kind is counted, scrolled, sorted, inspected and filtered', async ({ open }) => {
  await fill(5000);
  const { page } = await open();
  await press(page, 'Browse');
  await expect(page.getByText('5,000 entities')).toBeVisible();
  await expect(async () => {
    await page.getByRole('region', { name: 'Stored in Town' }).evaluate((region) => region.scrollTo(0, 1e6));
    const key = await grid(page).getByRole('row').last().getByRole('cell').first().innerText();
    expect(Number(/\d+/.exec(key))).toBeGreaterThan(600);
  }).toPass({ intervals: [50] });
  expect(await grid(page).getByRole('row').count()).toBeLessThan(100);

  await press(page, 'people');
  await press(page, 'people ▴');
  await expect(grid(page).getByRole('row').nth(1)).toContainText('Town(5000)');
  await page.getByRole('cell', { name: '镇4999' }).click();
  await expect(page.getByRole('dialog').getByRole('row', { name: /people/ })).toContainText('49990');
  await page.keyboard.press('Escape');

  await press(page, 'Write it in GQL');
  await page.getByLabel('Filter in GQL').fill('people >> 3');
  await press(page, 'Apply');
  await expect(page.getByRole('alert')).toContainText('At character 9');
  await page.getByLabel('Filter in GQL').fill("name IN ('镇7', '镇8') OR people > 49990");
  await press(page, 'Apply');
  await expect(page.getByText('3 entities')).toBeVisible();
});

test('what matches is downloaded with the columns chosen', async ({ open }) => {
  await fill(50);
  const { app, page } = await open();
  await browseWhere(page, '<=', 20);
  await expect(page.getByText('2 entities')).toBeVisible();
  await press(page, 'Download…');
  await page.getByLabel('Header for name').fill('名称');
  await page.getByLabel('Move people up').click();
  await press(page, 'Continue');
  await expect(figure(page, 'Entities')).toHaveText('2');
  await pickInDialogs(app, scratch('out.csv'));
  await press(page, 'Download…');
  await expect(page.getByRole('button', { name: 'Show the file' })).toBeVisible();
  expect(fs.readFileSync(scratch('out.csv'), 'utf8')).toBe(
    '\ufeff__key__,people,名称\r\nTown(1),10,镇1\r\nTown(2),20,镇2\r\n',
  );
});

test('what matches is deleted, verified and brought back', async ({ open }) => {
  await fill(50);
  const { page } = await open();
  await browseWhere(page, '>', 300);
  await expect(page.getByText('20 entities')).toBeVisible();
  await press(page, 'Delete…');
  await expect(page.getByRole('cell', { name: '镇31' })).toBeVisible();
  await press(page, 'Delete 20 entities');
  await expect(figure(page, 'Deleted')).toHaveText('20');
  expect(await stored()).toBe(30);

  await press(page, 'Undo…');
  await press(page, 'Undo the job');
  await expect(figure(page, 'Taken back')).toHaveText('20');
  expect(await stored()).toBe(50);

  await press(page, 'Verify…');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Verify/ })
    .click();
  await expect(page.getByText(/^20 read/)).toContainText('0 missing');
});

test('a kind is copied from the sandbox to an emulator', async ({ open, emulator }) => {
  await fill(3);
  const { page } = await open();
  await press(page, 'Browse');
  await press(page, 'Copy…');
  await addEmulator(page, 'copied', emulator);
  await page.getByLabel('Kind').fill('City');
  await press(page, 'Continue');
  await press(page, 'Copy to copied');
  await expect(figure(page, 'Written')).toHaveText('3');
  expect((await readWithGoogle(emulator, 'copied', 'City')).map(plainEntity)).toEqual(
    [1, 2, 3].map((id) => ({ __key__: `City(${id})`, name: `镇${id}`, people: BigInt(id * 10) })),
  );
});

test('an edited download shows what it changes, and deletes what it no longer has', async ({ open }) => {
  await fill(10);
  const file = scratch('edited.csv');
  await longshore('download', file, '--kind', 'Town', '--sandbox');
  fs.writeFileSync(
    file,
    fs
      .readFileSync(file, 'utf8')
      .replace('镇2', '新镇')
      .replace(/Town\(3\).*\r\n/, ''),
  );
  const { page } = await open();
  await dropFiles(page, file);
  for (let step = 0; step < 3; step++) await press(page, 'Continue');
  await page.getByLabel('Where a key exists:').selectOption('replace');
  await expect(page.getByText('0 new, 1 changed, 8 unchanged')).toBeVisible();
  await page.getByLabel(/^Delete/).check();
  await expect(page.getByText('The file lacks 1 of the 10')).toBeVisible();
  await press(page, 'Upload to the sandbox');
  await expect(figure(page, 'Written')).toHaveText('1');
  await expect.poll(stored).toBe(9);
});

test("a delete on Google Cloud waits for the kind's name to be typed", async ({ open, emulator }) => {
  test.skip(
    lacksOpenssl() !== false || process.platform !== 'linux',
    "needs openssl, and to add to the system's certificates",
  );
  using cloud = await loopbackCloud(emulator);
  const key = fileOf(JSON.stringify(cloud.serviceAccount), 'key.json');
  await longshore('upload', towns(3), '--key', 'id', '--project', 'typed', '--emulator', emulator);
  await longshore(
    'connections',
    '--save',
    'Live',
    '--project',
    'typed',
    '--endpoint',
    cloud.endpoint,
    '--credentials',
    key,
  );
  const { page } = await open({ env: cloud.trust });
  await press(page, /^Sandbox/);
  await page.getByRole('radio', { name: /^Live/ }).click();
  await page.keyboard.press('Escape');
  await press(page, 'Browse');
  await page.getByPlaceholder('Type a kind').fill('Town');
  await page.keyboard.press('Enter');
  await press(page, 'Delete…');

  const deleting = page.getByRole('button', { name: 'Delete 3 entities' });
  await page.getByLabel('Type Town to go on').fill('Town');
  await expect(deleting).toBeEnabled();
  await page.getByLabel('Type Town to go on').fill('town');
  await expect(deleting).toBeDisabled();
  await page.getByLabel('Type Town to go on').fill('Town');
  await deleting.click();
  await expect(figure(page, 'Deleted')).toHaveText('3');
  expect(await readWithGoogle(emulator, 'typed', 'Town')).toEqual([]);
});
