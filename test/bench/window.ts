// The real window, driven by Playwright.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Page } from 'playwright';
import { dropFiles, launchApp } from '../support/app.ts';
import { addEmulator, press } from '../support/e2e.ts';
import { places, PLACES_MAPPING, wide } from './inputs.ts';
import { at, benchHome, clearHome, longshore, median, printTable, startNullServer } from './rig.ts';

const ROWS = 1_000_000;

async function inWindow<Result>(work: (page: Page) => Promise<Result>) {
  clearHome();
  const { app, page } = await launchApp(benchHome);
  page.setDefaultTimeout(120_000);
  try {
    // The engine has started once it has answered for the sample.
    await press(page, 'Try the sample');
    await page.getByRole('region', { name: 'First rows of the file' }).waitFor();
    return await work(page);
  } finally {
    app.process().kill('SIGKILL');
  }
}

/** The longest that the page's own thread is busy at a stretch. Chromium reports nothing under 50 ms. */
async function longestTask(page: Page, during: () => Promise<unknown>) {
  const seen = await page.evaluateHandle(() => {
    const longest = { ms: 0 };
    new PerformanceObserver((tasks) => {
      for (const { duration } of tasks.getEntries()) longest.ms = Math.max(longest.ms, duration);
    }).observe({ type: 'longtask' });
    return longest;
  });
  await during();
  return (await seen.jsonValue()).ms;
}

const taskText = (ms: number) => (ms === 0 ? 'under 50 ms' : `${Math.round(ms)} ms`);

/** By the job's own clock, since the window has started and read the file before the job begins. */
async function jobSeconds() {
  return JSON.parse((await longshore('jobs')).output).jobs[0].seconds as number;
}

/** The installed command runs on the Node inside Electron, as the window's engine does. */
function installedCommand(...args: string[]) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', LONGSHORE_HOME: benchHome };
  const launcher = path.join(import.meta.dirname, '../../bin/on-electron.js');
  execFileSync(createRequire(import.meta.url)('electron'), [launcher, ...args], { env, stdio: 'ignore' });
}

async function upload(page: Page, file: string, address: string) {
  await dropFiles(page, file);
  await page.getByText('which is used so that').waitFor();
  await press(page, 'Continue');
  await addEmulator(page, 'bench', address);
  await page.getByText('Place is empty').waitFor();
  await press(page, 'Continue');
  await page.getByText('all checked').waitFor();
  await press(page, 'Continue');
  await press(page, /^Upload to /);
  await page.getByRole('region', { name: 'Written', exact: true }).waitFor();
  const longest = await longestTask(page, () => page.locator('header .tag', { hasText: 'Done' }).waitFor());
  return { longest, seconds: await jobSeconds() };
}

async function firstPreview(page: Page, file: string) {
  const startedAt = performance.now();
  await dropFiles(page, file);
  await page.waitForFunction(() => document.querySelector('.sheet')?.textContent.includes('P00000001'));
  return performance.now() - startedAt;
}

async function scrollAcross(page: Page) {
  await dropFiles(page, wide());
  await page.getByText('c1', { exact: true }).waitFor();
  for (let step = 0; step < 2; step++) await press(page, 'Continue');
  await page.getByText('all checked').waitFor();
  const frames = await page.locator('.sheet').evaluate(async (grid) => {
    const times = [];
    while (grid.scrollLeft + grid.clientWidth < grid.scrollWidth - 1 && times.length < 600) {
      grid.scrollLeft += 60;
      times.push(await new Promise<number>((resolve) => requestAnimationFrame(resolve)));
    }
    return times.slice(1).map((time, frame) => time - times[frame]!);
  });
  assert.ok(frames.length > 100);
  return `${median(frames).toFixed(0)} ms, and ${Math.max(...frames).toFixed(0)} ms at worst`;
}

export async function window(rounds: number) {
  using server = await startNullServer();
  const file = `${places(ROWS)}.window.csv`;
  fs.rmSync(file, { force: true });
  fs.linkSync(places(ROWS), file);
  fs.writeFileSync(`${file}.mapping.yaml`, PLACES_MAPPING);
  const runs = {
    command: [] as number[],
    installed: [] as number[],
    window: [] as number[],
    tasks: [] as number[],
    small: [] as number[],
    large: [] as number[],
  };
  for (let round = 0; round < rounds; round++) {
    clearHome();
    await longshore('upload', file, ...at(server.address));
    runs.command.push(await jobSeconds());
    clearHome();
    installedCommand('upload', file, ...at(server.address));
    runs.installed.push(await jobSeconds());
    const { seconds, longest } = await inWindow((page) => upload(page, file, server.address));
    assert.equal(await server.takeCount(), 3 * ROWS);
    runs.window.push(seconds);
    runs.tasks.push(longest);
    runs.small.push(await inWindow((page) => firstPreview(page, places(6000))));
    runs.large.push(await inWindow((page) => firstPreview(page, places(6_100_000))));
  }
  const beside = (ours: number[], theirs: number[], digits: number, unit: string) =>
    `${median(ours).toFixed(digits)} against ${median(theirs).toFixed(digits)} ${unit}: ${(median(ours) / median(theirs)).toFixed(2)}x`;
  printTable(
    ['In the window', 'Measured', 'Target'],
    [
      ['An upload of 1M places, beside the installed command', beside(runs.window, runs.installed, 1, 's'), '1.1x'],
      ['The same, beside the command on Node', beside(runs.window, runs.command, 1, 's'), '1.1x'],
      ["The page's longest task meanwhile", taskText(Math.max(...runs.tasks)), '100 ms'],
      ['The first preview of 1 GB, beside that of 1 MB', beside(runs.large, runs.small, 0, 'ms'), '1.5x'],
      ['A frame while 500 columns scroll', await inWindow(scrollAcross), ''],
    ],
  );
}
