import fs from 'node:fs';
import path from 'node:path';
import { lines } from '../support/files.ts';

export const ROWS = 20_000;

/** Large enough to be converted on worker threads, and named so as to catch a launcher that splits its arguments. */
export function largeFileIn(folder: string) {
  const file = path.join(folder, 'many rows.csv');
  fs.writeFileSync(
    file,
    lines('id,text', ROWS, (row) => `k${row},${'x'.repeat(100)}`),
  );
  return file;
}
