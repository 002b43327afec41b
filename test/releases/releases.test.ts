// Each folder here is what a release stored, in a folder named /RELEASED. Never edit one.
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import iconv from 'iconv-lite';
import { beforeEach, describe, expect, test } from 'vitest';
import { longshore, totalsOf } from '../support/command.ts';
import { newPlace } from '../support/places.ts';

describe('what 0.1.0 stored', () => {
  const inHome = (name: string) => path.join(process.env.LONGSHORE_HOME!, name);
  const sandbox = newPlace();
  let jobs: string[];

  beforeEach(() => {
    const stored = path.join(import.meta.dirname, '0.1.0');
    fs.cpSync(stored, inHome(''), { recursive: true });
    fs.cpSync(path.join(stored, 'home'), inHome(''), { recursive: true });
    jobs = fs.readdirSync(inHome('jobs')).toSorted();
    const here = JSON.stringify(inHome('')).slice(1, -1);
    for (const job of jobs) {
      using journal = new DatabaseSync(inHome(`jobs/${job}/journal.db`));
      journal
        .prepare("UPDATE entries SET value = replace(replace(value, '/RELEASED/home', ?1), '/RELEASED', ?1)")
        .run(here);
      // Undo data is kept for 30 days from this time.
      journal
        .prepare("UPDATE entries SET value = json_set(value, '$.updatedAt', ?) WHERE name = 'status'")
        .run(Date.now());
    }
  });

  test('its sandbox, settings and mapping open whole', async () => {
    expect((await sandbox.read('City')).at(-1)).toEqual({
      __key__: 'City(30)',
      n: 9_007_199_254_741_022n,
      name: '北京30',
    });
    expect((await longshore('connections')).stdout).toContain('localhost:8081');
    const upload = await longshore(
      'upload',
      inHome('City.csv'),
      '--mapping',
      inHome('City.yaml'),
      '--kind',
      'New',
      '--sandbox',
    );
    expect(totalsOf(upload)).toEqual({ read: 30, written: 30, skipped: 0, rejected: 0 });
  });

  test('its paused upload, download and copy resume', async () => {
    for (const job of jobs.slice(2)) {
      await longshore('pace', job, '--rate', 'none');
      expect(totalsOf(await longshore('resume', job))).toEqual({ read: 30, written: 30, skipped: 0, rejected: 0 });
    }
    expect(await sandbox.read('Town')).toHaveLength(30);
    expect(await sandbox.read('Copy')).toHaveLength(30);
    const rows = iconv
      .decode(fs.readFileSync(inHome('Out.csv')), 'gbk')
      .trimEnd()
      .split('\r\n');
    expect([rows.length, rows[0], rows[1]]).toEqual([31, '__key__;n;name', 'City(1);1;上海']);
  });

  test('its ended upload is retried and undone', async () => {
    const rejects = inHome(`jobs/${jobs[1]}/Changes.rejects.csv`);
    fs.writeFileSync(rejects, fs.readFileSync(rejects, 'utf8').replace(/bad\n$/, '7\n'));
    expect((await longshore('retry', jobs[1]!)).json).toMatchObject({ state: 'done', written: 1 });
    expect((await longshore('undo', jobs[1]!, '--yes')).json).toMatchObject({ state: 'done', written: 1 });
    expect((await sandbox.read('City')).slice(0, 2)).toMatchObject([{ name: '北京1' }, { name: 'x', n: 7n }]);
  });
});
