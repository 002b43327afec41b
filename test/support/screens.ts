import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, type Page } from '@playwright/test';
import type axe from 'axe-core';
import type { RunningApp } from './app.ts';
import { press } from './e2e.ts';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8');
/** Names, types and formats that are the same in every language. */
const NOT_TRANSLATED =
  /^(?:Longshore|Datastore|Google|Cloud|Excel|HTTP|JSON|places|rows|towns|gcloud|auth|application|default|login|credentials|json|Shift|Windows|windows|with|null|true|false|Asia|Blob|Python|JavaScript|TypeScript|record|entity|hooks|Redis|SQLite|MySQL|PostgreSQL|location|words|cell|name)$/;

export function flawsOn(page: Page) {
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
    const focusable = 'a[href], button, input, select, textarea, [tabindex], [role=option]';
    const mouseOnly = [...document.querySelectorAll('body *')].filter(
      (each) =>
        getComputedStyle(each).cursor === 'pointer' &&
        !each.closest(`${focusable}, label, [aria-hidden=true]`) &&
        !each.querySelector(focusable) &&
        !each.parentElement!.querySelector(':scope > input'),
    );
    return [
      ...mouseOnly.slice(0, 2).map(({ outerHTML }) => `mouse only: ${outerHTML.slice(0, 200)}`),
      ...violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 2).map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ''}`),
      ),
      ...clipped.map(({ textContent }) => `clipped: ${textContent}`),
    ];
  });
}

export async function englishOn(page: Page) {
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

/** Looks over one screen after another in the smallest window, light and dark, and gathers what is wrong. */
export async function inspector({ app, page }: RunningApp, locale: string) {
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

  return { look, go, flaws };
}
