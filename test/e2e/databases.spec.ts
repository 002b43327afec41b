import { expect, type Page } from '@playwright/test';
import { longshore } from '../support/command.ts';
import { databaseNeed, newDatabase, PASSWORD, stopDatabases } from '../support/databases.ts';
import { allChecked, figure, press, test } from '../support/e2e.ts';
import { fileOf } from '../support/files.ts';
import { lacking } from '../support/needs.ts';

const lack = lacking(...databaseNeed('postgres'));
test.skip(lack !== false, String(lack));
test.afterAll(stopDatabases);

async function connectTo(page: Page, url: string) {
  await page.getByLabel('Database URL').fill(url);
  await press(page, 'Connect');
  await expect(page.getByRole('alert')).toContainText('wants a password');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
}

test('a table of a server is uploaded, and a query can take its place', async ({ open }) => {
  const { url, run } = await newDatabase('postgres');
  await run(`CREATE TABLE shops (code text); CREATE TABLE other (n int); INSERT INTO shops VALUES ('007'), ('8')`);
  const { page } = await open();
  await press(page, 'Connect to a database…');
  await connectTo(page, url);
  const firstRows = page.getByRole('region', { name: /first rows/i });
  await page.getByLabel('Or a query').fill("SELECT code || '!' AS loud FROM shops");
  await press(page, 'Run the query');
  await expect(firstRows).toContainText('007!');
  await press(page, 'Back to the tables');
  await page.getByLabel('Table', { exact: true }).selectOption({ label: 'shops' });
  await expect(firstRows).toContainText('code');
  await press(page, 'Continue');
  await press(page, 'Continue');
  await allChecked(page);
  await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');
  await expect(figure(page, 'Written')).toHaveText('2');
  expect((await longshore('count', '--kind', 'shops', '--sandbox', '--where', "code = '007'")).json.count).toBe(1);
});

test('a download asks before adding to a table, and for its password again after a restart', async ({ open }) => {
  const { url, run } = await newDatabase('postgres');
  await longshore('upload', fileOf('n\n1\n2\n'), '--sandbox');
  await run('CREATE TABLE "Item" (__key__ text); INSERT INTO "Item" VALUES (NULL)');
  const first = await open();
  let { page } = first;
  await press(page, 'Download');
  await page.getByRole('combobox', { name: 'Kinds' }).fill('Item');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await press(page, 'Continue');
  await page.getByRole('radio', { name: /^Another format/ }).click();
  await page.getByLabel('Write as').selectOption('sql');
  await page.getByLabel('Database', { exact: true }).selectOption('server');
  await connectTo(page, url);
  await press(page, 'Continue');
  await page.getByRole('main').getByRole('button', { name: 'Download', exact: true }).click();
  await press(page, 'Add to them');
  await expect(page.getByRole('alert')).toContainText('no column for "n"');
  await first.app.close();

  await run('ALTER TABLE "Item" ADD n int DEFAULT 0');
  ({ page } = await open());
  await press(page, 'Resume');
  await page.getByLabel('Password').fill(PASSWORD);
  await press(page, 'Sign in');
  await expect.poll(async () => (await run('SELECT n FROM "Item" ORDER BY n')).flat()).toEqual([0, 1, 2]);
});
