import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { type Browser, chromium, expect } from '@playwright/test';
import manifest from '../../package.json' with { type: 'json' };
import { lacksOpenssl, loopbackCloud } from '../support/cloud.ts';
import { figure, press, test } from '../support/e2e.ts';
import { readWithGoogle } from '../support/google.ts';
import { lacking } from '../support/needs.ts';
import { addUser, type OrdinaryUser } from './ordinary-user.ts';
import { largeFileIn, ROWS } from './uploading.ts';

const DESKTOP_ENTRY = '/usr/share/applications/longshore.desktop';
const dpkg = (...args: string[]) => execFileSync('dpkg', args, { encoding: 'utf8' }).trim();
const install = () =>
  dpkg(
    '--install',
    path.resolve(
      import.meta.dirname,
      `../../release/installers/longshore_${manifest.version}_${dpkg('--print-architecture')}.deb`,
    ),
  );

const skipped = lacking(
  'root on Debian or Ubuntu, where Longshore is not installed already',
  process.getuid?.() === 0 && spawnSync('dpkg', ['--status', 'longshore']).status === 1,
);
test.skip(skipped !== false, String(skipped));

let user: OrdinaryUser;
let closeWindow: (() => Promise<void>) | undefined;

test.beforeAll(() => {
  user = addUser();
  install();
});
test.afterEach(async () => {
  await closeWindow?.();
  closeWindow = undefined;
});
test.afterAll(() => {
  dpkg('--purge', 'longshore');
  user.remove();
});

/** PATH holds no program at all, so it holds no Node. */
function start(args: string[], env: Record<string, string> = {}) {
  const child = user.start('/usr/bin/longshore', [...args, '--json'], { PATH: user.home, ...env });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]).then(
    ([stdout, stderr, [status]]) => ({ status, stderr, json: stdout && JSON.parse(stdout) }),
  );
  return { child, ended };
}

const longshore = (...args: string[]) => start(args).ended;
const count = async (kind: string) => (await longshore('count', '--kind', kind, '--sandbox')).json.count;

async function rendererStatus(browser: Browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  return fs.readFileSync(`/proc/${processInfo.find(({ type }) => type === 'renderer')!.id}/status`, 'utf8');
}

/** Runs the menu entry's program. Playwright's own launcher needs the inspector, so the page is driven over CDP. */
async function openWindow(...files: string[]) {
  const program = /^Exec=(\S+) %f$/m.exec(fs.readFileSync(DESKTOP_ENTRY, 'utf8'))![1]!;
  const flags = ['--lang=en-US', '--remote-debugging-port=0', '--inspect=127.0.0.1:0'];
  const display = ['--auto-servernum', '--server-args=-screen 0 1440x900x24'];
  const app = user.start('xvfb-run', [...display, program, ...flags, ...files], { PATH: '/usr/bin:/bin' });
  const closed = once(app, 'close');
  closeWindow = async () => {
    process.kill(-app.pid!, 'SIGTERM');
    await closed;
  };
  let log = '';
  for (const stream of [app.stdout, app.stderr]) stream.on('data', (chunk) => (log += chunk));
  await expect.poll(() => log).toMatch(/DevTools listening on \S+\s/);
  const browser = await chromium.connectOverCDP(/DevTools listening on (\S+)/.exec(log)![1]!);
  const context = browser.contexts()[0]!;
  return { browser, page: context.pages()[0] ?? (await context.waitForEvent('page')), log };
}

test('the menu entry opens a sandboxed window that refuses an inspector and uploads the sample', async () => {
  const { browser, page, log } = await openWindow();
  await press(page, 'Try the sample');
  await expect(page.getByLabel('Encoding')).toHaveValue('gb18030');
  for (let step = 0; step < 3; step++) await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');
  await expect(page.getByRole('table', { name: 'Stored in places' })).toHaveAttribute('aria-rowcount', '40');
  expect(await count('places')).toBe(39);

  const status = await rendererStatus(browser);
  expect(status).toMatch(new RegExp(`^Uid:\\s+${user.uid}\\s`, 'm'));
  expect(status, 'a system call filter').toMatch(/^Seccomp:\s+2$/m);
  expect(status, 'a process namespace of its own').toMatch(/^NSpid:\s+\d+\s+\d+/m);
  expect(log).not.toContain('Debugger listening');
});

test('a file given by "Open with" is uploaded', async () => {
  const { page } = await openWindow(largeFileIn(user.home));
  for (let step = 0; step < 3; step++) await press(page, 'Continue');
  await press(page, 'Upload to the sandbox');
  await expect(figure(page, 'Written')).toHaveText(ROWS.toLocaleString('en-US'));
});

test('the command uploads with no Node, and passes on its exit status', async () => {
  const upload = await longshore('upload', largeFileIn(user.home), '--kind', 'Row', '--sandbox');
  expect(upload).toMatchObject({ status: 0, json: { state: 'done', written: ROWS } });
  expect(await count('Row')).toBe(ROWS);
  expect(await longshore('resume', 'nothing')).toMatchObject({ status: 2, json: { error: { code: 'noSuchJob' } } });
});

test('the command reaches an emulator over TLS, trusting what the system does', async ({ emulator }) => {
  test.skip(lacksOpenssl() !== false, 'needs openssl');
  using cloud = await loopbackCloud(emulator);
  const [certificate, key, file] = ['ca.pem', 'key.json', 'Item.csv'].map((name) => path.join(user.home, name));
  fs.copyFileSync(cloud.trust.SSL_CERT_FILE!, certificate!);
  fs.writeFileSync(key!, JSON.stringify(cloud.serviceAccount));
  fs.writeFileSync(file!, 'id,city\na,北京\n');
  const target = ['--project', 'installed', '--endpoint', cloud.endpoint, '--credentials', key!];
  const { ended } = start(['upload', file!, ...target], { SSL_CERT_FILE: certificate! });
  expect(await ended).toMatchObject({ status: 0 });
  expect(await readWithGoogle(emulator, 'installed', 'Item')).toHaveLength(1);
});

for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  test(`${signal} pauses the command`, async () => {
    const { child, ended } = start(['upload', largeFileIn(user.home), '--kind', signal, '--sandbox', '--rate', '100']);
    await expect.poll(() => count(signal)).toBeGreaterThan(0);
    child.kill(signal);
    expect(await ended).toMatchObject({ status: 4, json: { state: 'paused' } });
  });
}

test("removing the package keeps the user's data", async () => {
  await longshore('upload', largeFileIn(user.home), '--kind', 'Kept', '--sandbox');
  dpkg('--purge', 'longshore');
  expect(['/opt/longshore', '/usr/bin/longshore', DESKTOP_ENTRY].filter((file) => fs.existsSync(file))).toEqual([]);
  install();
  expect(await count('Kept')).toBe(ROWS);
});
