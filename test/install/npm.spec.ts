import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { largeFileIn, ROWS } from './uploading.ts';

const root = path.resolve(import.meta.dirname, '../..');
let folder: string;

test.skip(process.platform === 'win32', 'npm lays out its prefix differently on Windows');
test.beforeEach(() => void (folder = fs.mkdtempSync(path.join(os.tmpdir(), 'longshore-npm-'))));
test.afterEach(() => fs.rmSync(folder, { recursive: true }));

function npm(...args: string[]) {
  execFileSync(process.execPath, [process.env.npm_execpath!, ...args], { cwd: folder, timeout: 280_000 });
}

function installAndUpload(...source: string[]) {
  npm('install', '--global', '--prefix', folder, '--no-audit', ...source);
  const longshore = (...args: string[]) =>
    JSON.parse(
      execFileSync(path.join(folder, 'bin/longshore'), [...args, '--sandbox', '--kind', 'Row', '--json'], {
        cwd: folder,
        env: { ...process.env, LONGSHORE_HOME: path.join(folder, 'home') },
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    );
  expect(longshore('upload', largeFileIn(folder))).toMatchObject({ state: 'done', written: ROWS });
  expect(longshore('count').count).toBe(ROWS);

  const installed = path.join(folder, 'lib/node_modules/longshore');
  expect(fs.readdirSync(installed)).not.toContain('node_modules');
  expect(fs.readFileSync(path.join(installed, 'dist/THIRD-PARTY.txt'), 'utf8')).toContain('@grpc/grpc-js');
}

test('the command installs from the tarball and uploads', () => {
  npm('pack', root);
  installAndUpload(path.join(folder, fs.readdirSync(folder)[0]!));
});

test('the command installs from a git URL, as last committed, and uploads', () => {
  const commit = execFileSync('git', ['rev-parse', 'HEAD'], { cwd: root, encoding: 'utf8' }).trim();
  installAndUpload('--install-links', `git+${pathToFileURL(root).href}#${commit}`);
});
