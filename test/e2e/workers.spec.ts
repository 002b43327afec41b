import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { dropFiles } from '../support/app.ts';
import { longshore } from '../support/command.ts';
import { press, test } from '../support/e2e.ts';
import { fileOf, lines } from '../support/files.ts';
import { lacksRedis, startRedis, startWorker } from '../support/fleet.ts';

test('a job is handed to workers, shows the rate of each, and is resumed on them', async ({ open }) => {
  test.skip(lacksRedis() !== false, 'needs redis-server');
  const home = process.env.LONGSHORE_HOME!;
  using redis = await startRedis(() => ['--requirepass', 'Tr0ub4dor']);
  const url = redis.url.replace('//', '//:Tr0ub4dor@');
  const { page } = await open();
  await dropFiles(page, fileOf(lines('n', 3000, String)));
  for (let step = 0; step < 3; step++) await press(page, 'Continue');
  await page.getByRole('radio', { name: /^Custom/ }).click();
  await page.getByRole('textbox', { name: 'Entities a second' }).fill('50');
  await page.getByLabel('Run on workers').check();
  await press(page, /^Upload to /);
  await expect(page.getByText('That is not the address of a Redis.')).toBeVisible();
  await page.getByLabel('Redis address').fill(url);
  await expect(page.getByLabel('Redis address')).toHaveValue(redis.url);
  await expect(page.getByText(`--redis ${redis.url}`)).toBeVisible();
  await press(page, /^Upload to /);
  await expect(page.getByText('Waiting for a worker.')).toBeVisible();

  const hire = (name: string) => startWorker(url, ['--sandbox', '--name', name], { LONGSHORE_HOME: home });
  using _north = await hire('north');
  using _south = await hire('south');
  const rates = page.getByRole('region', { name: 'Workers' }).getByRole('listitem');
  const bothBusy = [/^north[1-9]\d* a second$/, /^south[1-9]\d* a second$/];
  await expect(rates).toHaveText(bothBusy);
  await press(page, 'Pause');
  await expect(page.getByLabel('Run on workers')).toBeChecked();
  await press(page, 'Resume');
  await expect(rates).toHaveText(bothBusy);
  await press(page, 'Caps…');
  await page.getByRole('textbox', { name: 'Entities a second' }).fill('');
  await press(page, 'Apply');
  await expect(page.locator('header .tag')).toHaveText('Done');

  expect((await longshore('count', '--kind', 'Item', '--sandbox')).json.count).toBe(3000);
  const kept = fs
    .globSync(path.join(home, '{settings.json,*.log,jobs/*/*}'))
    .map((file) => fs.readFileSync(file, 'latin1'));
  expect(kept.join()).toContain(redis.url);
  expect(kept.join()).not.toContain('Tr0ub4dor');
});
