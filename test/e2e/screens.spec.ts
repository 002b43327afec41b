import { expect } from '@playwright/test';
import { say, speak } from '../../common/messages/index.ts';
import { configOf, item } from '../bulkloader/support.ts';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { press, test } from '../support/e2e.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { englishOn, flawsOn, inspector } from '../support/screens.ts';
import { row, workbookOf } from '../support/workbook.ts';

for (const locale of ['en-US', 'zh-CN']) {
  test(`every screen is accessible, whole and translated in the smallest window, light and dark: ${locale}`, async ({
    open,
  }) => {
    test.setTimeout(180_000);
    speak(locale);
    const { window: words, wizard, data, conversions } = say;
    const running = await open({ locale });
    const { app, page } = running;
    const { look, go, flaws } = await inspector(running, locale);

    await look('welcome');
    await go(words.screens.browse, 'browse-empty');
    await go(words.screens.jobs, 'jobs-empty');
    await dropFiles(page, fileOf('甲,乙\n1,서울\n2,부산\n', 'towns.csv', 'euc-kr'));
    await look('doubt');
    await dropFiles(page, fileOf('', 'towns.csv'));
    await look('failed');
    await expect(page.getByRole('alert')).toHaveCount(1);
    await dropFiles(
      page,
      fileOf(
        lines('名称,人口', 400, (row) => `镇${row},${row === 3 ? '约70万' : row}`),
        'towns.csv',
      ),
    );
    await look('file');
    await pickInDialogs(
      app,
      fileOf('transformers: [{ kind: 镇, connector: csv, post_import_function: a.b }]', 'c.yaml'),
    );
    await go(say.bulkloader.window.open, 'transformers');
    await press(page, say.bulkloader.window.cancel);
    await go(words.continue, 'destination');
    await go(words.target.addButton, 'connection');
    await page.keyboard.press('Escape');
    await go(words.continue, 'columns');
    await press(page, wizard.columns.use({ type: 'integer' }, words.types.integer, false));
    await press(page, conversions.property.title('名称'));
    await go(conversions.steps.add, 'convert');
    await press(page, conversions.done);
    await press(page, conversions.rows.open);
    await go(conversions.filter.add, 'filter');
    await page.getByRole('tab', { name: conversions.rows.tabs.files }).click();
    await look('hooks');
    await press(page, conversions.done);
    await go(words.continue, 'review');
    await go(wizard.review.upload(say.jobs.shortTargetName({ type: 'sandbox', database: '', namespace: '' })), 'job');
    await go(words.job.undo, 'undo');
    await page.keyboard.press('Escape');
    await go(words.screens.download, 'download');
    await press(page, words.screens.browse);
    await go(data.filter.add, 'browse');
    await press(page, data.filter.remove);
    await page.getByRole('cell', { name: '镇1', exact: true }).click();
    await look('entity');
    await page.keyboard.press('Escape');
    await go(data.copy, 'copy');
    await press(page, words.back);
    await go(data.delete, 'delete');
    await press(page, words.back);
    await go(data.download, 'download-columns');
    await go(conversions.download.open, 'download-formats');
    await press(page, conversions.done);
    await go(words.continue, 'download-review');
    await page.getByRole('radio', { name: words.pace.custom }).click();
    await page.getByLabel(words.pace.rate, { exact: true }).first().fill('10');
    await look('pace');
    await page.keyboard.press('Escape');
    await pickInDialogs(app, scratch('towns.out.csv'));
    await go(data.downloading.start, 'running');
    await go(words.job.pause, 'paused');
    await go(`${words.screens.jobs} 1`, 'jobs');
    await go(words.screens.upload, 'welcome-back');
    expect(flaws).toEqual([]);

    await page.getByRole('main').evaluate((main) => main.append(document.createElement('button'), 'English'));
    expect([...(await flawsOn(page)), ...(await englishOn(page))].join()).toMatch(/button-name.*untranslated: English/);
  });

  test(`so is every screen of formats, search, workers and the bulk loader: ${locale}`, async ({ open }) => {
    test.setTimeout(180_000);
    speak(locale);
    const { window: words, wizard, data, search, sql, fleet, bulkloader } = say;
    const running = await open({ locale });
    const { app, page } = running;
    const { look, go, flaws } = await inspector(running, locale);
    const tick = (name: string) => page.getByRole('checkbox', { name, exact: true }).check();

    await go(sql.connectTo, 'database');
    await page.keyboard.press('Escape');
    await dropFiles(page, fileOf('<r><a><甲>1</甲></a><a><甲>2</甲></a><a>', 'towns.xml'));
    await look('cut-off');
    const sheet = row('甲', '乙') + row(1, 2);
    await dropFiles(page, await workbookOf({ 一月: sheet, 二月: sheet }));
    await look('sheets');
    await page.getByLabel(wizard.file.parts.sheet, { exact: true }).selectOption({ label: '二月' });
    await expect(page.getByRole('button', { name: words.continue })).toBeEnabled();

    await dropFiles(
      page,
      fileOf('名称,国家,lat,lon\n天津港,中国,38.98,117.75\n北京站,中国,39.9,116.4\n', 'places.csv'),
    );
    await pickInDialogs(app, fileOf(configOf([item('name', 'int')]), 'bulkloader.yaml'));
    await go(bulkloader.window.open, 'transformers');
    await press(page, bulkloader.window.cancel);
    await press(page, words.continue);
    await go(words.continue, 'derived');
    for (const name of [search.derived.words, search.derived.geohash, search.derived.counter]) await tick(name);
    await go(search.derived.options, 'derived-fields');
    await press(page, search.derived.done);
    await go(words.continue, 'review');
    await tick(fleet.window.runOnWorkers);
    await look('workers');
    await page.getByLabel(fleet.window.runOnWorkers).uncheck();
    await press(page, wizard.review.upload(say.jobs.shortTargetName({ type: 'sandbox', database: '', namespace: '' })));
    await expect(page.locator('header .tag')).toHaveText(say.jobs.states.done);

    await press(page, words.screens.browse);
    for (const [label, text] of [
      [search.words, '北京'],
      [search.near, '39, 117'],
      [search.within, '200km'],
    ] as const)
      await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press('Enter');
    await page.locator('mark').waitFor();
    await look('search');
    await press(page, data.download);
    await page.getByRole('radio', { name: new RegExp(`^${data.downloading.otherFormat}`) }).click();
    for (const format of ['xml', 'sql', 'text']) {
      await page.getByLabel(data.downloading.whichFormat).selectOption(format);
      await look(`as-${format}`);
    }
    await press(page, words.back);
    await go(bulkloader.window.create, 'create-config');
    await page.keyboard.press('Escape');
    await press(page, words.screens.browse);
    await page.getByLabel(words.kind, { exact: true }).selectOption({ index: 1 });
    await page.getByRole('region', { name: search.totals.title }).waitFor();
    await look('totals');
    expect(flaws).toEqual([]);
  });
}
