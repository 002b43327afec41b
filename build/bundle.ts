import { cp, rm } from 'node:fs/promises';
import path from 'node:path';
import react from '@vitejs/plugin-react';
import { build as buildNode } from 'rolldown';
import { build as buildPage } from 'vite';
import { root } from './commands.ts';
import { licences } from './licences.ts';

const dist = path.join(root, 'dist');

/** Everything that runs under Node shares one flat folder of chunks, libraries included. */
export async function bundleEngine(): Promise<void> {
  await buildNode({
    cwd: root,
    input: {
      cli: 'main/cli/main.ts',
      worker: 'main/jobs/threads/worker.ts',
      app: 'main/app/main.ts',
      engine: 'main/app/engine/process.ts',
    },
    platform: 'node',
    external: ['electron'],
    checks: { eval: false },
    plugins: [licences()],
    output: { dir: dist, format: 'esm', chunkFileNames: '[name]-[hash].js' },
  });
}

export async function bundle(): Promise<void> {
  await rm(dist, { recursive: true, force: true });
  await bundleEngine();
  // A sandboxed preload script must be one CommonJS file.
  await buildNode({
    cwd: root,
    input: 'preload/bridge.ts',
    external: ['electron'],
    output: { file: path.join(dist, 'preload.cjs'), format: 'cjs' },
  });
  await buildPage({
    configFile: false,
    root: path.join(root, 'renderer'),
    base: './',
    logLevel: 'warn',
    plugins: [react(), licences()],
    build: {
      outDir: path.join(dist, 'renderer'),
      emptyOutDir: true,
      target: 'chrome146',
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      reportCompressedSize: false,
    },
  });
  await cp(path.join(root, 'build/samples'), path.join(dist, 'samples'), { recursive: true });
}
