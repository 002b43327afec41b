import fs from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';
import type axe from 'axe-core';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { longshore } from '../support/command.ts';
import { allChecked, press, test } from '../support/e2e.ts';
import { fileOf, scratch } from '../support/files.ts';

const PORTS = `name,country,lat,lon,about
Suva,Fiji,-18.14,178.44,The capital has a deep harbour
Lakeba,Fiji,-18.2,-178.8,A jetty beyond the date line
天津港,China,38.98,117.75,离北京大学不远
`;
const results = (page: Page) => page.getByRole('table', { name: 'Search results' }).getByRole('row');

async function isAccessible(page: Page) {
  await page.evaluate(fs.readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8'));
  const flaws = () =>
    page.evaluate(async () => (await (window as unknown as { axe: typeof axe }).axe.run()).violations);
  await expect.poll(flaws).toEqual([]);
}

async function search(page: Page, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

test('three clicks in the wizard give passages, a plot, a download and totals', async ({ open }) => {
  const { app, page } = await open();
  await dropFiles(page, fileOf(PORTS, 'Port.csv'));
  await press(page, 'Continue');
  await press(page, 'Continue');
  await allChecked(page);
  for (const name of ['Word search', 'Distance search', 'Counter']) await page.getByRole('checkbox', { name }).check();
  await allChecked(page);
  await press(page, 'Continue');
  await press(page, /^Upload .+/);
  await expect(page.getByText('Done', { exact: true })).toBeVisible();

  await press(page, 'Browse');
  await search(page, { Words: '北京' });
  await expect(results(page)).toHaveText([/天津港.*离北京大学不远/]);
  await expect(results(page).locator('mark')).toHaveText('北京');
  await expect(page.getByRole('button', { name: 'Delete…' })).toBeDisabled();
  await isAccessible(page);

  await search(page, { Words: '', Near: '-18.2, 180', Within: '200km' });
  await expect(results(page)).toHaveText([/Lakeba.*127 km/, /Suva.*165 km/]);
  const dots = page.getByRole('img', { name: /2 results within 200 km/ }).locator('.hit');
  expect(await dots.evaluateAll((all) => all.map((dot) => Math.round(Number(dot.getAttribute('cx')))))).toEqual([
    63, -82,
  ]);
  await isAccessible(page);

  await press(page, 'Download…');
  await page.getByRole('radio', { name: /^CSV/ }).click();
  await press(page, 'Continue');
  await pickInDialogs(app, scratch('near.csv'));
  await press(page, 'Download…');
  await expect(page.getByText('Done', { exact: true })).toBeVisible();
  expect(fs.readFileSync(scratch('near.csv'), 'utf8').match(/Lakeba|Suva|天津港/g)).toEqual(['Lakeba', 'Suva']);

  await press(page, 'Browse');
  await page.getByLabel('Kind').selectOption('Port_by_country');
  await expect(page.getByRole('region', { name: 'Totals' }).getByRole('row')).toHaveText([/Group/, 'Fiji2', 'China1']);
  await isAccessible(page);
});

test('one click on the copy screen indexes a stored kind', async ({ open }) => {
  await longshore('upload', fileOf(PORTS, 'Port.csv'), '--sandbox');
  const { page } = await open();
  await press(page, 'Browse');
  await press(page, 'Copy…');
  await page.getByRole('checkbox', { name: 'Word search' }).check();
  await press(page, 'Choose fields…');
  await page.getByRole('checkbox', { name: 'country' }).uncheck();
  await press(page, 'Done');
  await press(page, 'Continue');
  await press(page, /^Copy .+/);
  await expect(page.getByText('Done', { exact: true })).toBeVisible();

  await press(page, 'Browse');
  await search(page, { Words: 'HARBOUR' });
  await expect(results(page)).toHaveText([/Suva/]);
  await search(page, { Words: 'fiji' });
  await expect(page.getByText('Nothing was found.')).toBeVisible();
});
