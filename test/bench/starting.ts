// How soon the command answers, and how soon a long job goes on.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { BIN, start } from '../support/command.ts';
import { places } from './inputs.ts';
import { at, benchHome, clearHome, median, printTable, startNullServer } from './rig.ts';
import { placesMapping } from './uploads.ts';

const ROWS = 10_000_000;

function msToRun(...args: string[]) {
  const times = Array.from({ length: 21 }, () => {
    const startedAt = performance.now();
    assert.equal(spawnSync(process.execPath, args).status, 0);
    return performance.now() - startedAt;
  });
  return median(times);
}

async function resuming() {
  using server = await startNullServer();
  const file = places(ROWS);
  clearHome();
  let arrived = 0;
  const runUntil = async (rows: number, ...args: string[]) => {
    const startedAt = performance.now();
    const running = start(args, { LONGSHORE_HOME: benchHome });
    while ((arrived += await server.takeCount()) < rows) {
      assert.equal(running.child.exitCode, null);
      await setTimeout(20);
    }
    return { ...running, seconds: (performance.now() - startedAt) / 1000 };
  };
  const first = await runUntil(0.9 * ROWS, 'upload', file, '--mapping', placesMapping(), ...at(server.address));
  first.child.kill('SIGINT');
  assert.equal((await first.ended).status, 4);
  arrived += await server.takeCount();
  const second = await runUntil(arrived + 1, 'resume');
  assert.equal((await second.ended).status, 0);
  assert.equal(arrived + (await server.takeCount()), ROWS);
  return [second.seconds, first.seconds / 0.9] as const;
}

export async function starting() {
  const [help, bare] = [msToRun(BIN, '--help'), msToRun('-e', '0')];
  const [untilCommit, whole] = await resuming();
  printTable(
    ['Starting', 'Measured', 'Target'],
    [
      [
        '`--help`, beside `node -e 0`',
        `${help.toFixed(0)} against ${bare.toFixed(0)} ms: ${(help / bare).toFixed(1)}x`,
        '3x',
      ],
      [
        'The first commit on resuming 10M places at 90%, beside the whole job',
        `${untilCommit.toFixed(1)} against ${whole.toFixed(0)} s: ${Math.round((100 * untilCommit) / whole)}%`,
        '10%',
      ],
    ],
  );
}
