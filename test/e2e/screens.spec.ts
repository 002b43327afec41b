import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import type axe from 'axe-core';
import { say, speak } from '../../common/messages/index.ts';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { press, test } from '../support/e2e.ts';
import { fileOf, lines, scratch } from '../support/files.ts';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8');
/** Names, types and formats that are the same in every language. */
const NOT_TRANSLATED =
  /^(?:Longshore|Datastore|Google|Cloud|Excel|HTTP|JSON|places|rows|towns|gcloud|auth|application|default|login|credentials|json|Shift|Windows|windows|with|null|true|false|Asia|Blob|Python|JavaScript|TypeScript|record|entity|hooks)$/;

function flawsOn(page: Page) {
  return page.evaluate(async () => {
    await Promise.allSettled(
      document
        .getAnimations()
        .filter((each) => each.effect!.getTiming().iterations !== Infinity)
        .map(({ finished }) => finished),
    );
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run();
    const clipped = [...document.querySelectorAll('button, button *, label, h2, .figure, footer, header')].filter(
      (each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1 && !each.closest('[title], table'),
    );
    return [
      ...violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 2).map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ''}`),
      ),
      ...clipped.map(({ textContent }) => `clipped: ${textContent}`),
    ];
  });
}

async function englishOn(page: Page) {
  const text = await page.evaluate(() => {
    const copy = document.body.cloneNode(true) as HTMLElement;
    for (const data of copy.querySelectorAll('style, .mono, td, option')) data.remove();
    const labels = [...copy.querySelectorAll('[aria-label], [placeholder]')].map(
      (each) => each.ariaLabel ?? each.getAttribute('placeholder'),
    );
    return [copy.innerHTML.replace(/<[^>]*>/g, ' '), ...labels].join(' ');
  });
  const words = text.replace(/[\w.-]*[./_:][\w./:-]+|&\w+;/g, ' ').match(/[A-Za-z]{4,}/g) ?? [];
  return [...new Set(words)].filter((word) => !NOT_TRANSLATED.test(word)).map((word) => `untranslated: ${word}`);
}

for (const locale of ['en-US', 'zh-CN']) {
  test(`every screen is accessible, whole and translated in the smallest window, light and dark: ${locale}`, async ({
    open,
  }) => {
    test.setTimeout(180_000);
    speak(locale);
    const { window: words, wizard, data, conversions } = say;
    const { app, page } = await open({ locale });
    await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1024, 680));
    await page.getByRole('main').waitFor();
    await page.evaluate(AXE);
    const flaws: string[] = [];
    let seen = 0;
    const look = async (screen: string) => {
      await page.waitForTimeout(250);
      await expect(page.locator('.mantine-Skeleton-root, .mantine-Loader-root')).toHaveCount(0);
      seen++;
      for (const colorScheme of ['light', 'dark'] as const) {
        await page.emulateMedia({ colorScheme });
        await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
        flaws.push(...(await flawsOn(page)).map((flaw) => `${screen}, ${colorScheme}: ${flaw}`));
        const name = `${locale}-${colorScheme}-${String(seen).padStart(2, '0')}-${screen}.png`;
        if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, name) });
      }
      if (locale === 'zh-CN') flaws.push(...(await englishOn(page)).map((flaw) => `${screen}: ${flaw}`));
    };
    const go = async (button: string, screen: string) => {
      await press(page, button);
      await look(screen);
    };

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
}
