import fs from 'node:fs';
import { expect, test } from 'vitest';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';

test('the last of several records with one key wins, though all are on one line', async () => {
  const file = fileOf('[{"k":"a","n":1},{"k":"a","n":2},{"k":"b","n":3},{"k":"a","n":4}]', 'Item.json');
  const upload = await longshore('upload', file, '--sandbox', ['--key', 'k'], ['--duplicates', 'last']);
  expect(totalsOf(upload)).toEqual({ read: 4, written: 2, skipped: 2, rejected: 0 });
  await longshore('download', scratch('out.json'), '--sandbox', ['--kind', 'Item']);
  expect(JSON.parse(fs.readFileSync(scratch('out.json'), 'utf8'))).toMatchObject([{ n: 4 }, { n: 3 }]);
});
