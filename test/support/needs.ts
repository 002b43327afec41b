import fs from 'node:fs';
import path from 'node:path';

/** Why a test that needs `name` is skipped, or false if it can run. Under CI nothing may be missing. */
export function lacking(name: string, isPresent: unknown): string | false {
  if (isPresent) return false;
  if (process.env.CI === 'true') throw new Error(`This test needs ${name}`);
  return `needs ${name}`;
}

/** Real files that cannot be published with the project. */
export const corpus = process.env.LONGSHORE_CORPUS ?? path.resolve(import.meta.dirname, '../../../shared/corpus');
export const lacksCorpus = () => lacking('the corpus of real files (set LONGSHORE_CORPUS)', fs.existsSync(corpus));
