import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { root, run } from './commands.ts';

const APP_FOLDER = 'opt/longshore';

/** Where each is installed, and where it is in the project. */
const FILES = {
  'usr/bin/longshore': 'build/installer/debian/longshore',
  'usr/share/applications/longshore.desktop': 'build/installer/debian/longshore.desktop',
  'usr/share/mime/packages/longshore.xml': 'build/installer/debian/mime.xml',
  'usr/share/icons/hicolor/scalable/apps/longshore.svg': 'build/installer/icon.svg',
  'usr/share/doc/longshore/copyright': 'LICENSE',
};

/** What Electron links to, less what GTK brings with it. Debian 13 and Ubuntu 24.04 have the t64 names. */
const DEPENDENCIES = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1', 'libudev1'];

function controlFile(tree: string): string {
  const outputOf = (program: string, ...args: string[]): string => execFileSync(program, args, { encoding: 'utf8' });
  return Object.entries({
    Package: manifest.name,
    Version: manifest.version,
    Architecture: outputOf('dpkg', '--print-architecture').trim(),
    Maintainer: manifest.author,
    'Installed-Size': Number.parseInt(outputOf('du', '-sk', tree)),
    Depends: DEPENDENCIES.join(', '),
    Recommends: 'libnotify4, xdg-utils, fonts-noto-cjk',
    Section: 'database',
    Priority: 'optional',
    Description: manifest.description,
  })
    .map(([field, value]) => `${field}: ${value}\n`)
    .join('');
}

/** Consumes the packed app. There are no install scripts: dpkg's triggers refresh the menus, icons and file types. */
export function buildDebianPackage(packedApp: string, output: string): void {
  const tree = path.join(output, 'debian');
  fs.rmSync(tree, { recursive: true, force: true });
  for (const folder of ['opt', 'DEBIAN']) fs.mkdirSync(path.join(tree, folder), { recursive: true });
  fs.renameSync(packedApp, path.join(tree, APP_FOLDER));
  // electron-builder leaves Electron's demonstration app in an Electron that it did not download itself.
  fs.rmSync(path.join(tree, APP_FOLDER, 'resources/default_app.asar'), { force: true });
  for (const [installed, source] of Object.entries(FILES))
    fs.cpSync(path.join(root, source), path.join(tree, installed));
  fs.writeFileSync(path.join(tree, 'DEBIAN/control'), controlFile(tree));

  run('chmod', '-R', 'u=rwX,go=rX', tree);
  // Chromium's sandbox needs this helper where user namespaces are restricted, as on Ubuntu 24.04.
  fs.chmodSync(path.join(tree, APP_FOLDER, 'chrome-sandbox'), 0o4755);
  run('dpkg-deb', '--build', '--root-owner-group', '-Zxz', '-z1', tree, output);
  fs.rmSync(tree, { recursive: true });
}
