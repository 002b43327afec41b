import os from 'node:os';
import { parseArgs } from 'node:util';
import { downloads } from './downloads.ts';
import { emulator } from './emulator.ts';
import { estimates } from './estimates.ts';
import { formats } from './formats.ts';
import { jobs } from './jobs.ts';
import { shapes } from './shapes.ts';
import { starting } from './starting.ts';
import { scale, slowLine, uploads } from './uploads.ts';
import { window } from './window.ts';
import { workers } from './workers.ts';

const SUITES = {
  uploads,
  downloads,
  'slow-line': slowLine,
  scale,
  formats,
  shapes,
  jobs,
  workers,
  window,
  starting,
  emulator,
  estimates,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '3' } },
});
console.log(`${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, Node ${process.version}\n`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const suite = SUITES[name as keyof typeof SUITES];
  if (!suite) throw new Error(`The suites are: ${Object.keys(SUITES).join(', ')}`);
  await suite(Number(values.rounds));
}
