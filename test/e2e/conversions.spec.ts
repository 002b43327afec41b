import fs from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { longshore } from '../support/command.ts';
import { allChecked, press, test } from '../support/e2e.ts';
import { fileOf, scratch } from '../support/files.ts';

const previewed = (page: Page, text: string) =>
  expect(page.getByRole('dialog').getByRole('cell', { name: text, exact: true }).first()).toBeVisible();

test('an upload is converted, filtered, joined and hooked, each with a preview', async ({ open }) => {
  const { app, page } = await open();
  const dialog = page.getByRole('dialog');
  await dropFiles(page, fileOf('first,last,shop,age\nann,lee,s1,30\nbob,ray,s2,7\n', 'Person.csv'));
  await press(page, 'Continue');
  await press(page, 'Continue');

  await press(page, 'Convert first');
  await dialog.getByLabel('Made from').selectOption('template');
  await dialog.getByLabel('Template', { exact: true }).fill('{first} {last}');
  await press(page, 'Add a step');
  await dialog.getByLabel('What it does').selectOption('extract');
  await dialog.getByLabel('Regular expression').fill('(');
  await expect(dialog.getByRole('alert')).toContainText('is not a regular expression');
  await dialog.getByLabel('What it does').selectOption('title');
  await previewed(page, 'Ann Lee');
  await press(page, 'Done');

  await press(page, 'Filter, join…');
  await press(page, 'Add a condition');
  await dialog.getByLabel('Column', { exact: true }).selectOption('age');
  await dialog.getByLabel('Test').selectOption('atLeast');
  await dialog.getByLabel('Value', { exact: true }).fill('18');
  await previewed(page, 'Skipped');
  await dialog.getByRole('tab', { name: 'Join' }).click();
  await pickInDialogs(app, fileOf('id,town\ns1,York\ns2,Hull\n', 'elsewhere/shops.csv'));
  await press(page, 'Join a file…');
  await previewed(page, 'York');
  await dialog.getByRole('tab', { name: 'Hooks and blobs' }).click();
  await pickInDialogs(app, fileOf('export const record = (entity: object): object[] => [entity, entity];', 'hooks.ts'));
  await press(page, 'Choose hooks…');
  await previewed(page, '2 entities');
  await press(page, 'Done');
  await allChecked(page);
  await press(page, 'Continue');
  await expect(page.getByText(`Running the hooks in ${scratch('hooks.ts')}`)).toBeVisible();
  await press(page, 'Upload to the sandbox');
  await expect(
    page.getByRole('table', { name: 'Stored in Person' }).getByRole('row', { name: /Ann Lee.*York/ }),
  ).toHaveCount(2);

  const [{ job }] = (await longshore('jobs')).json.jobs;
  expect((await longshore('again', job, '--append')).json).toMatchObject({ written: 1, skipped: 1 });
  expect((await longshore('count', '--kind', 'Person', '--sandbox')).json.count).toBe(4);
});

test('a download follows a key, formats a date and files its blobs, but not while it is previewed', async ({
  open,
}) => {
  await longshore('upload', fileOf('id,name\n1,Ann\n', 'Author.csv'), '--key', 'id', '--sandbox');
  const books = fileOf('id,by,cover,printed\n1,Author(1),aGk=,2024-03-04\n', 'Book.csv');
  await longshore('upload', books, '--key', 'id', '--type', 'by=key', '--type', 'cover=blob', '--sandbox');
  const { app, page } = await open();
  const dialog = page.getByRole('dialog');
  await press(page, 'Download');
  await page.getByRole('combobox').first().click();
  await page.getByRole('option', { name: 'Book' }).click();
  await page.keyboard.press('Escape');
  await press(page, 'Continue');
  await press(page, 'Formats, joins…');
  await previewed(page, '2024-03-04T00:00:00Z');
  await dialog.getByRole('combobox', { name: 'Format of printed' }).fill('yyyy');
  await expect(page.getByRole('option', { name: 'yyyy年M月d日' })).toBeVisible();
  await page.keyboard.press('Tab');
  await page.keyboard.type('Etc/UTC', { delay: 30 });
  await expect(dialog.getByRole('combobox', { name: 'Zone of times' })).toHaveValue('Etc/UTC');
  await dialog.getByRole('combobox', { name: 'Format of printed' }).fill('d MMM yy');
  await dialog.getByRole('combobox', { name: 'Add columns by following keys' }).click();
  await page.getByRole('option', { name: 'by/name' }).click();
  await previewed(page, 'Ann');
  await pickInDialogs(app, scratch('covers'));
  await press(page, 'Choose a folder…');
  await dialog.getByLabel('Name of each file').fill('{__key__}.txt');
  await previewed(page, '1.txt');
  expect(fs.existsSync(scratch('covers'))).toBe(false);
  await press(page, 'Done');
  await press(page, 'Continue');
  await pickInDialogs(app, scratch('out.csv'));
  await press(page, 'Download…');
  await expect(page.getByText('Done', { exact: true })).toBeVisible();
  expect(fs.readFileSync(scratch('out.csv'), 'utf8')).toContain('Book(1),Author(1),1.txt,4 Mar 24,Ann');
  expect(fs.readFileSync(scratch('covers/1.txt'), 'utf8')).toBe('hi');
});
