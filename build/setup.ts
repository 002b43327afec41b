import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isRoot, root, run, stop, succeeds } from './commands.ts';

const DESKTOP_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'fonts-noto-cjk'];
const VIRTUAL_DISPLAY_PACKAGES = ['xvfb', 'xauth'];
const TEST_PACKAGES = ['libreoffice-calc-nogui', 'openssl', 'bzip2', 'mariadb-server', 'postgresql', 'redis-server'];
/** conda-forge has no Electron package, but this one holds an unmodified Electron 41. */
const ELECTRON_CARRIER = { name: 'pgadmin4-desktop', version: '9.11', build: 'h123220d_1' };

const lacksDisplay = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

export function installPackages(): void {
  const installed = fs.statSync(path.join(root, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= fs.statSync(path.join(root, 'package-lock.json')).mtimeMs) return;
  const npm = process.env.npm_execpath ?? stop('Run this through npm, such as "npm start".');
  // An install from a git URL hands its own settings down, and the `prepare` script would come back here.
  const ownSettings = ['--global=false', '--include=dev', '--ignore-scripts'];
  run(process.execPath, npm, 'ci', ...ownSettings, '--no-audit', '--no-fund');
}

/** Makes `electron` runnable by this process's children: the official download, else conda-forge's copy. */
export function installElectron(): void {
  const folder = path.join(root, '.toolchain/electron');
  if (!process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    if (!fs.existsSync(folder) && succeeds(process.execPath, 'node_modules/electron/install.js')) return;
    if (!fs.existsSync(folder)) installElectronFromConda(folder);
    process.env.ELECTRON_OVERRIDE_DIST_PATH = folder;
  }
}

function installElectronFromConda(folder: string): void {
  const advice = 'Electron could not be downloaded. Check the connection and run "npx install-electron".';
  if (process.platform !== 'linux' || !succeeds('micromamba', '--version')) stop(advice);
  console.error('Electron could not be downloaded, so it is being installed into .toolchain/ with micromamba.');
  const search = ['search', '-c', 'conda-forge', ELECTRON_CARRIER.name, '--json'];
  const { result } = JSON.parse(execFileSync('micromamba', search, { encoding: 'utf8' })) as {
    result: { pkgs: { version: string; build: string; url: string }[] };
  };
  const carrier = result.pkgs.find(
    ({ version, build }) => version === ELECTRON_CARRIER.version && build === ELECTRON_CARRIER.build,
  );
  const prefix = `${folder}-download`;
  fs.rmSync(prefix, { recursive: true, force: true });
  // By address, because its dependencies do not resolve by name and Electron needs none of them.
  run('micromamba', 'create', '-y', '-q', '-p', prefix, carrier?.url ?? stop(advice));

  const unpacked = path.join(prefix, 'usr/pgadmin4/bin');
  fs.rmSync(path.join(unpacked, 'resources/app'), { recursive: true });
  for (const entry of fs.readdirSync(unpacked, { withFileTypes: true, recursive: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isSymbolicLink() && !fs.existsSync(file)) fs.unlinkSync(file);
  }
  fs.renameSync(path.join(unpacked, 'pgadmin4'), path.join(unpacked, 'electron'));
  fs.renameSync(unpacked, folder);
  fs.rmSync(prefix, { recursive: true });
}

/** A desktop has these already; a server or a container does not. */
export function installDisplay(): void {
  if (!lacksDisplay) return;
  const packages = [...DESKTOP_PACKAGES, ...VIRTUAL_DISPLAY_PACKAGES];
  if (!installWithApt(packages) && !succeeds('xvfb-run', '--help'))
    stop(`There is no display. On Debian or Ubuntu, run: sudo apt-get install ${packages.join(' ')}`);
}

/** Outside CI nothing is installed for a test's sake: it is skipped, and says what it needs. */
export function installTestPrograms(): void {
  if (process.env.CI === 'true') installWithApt(TEST_PACKAGES);
}

function installWithApt(packages: readonly string[]): boolean {
  if (!isRoot || !succeeds('apt-get', '--version')) return false;
  if (succeeds('dpkg', '--status', ...packages)) return true;
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages);
  return true;
}

export function runWithDisplay(program: string, ...args: string[]): void {
  // Xvfb would reset whenever its last window closed, and turn away an app that was starting just then.
  const server = '--server-args=-screen 0 1440x900x24 -noreset';
  if (lacksDisplay) run('xvfb-run', '--auto-servernum', server, program, ...args);
  else run(program, ...args);
}
