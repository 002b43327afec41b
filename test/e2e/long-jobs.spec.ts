import { expect, type Page } from '@playwright/test';
import { dropFiles } from '../support/app.ts';
import { longshore, start } from '../support/command.ts';
import { addEmulator, figure, press, test } from '../support/e2e.ts';
import { fileOf, lines } from '../support/files.ts';
import { readWithGoogle } from '../support/google.ts';

const ROWS = 3000;
const stateOf = (page: Page) => page.locator('header .tag');

async function startSlowly(page: Page, destination?: () => Promise<void>, name = 'Item.csv') {
  await dropFiles(page, fileOf(lines('n', ROWS, String), name));
  await press(page, 'Continue');
  await destination?.();
  await press(page, 'Continue');
  await press(page, 'Continue');
  await page.getByRole('radio', { name: /^Custom/ }).click();
  await page.getByRole('textbox', { name: 'Entities a second' }).fill('50');
  await expect(page.getByText('limited by your cap on entities')).toBeVisible();
  await press(page, /^Upload to /);
}

async function liftTheCap(page: Page) {
  await press(page, 'Caps…');
  await page.getByRole('textbox', { name: 'Entities a second' }).fill('');
  await press(page, 'Apply');
}

const isHeld = (page: Page) => expect(page.getByText('Held to 50 a second by your cap.')).toBeVisible();

test('a job is paused, the app quit and reopened, and the job resumed', async ({ open, emulator }) => {
  const first = await open();
  await startSlowly(first.page, () => addEmulator(first.page, 'long', emulator));
  await isHeld(first.page);
  await press(first.page, 'Pause');
  await expect(stateOf(first.page)).toHaveText('Paused');
  await first.app.close();

  const { page } = await open();
  await expect(page.getByText('Item.csv → Item')).toBeVisible();
  await press(page, 'Resume');
  await isHeld(page);
  await liftTheCap(page);
  await expect(stateOf(page)).toHaveText('Done');
  expect(await readWithGoogle(emulator, 'long', 'Item')).toHaveLength(ROWS);
});

test('quitting asks first and pauses; the command line finishes the job', async ({ open }) => {
  const { app, page } = await open();
  await startSlowly(page);
  await isHeld(page);
  expect(await app.evaluate(({ powerSaveBlocker }) => powerSaveBlocker.isStarted(0))).toBe(true);
  const closeAndAnswer = (response: number) =>
    app.evaluate(({ dialog, BrowserWindow }, chosen) => {
      dialog.showMessageBox = async () => ({ response: chosen, checkboxChecked: false });
      BrowserWindow.getAllWindows()[0]!.close();
    }, response);
  await closeAndAnswer(1);
  await isHeld(page);
  await Promise.all([app.waitForEvent('close'), closeAndAnswer(0)]);
  expect((await longshore('jobs')).json.jobs[0]).toEqual(expect.not.objectContaining({ problem: expect.anything() }));
  expect((await longshore('resume', '--rate', 'none')).json).toMatchObject({ state: 'done', written: ROWS });
});

test('a job of the command line is watched, paused and finished in the window', async ({ open }) => {
  const command = start(['upload', fileOf(lines('n', ROWS, String)), '--sandbox', '--rate', '50']);
  const { page } = await open();
  await press(page, 'Jobs 1');
  await page.getByRole('row', { name: /Item.csv/ }).click();
  await isHeld(page);
  await press(page, 'Pause');
  expect((await command.ended).status).toBe(4);
  await press(page, 'Resume');
  await liftTheCap(page);
  await expect(stateOf(page)).toHaveText('Done');
});

test('the window outlives a crash of the engine, and its jobs queue, resume and are cleared', async ({ open }) => {
  const { app, page } = await open();
  await startSlowly(page);
  await isHeld(page);
  await startSlowly(page, undefined, 'Second.csv');
  await expect(stateOf(page)).toHaveText('Queued');
  await press(page, 'Cancel…');
  await press(page, 'Cancel the job');
  await expect(stateOf(page)).toHaveText('Cancelled');

  await press(page, 'Jobs 1');
  await page.getByRole('row', { name: /Item.csv/ }).click();
  process.kill(
    await app.evaluate(({ app: own }) => own.getAppMetrics().find(({ name }) => name === 'Longshore engine')!.pid),
    'SIGKILL',
  );
  await expect(page.getByRole('alert')).toContainText('The job was interrupted.');
  await press(page, 'Resume');
  await liftTheCap(page);
  await expect(figure(page, 'Written')).toHaveText('3,000');
  expect((await longshore('count', '--kind', 'Item', '--sandbox')).json.count).toBe(ROWS);

  await press(page, 'Jobs');
  await press(page, 'Clear history…');
  await press(page, 'Clear history');
  await expect(page.getByText('No jobs yet')).toBeVisible();
});
