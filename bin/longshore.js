#!/usr/bin/env node
import module from 'node:module';

// npm only warns when "engines" is not met, and an older Node would fail in the middle of a job.
if (Number.parseInt(process.versions.node) < 26) {
  console.error(
    `Longshore needs Node.js 26 or later and this is ${process.version}. Install it from https://nodejs.org.`,
  );
  process.exit(1);
}

// Threads take the cache's place from the environment.
process.env.NODE_COMPILE_CACHE ??= module.enableCompileCache().directory ?? '';
await import(new URL('../dist/cli.js', import.meta.url).href);
