import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, describe, expect, test } from 'vitest';
import { changePace, listJobs } from '../../main/jobs/history.ts';
import { longshore, start, totalsOf } from '../support/command.ts';
import { PASSWORD, stopDatabases } from '../support/databases.ts';
import { scratch } from '../support/files.ts';
import { inputs, outputs } from '../support/formats.ts';
import { withoutKeys } from '../support/google.ts';
import { newPlace } from '../support/places.ts';
import { items } from '../support/values.ts';

/** More than one unit's worth. */
const ROWS = 6000;
const ALL = { read: ROWS, written: ROWS, skipped: 0, rejected: 0 };
const [from, to] = [newPlace(), newPlace('sandbox', { namespace: 'to' })];

afterAll(stopDatabases);

async function killedAndResumed(args: (string | string[])[], meanwhile = () => {}) {
  const earlier = listJobs().length;
  const { child, ended } = start([...args, '--rate', '3000']);
  const own = () => listJobs().slice(0, -earlier || undefined)[0];
  while (!own()?.totals.written && child.exitCode === null) await setTimeout(10);
  child.kill('SIGKILL');
  expect(await ended).toMatchObject({ status: null });
  const { id, state, totals } = own()!;
  expect([state, totals.written < ROWS]).toEqual(['paused', true]);
  changePace(id, { mode: 'fast' });
  meanwhile();
  const resumed = await start(['resume', id, '--json'], { LONGSHORE_DB_PASSWORD: PASSWORD }).ended;
  expect([resumed.status, totalsOf(resumed)]).toEqual([0, ALL]);
  expect(fs.existsSync(path.join(process.env.LONGSHORE_HOME!, 'jobs', id, 'input'))).toBe(false);
}

describe('killed midway and resumed', () => {
  for (const { name, place, flags, skipped } of outputs()) {
    test.skipIf(skipped)(`a download to ${name}, and its upload with allocated IDs`, async () => {
      await from.put(items(ROWS));
      const output = await place(0);
      await killedAndResumed(['download', output, '--kind', 'Item', '--omit', '__key__', flags, from.flags]);
      await killedAndResumed(['upload', output, '--kind', 'Item', to.flags]);
      expect(withoutKeys(await to.read())).toEqual(withoutKeys(await from.read()));
    });
  }

  for (const { name, make, skipped } of inputs()) {
    test.skipIf(skipped)(`an upload of ${name}, which is gone by then`, async () => {
      await from.put(items(ROWS));
      await longshore('download', scratch('Item.csv'), '--kind', 'Item', from.flags);
      const input = await make(items(ROWS), scratch('Item.csv'));
      await killedAndResumed(['upload', input, to.flags], () => fs.rmSync(input, { recursive: true }));
      expect(await to.read()).toEqual(await from.read());
    });
  }
});
