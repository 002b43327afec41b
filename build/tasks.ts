import path from 'node:path';
import { isRoot, root, run, stop, tool } from './commands.ts';
import { installDisplay, installElectron, installPackages, installTestPrograms, runWithDisplay } from './setup.ts';

const [task = '', ...args] = process.argv.slice(2);

// The bundler and the packer are imported late: in a fresh clone they are not installed yet.
async function build(): Promise<void> {
  await (await import('./bundle.ts')).bundle();
}

async function buildForWindow(): Promise<void> {
  installElectron();
  installDisplay();
  await build();
}

async function pack(): Promise<void> {
  await buildForWindow();
  await (await import('./pack.ts')).packFolder();
}

async function packInstaller(): Promise<void> {
  installElectron();
  await build();
  await (await import('./pack.ts')).packInstaller();
}

const tasks: Record<string, () => void | Promise<void>> = {
  build,
  pack,
  package: packInstaller,
  async start() {
    await buildForWindow();
    // Chromium refuses to start its sandbox as root.
    runWithDisplay(...tool('electron'), '.', ...(isRoot ? ['--no-sandbox'] : []), ...args);
  },
  async test() {
    process.env.METADATA_SERVER_DETECTION = 'none';
    // Each test file and thread would otherwise strip the types of the whole engine afresh.
    process.env.NODE_COMPILE_CACHE ??= path.join(root, 'node_modules/.cache/compiled');
    installTestPrograms();
    const windowOnly = args[0] === 'e2e';
    const everything = args.length === 0;
    await (everything || windowOnly ? pack() : build());
    if (!windowOnly) run(...tool('vitest'), 'run', ...args);
    if (everything || windowOnly) runWithDisplay(...tool('playwright'), 'test', ...args.slice(1));
  },
  async 'test:install'() {
    process.env.METADATA_SERVER_DETECTION = 'none';
    installDisplay();
    if (process.platform === 'linux') await packInstaller();
    run(...tool('playwright'), 'test', '--config=test/install', ...args);
  },
  async bench() {
    process.env.METADATA_SERVER_DETECTION = 'none';
    await buildForWindow();
    runWithDisplay(process.execPath, 'test/bench/run.ts', ...args);
  },
  lint() {
    run(...tool('oxlint'), '--deny-warnings');
    run(...tool('prettier'), '--check', '--log-level=warn', '.');
  },
  format: () => run(...tool('prettier'), '--write', '--log-level=warn', '.'),
  typecheck: () => run(...tool('typescript', 'tsc')),
};

const perform = tasks[task] ?? stop(`Unknown task "${task}". The tasks are: ${Object.keys(tasks).join(', ')}.`);
installPackages();
await perform();
