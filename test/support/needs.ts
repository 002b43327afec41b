import fs from 'node:fs';
import path from 'node:path';

/** Words from the names of the needs that a CI run declares it goes without. */
const excused = process.env.LONGSHORE_TEST_WITHOUT?.match(/\w+/g) ?? [];

/** Why a test that needs `name` is skipped, or false if it can run. Under CI only what is excused may be missing. */
export function lacking(name: string, isPresent: unknown): string | false {
  if (isPresent) return false;
  if (process.env.CI === 'true' && !excused.some((word) => name.includes(word)))
    throw new Error(`This test needs ${name}`);
  return `needs ${name}`;
}

/** Real files that cannot be published with the project. */
export const corpus = process.env.LONGSHORE_CORPUS ?? path.resolve(import.meta.dirname, '../../../shared/corpus');
export const lacksCorpus = () => lacking('the corpus of real files (set LONGSHORE_CORPUS)', fs.existsSync(corpus));
