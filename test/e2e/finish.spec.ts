import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';
import type { ElectronApplication } from 'playwright';
import { dropFiles, pickInDialogs } from '../support/app.ts';
import { lacksOpenssl, loopbackCloud, PROXIED_HOST } from '../support/cloud.ts';
import { longshore } from '../support/command.ts';
import { figure, press, test } from '../support/e2e.ts';
import { fileOf, scratch } from '../support/files.ts';

const chooseInMenu = (app: ElectronApplication, id: string) =>
  app.evaluate(({ Menu }, item) => Menu.getApplicationMenu()!.getMenuItemById(item)!.click(), id);
const count = async (kind: string) => (await longshore('count', '--kind', kind, '--sandbox')).json.count;

test('the whole wizard is done by keyboard, from the menu', async ({ open }) => {
  const { app, page } = await open();
  await page.getByRole('main').waitFor();
  await pickInDialogs(app, fileOf('a,b\n1,x\n2,y\n', 'Item.csv'));
  await chooseInMenu(app, 'open');
  for (const name of ['Continue', 'Continue', 'Continue', 'Upload to the sandbox']) {
    const button = page.getByRole('button', { name });
    await expect(button).toBeEnabled();
    for (let tabs = 0; !(await button.evaluate((each) => each === document.activeElement)); tabs++) {
      expect(tabs).toBeLessThan(40);
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  }
  await expect(figure(page, 'Written')).toHaveText('2');
  await chooseInMenu(app, 'browse');
  await expect(page.getByText('2 entities')).toBeVisible();
});

test('files open from the desktop, also when the app is already running', async ({ open }) => {
  const { app, page } = await open({ args: [fileOf('a,b\n1,x\n', '第一.csv')] });
  await expect(page.getByRole('heading', { name: '第一.csv' })).toBeVisible();
  fileOf('a,b\n1,x\n', 'second.csv');
  const [program, folder] = await app.evaluate((electron) => [process.execPath, electron.app.getAppPath()]);
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  await once(spawn(program!, [folder!, ...flags, 'second.csv'], { cwd: scratch(''), stdio: 'ignore' }), 'exit');
  await expect(page.getByRole('heading', { name: 'second.csv' })).toBeVisible();
  await expect(page.getByRole('cell', { name: 'x', exact: true })).toBeVisible();
});

test('several files go in turn, and a later one is offered the mapping of an earlier', async ({ open }) => {
  const { page } = await open();
  await dropFiles(page, fileOf('id,v\na,1\n', 'May.csv'), fileOf('v;id\n2;b\n', 'June.csv'));
  await expect(page.getByText('Next: June.csv')).toBeVisible();
  await press(page, 'Continue');
  await press(page, 'Continue');
  await page.getByLabel('Key', { exact: true }).selectOption({ label: 'Name, from id' });
  await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');

  await press(page, 'Use its mapping');
  for (let step = 0; step < 3; step++) await press(page, 'Continue');
  await page.getByLabel('Where a key exists:').selectOption('skip');
  await press(page, 'Upload to the sandbox');
  await expect(page.getByRole('cell', { name: 'May("b")' })).toBeVisible();

  await press(page, 'Upload');
  await page.getByRole('region', { name: 'Recent files' }).getByRole('button', { name: 'May.csv' }).click();
  await expect(page.getByRole('heading', { name: 'May.csv' })).toBeVisible();
});

test('past jobs are run again, and copied as commands', async ({ open }) => {
  await longshore('upload', fileOf('id,v\na,1\n', 'Item.csv'), '--key', 'id', '--if-exists', 'replace', '--sandbox');
  await longshore('copy', '--kind', 'Item', '--to-kind', 'Spare', '--if-exists', 'skip', '--sandbox');
  await longshore('delete', '--kind', 'Item', '--where', 'v = 2', '--yes', '--sandbox');
  fileOf('id,v\na,1\nb,2\nc,3\n', 'Item.csv');
  const { app, page } = await open();
  const act = async (job: string, action: string) => {
    await press(page, 'Jobs');
    await page.getByRole('row', { name: job }).last().click();
    await press(page, 'More');
    await page.getByRole('menuitem', { name: action }).click();
  };
  await act('Item.csv', 'Run again…');
  await press(page, 'Upload to the sandbox');
  await expect(figure(page, 'Written')).toHaveText('2');
  await act('Spare', 'Run again…');
  await press(page, 'Copy to the sandbox');
  await expect(figure(page, 'Written')).toHaveText('2');
  await act('Delete', 'Run again…');
  await press(page, 'Delete 1 entity');
  await expect(figure(page, 'Deleted')).toHaveText('1');
  expect([await count('Item'), await count('Spare')]).toEqual([2, 3]);

  await act('Delete', 'Copy as a command');
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe("longshore delete --kind Item --where 'v = 2' --sandbox");
});

test('an emulator is started and stopped with one click each', async ({ open, emulator: _ }) => {
  const { page } = await open();
  await press(page, 'Try the sample');
  await press(page, 'Continue');
  await press(page, 'Start the emulator');
  await expect(page.getByRole('radio', { name: /Local emulator/ })).toBeChecked();
  const tested = async () => (await longshore('test-connection', '--connection', 'Local emulator')).status;
  await expect.poll(tested).toBe(0);
  await press(page, 'Stop the emulator');
  await expect(page.getByRole('button', { name: 'Start the emulator' })).toBeVisible();
  expect(await tested()).toBe(1);
});

test('a connection finds its project, and is tested', async ({ open, emulator }) => {
  test.skip(lacksOpenssl() !== false, 'needs openssl');
  using cloud = await loopbackCloud(emulator);
  const GOOGLE_APPLICATION_CREDENTIALS = fileOf(JSON.stringify(cloud.serviceAccount), 'key.json');
  const { page } = await open({ env: { ...cloud.trust, GOOGLE_APPLICATION_CREDENTIALS } });
  await press(page, /^Sandbox/);
  await press(page, 'Add a connection…');
  await expect(page.getByLabel('Project ID')).toHaveValue('key-project');
  await page.getByLabel('Endpoint').fill(cloud.endpoint);
  await press(page, 'Test connection');
  await expect(page.getByText('This account can read and write')).toBeVisible();
  cloud.faults.call = ['FAILED_PRECONDITION', 'not available for Firestore in Native mode'];
  await press(page, 'Test connection');
  await expect(page.getByRole('alert')).toContainText('Choose one in Datastore mode');
});

test("the system's proxy is used, or named as one that cannot be", async ({ open, emulator }) => {
  test.skip(lacksOpenssl() !== false, 'needs openssl');
  using cloud = await loopbackCloud(emulator);
  const GOOGLE_APPLICATION_CREDENTIALS = fileOf(JSON.stringify(cloud.serviceAccount), 'key.json');
  const env = {
    ...cloud.trust,
    GOOGLE_APPLICATION_CREDENTIALS,
    https_proxy: '',
    HTTPS_PROXY: '',
    all_proxy: '',
    ALL_PROXY: '',
  };
  for (const scheme of ['socks5', 'http']) {
    const { app, page } = await open({ env, args: [`--proxy-server=${scheme}://${cloud.proxy}`] });
    await press(page, /^Sandbox/);
    await press(page, 'Add a connection…');
    await page.getByLabel('Endpoint').fill(`${PROXIED_HOST}:443`);
    await press(page, 'Test connection');
    await expect(page.getByText(scheme === 'http' ? 'can read and write' : 'cannot go through SOCKS')).toBeVisible();
    await app.close();
  }
  expect(cloud.tunnels).toMatchObject([{ to: `${PROXIED_HOST}:443` }]);
});
