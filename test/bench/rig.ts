import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Readable } from 'node:stream';
import { benchFolder } from './inputs.ts';

const here = import.meta.dirname;
export const benchHome = path.join(benchFolder, 'home');

export async function startNullServer(storedPlaces = 0) {
  const child = fork(path.join(here, 'null-server.ts'), [String(storedPlaces)]);
  const [address] = await once(child, 'message');
  return {
    address: address as string,
    /** How many mutations have arrived since the last call. */
    async takeCount() {
      child.send('count');
      return (await once(child, 'message'))[0] as number;
    },
    [Symbol.dispose]: () => child.disconnect(),
  };
}

export interface Timing {
  seconds: number;
  peakBytes: number;
  output: string;
}

/** Times a whole Node process. */
async function timed(args: string[]): Promise<Timing> {
  const startedAt = performance.now();
  const node = [process.execPath, '--import', path.join(here, 'peak-memory.js')];
  // Through a shell, since Linux counts the memory of the process that forked towards a child's peak.
  const child = spawn('sh', ['-c', '"$@"; exit', 'sh', ...node, ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, LONGSHORE_HOME: benchHome },
  });
  const [output, errors, peak, [status]] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    text(child.stdio[3] as Readable),
    once(child, 'close'),
  ]);
  if (status !== 0 && status !== 3) throw new Error(`${args.join(' ')} exited with ${status}\n${errors}`);
  return { seconds: (performance.now() - startedAt) / 1000, peakBytes: Number(peak), output };
}

export const clearHome = () => fs.rmSync(benchHome, { recursive: true, force: true });
export const longshore = (...args: string[]) => timed([path.join(here, '../../bin/longshore.js'), ...args, '--json']);
export const baseline = (...args: string[]) => timed([path.join(here, 'baseline.ts'), ...args]);
export const at = (address: string) => ['--project', 'bench', '--emulator', address];

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

export async function medianOf(rounds: number, run: () => Promise<Timing>) {
  const runs = [];
  for (let round = 0; round < rounds; round++) runs.push(await run());
  return runs.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(rounds / 2)]!;
}

/** A time, and how many times slower by the byte that is than `secondsPerByte`. */
export const speedCells = (seconds: number, bytes: number, secondsPerByte: number) => [
  `${seconds.toFixed(1)} s`,
  `${(seconds / bytes / secondsPerByte).toFixed(1)}x`,
];

export function printTable(heading: string[], rows: (string | number)[][]) {
  for (const row of [heading, heading.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
  console.log();
}

export const HEADING = ['Work', 'Baseline', 'Longshore', 'Ratio', 'Target', 'Peak memory (baseline, Longshore)'];

export function comparison(work: string, theirs: Timing[], ours: Timing[], target: string) {
  const [base, own] = [theirs, ours].map((runs) => median(runs.map(({ seconds }) => seconds))) as [number, number];
  const memory = [theirs, ours].map((runs) => `${Math.round(median(runs.map(({ peakBytes }) => peakBytes)) / 1e6)} MB`);
  return [
    work,
    `${base.toFixed(1)} s`,
    `${own.toFixed(1)} s`,
    `${(base / own).toFixed(1)}x`,
    target,
    memory.join(', '),
  ];
}
