#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import module from 'node:module';
import { constants } from 'node:os';
import v8 from 'node:v8';
import { NODE_ADVICE, nodeIsRecent, toolchainNode } from './node-version.js';

if (nodeIsRecent) {
  // Left to grow, the young heap of the thread that sends takes 130 MB and gains nothing. Other threads start at theirs.
  v8.setFlagsFromString('--semi-space-growth-factor=1 --min-semi-space-size=8');
  // Threads take the cache's place from the environment.
  process.env.NODE_COMPILE_CACHE ??= module.enableCompileCache().directory ?? '';
  await import(new URL('../dist/cli.js', import.meta.url).href);
} else if (existsSync(toolchainNode)) {
  // The channel closes when this process dies, however it dies, and the command then stops with it.
  const command = spawn(toolchainNode, process.argv.slice(1), { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] });
  process.on('SIGINT', () => command.kill('SIGINT'));
  process.on('SIGTERM', () => command.kill('SIGTERM'));
  command.on('exit', (status, signal) => process.exit(status ?? 128 + (signal ? constants.signals[signal] : 0)));
} else {
  console.error(NODE_ADVICE);
  process.exitCode = 1;
}
