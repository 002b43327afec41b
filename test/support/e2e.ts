import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test as base, expect, type Page } from '@playwright/test';
import { launchApp, type RunningApp } from './app.ts';
import { emulatorNeed, startEmulator } from './emulators.ts';
import { isolateEnvironment } from './environment.ts';
import { lacking } from './needs.ts';

interface Fixtures {
  /** Opens the app on this test's own home folder. Whatever is still open at the end is closed. */
  open: (options?: Parameters<typeof launchApp>[1]) => Promise<RunningApp>;
  emulator: string;
}

export const test = base.extend<Fixtures, { runningEmulator: string | undefined }>({
  runningEmulator: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const emulator = await startEmulator('firestore');
      await provide(emulator?.address);
      emulator?.stop();
    },
    { scope: 'worker' },
  ],
  async emulator({ runningEmulator }, provide) {
    const reason = lacking(emulatorNeed('firestore'), runningEmulator);
    base.skip(reason !== false, String(reason));
    await provide(runningEmulator!);
  },
  open: [
    // oxlint-disable-next-line no-empty-pattern -- As above.
    async ({}, provide) => {
      const home = fs.mkdtempSync(path.join(os.tmpdir(), 'longshore-e2e-'));
      isolateEnvironment();
      Object.assign(process.env, {
        LONGSHORE_HOME: home,
        CLOUDSDK_CONFIG: path.join(home, 'gcloud'),
      });
      const opened: (RunningApp & { kill: () => void })[] = [];
      await provide(async (options) => {
        const running = await launchApp(home, options);
        const child = running.app.process();
        opened.push({ ...running, kill: () => child.kill('SIGKILL') });
        return running;
      });
      for (const { kill } of opened) kill();
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
      expect(opened.flatMap(({ errors }) => errors)).toEqual([]);
    },
    { auto: true },
  ],
});

export const press = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true }).first().click();
export const figure = (page: Page, name: string) => page.getByRole('region', { name, exact: true }).locator('.figure');

export async function addEmulator(page: Page, project: string, address: string) {
  await press(page, 'Add a connection…');
  await page
    .getByRole('dialog')
    .last()
    .getByRole('radio', { name: /^Emulator/ })
    .click();
  await page.getByLabel('Project ID').fill(project);
  await page.getByLabel('Emulator address').fill(address);
  await press(page, 'Save');
}

/** Waits out the check that follows a change to the mapping. */
export async function allChecked(page: Page) {
  await expect(page.getByText('all checked')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Continue' })).toBeEnabled();
}

const PACKED = {
  linux: 'linux-unpacked/longshore',
  win32: 'win-unpacked/Longshore.exe',
  darwin: `mac${process.arch === 'arm64' ? '-arm64' : ''}/Longshore.app/Contents/MacOS/Longshore`,
};

export const packedApp = path.resolve(
  import.meta.dirname,
  '../../release',
  PACKED[process.platform as keyof typeof PACKED],
);
