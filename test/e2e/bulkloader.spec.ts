import fs from 'node:fs';
import { expect } from '@playwright/test';
import { configOf, item } from '../bulkloader/support.ts';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { longshore } from '../support/command.ts';
import { allChecked, press, test } from '../support/e2e.ts';
import { fileOf, scratch } from '../support/files.ts';

const CONFIG = configOf([
  item('__key__', 'int', 'transform.key_id_or_name_as_string'),
  item('tags', "lambda x: x.split(';')", "transform.join_list('+')"),
  item('absent'),
]);

test('a config uploads, is saved as a mapping, downloads, and is made afresh', async ({ open }) => {
  const { app, page } = await open();
  await page.getByRole('main').waitFor();
  await dropFiles(page, fileOf('key,tags\n1,a;b\n2,old\n2,c\n'));

  await pickInDialogs(app, fileOf(configOf([item('tags', 'mine.tags')]), 'own.yaml'));
  await press(page, 'Use a bulkloader.yaml…');
  await expect(page.getByRole('alert')).toContainText(/own\.yaml, line 7: .*converters\.tags/);
  await expect(page.getByRole('button', { name: 'Use this transformer' })).toBeDisabled();
  await press(page, 'Cancel');

  await pickInDialogs(app, fileOf(CONFIG, 'bulkloader.yaml'));
  await press(page, 'Use a bulkloader.yaml…');
  await press(page, 'Use this transformer');
  await expect(page.getByText('The file has no column "absent"')).toBeVisible();
  await press(page, 'Continue');
  await press(page, 'Continue');
  await allChecked(page);
  await page.getByRole('button', { name: /^Options.*tags/ }).click();
  await page.getByLabel('Bulk loader transform').fill("lambda x: x.upper().split(';')");
  await page.keyboard.press('Escape');
  await expect(page.getByText(/"A", ?"B"/)).toBeVisible();
  await allChecked(page);
  await pickInDialogs(app, scratch('saved.yaml'));
  await press(page, 'Save mapping…');
  await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');
  await expect(page.getByText('Done', { exact: true }).first()).toBeVisible();

  const expected = 'key,tags,absent\r\n1,A+B,\r\n2,C,\r\n';
  await longshore(
    'download',
    scratch('by-mapping.csv'),
    '--kind=Item',
    '--mapping',
    scratch('saved.yaml'),
    '--sandbox',
  );
  expect(fs.readFileSync(scratch('by-mapping.csv'), 'utf8')).toBe(expected);

  await press(page, 'Download');
  await pickInDialogs(app, scratch('bulkloader.yaml'));
  await press(page, 'Use a bulkloader.yaml…');
  await press(page, 'Use this transformer');
  await press(page, 'Back');
  await pickInDialogs(app, scratch('made.yaml'));
  await press(page, 'Create a bulkloader.yaml…');
  await press(page, 'Choose where to save…');
  await expect(page.getByText('Wrote made.yaml: 1 transformer, from 2 entities.')).toBeVisible();
  expect(fs.readFileSync(scratch('made.yaml'), 'utf8')).toContain('property: tags');
  await press(page, 'Close');

  await press(page, 'Continue');
  await press(page, 'Continue');
  await pickInDialogs(app, scratch('out.csv'));
  await press(page, 'Download…');
  await expect
    .poll(() => fs.existsSync(scratch('out.csv')) && fs.readFileSync(scratch('out.csv'), 'utf8'))
    .toBe(expected);
});
