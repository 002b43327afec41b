import { afterAll, describe } from 'vitest';
import { databaseNeed, stopDatabases, type System } from './databases.ts';
import { lacking } from './needs.ts';

/** The servers that the tests start are stopped after the last test of the file. */
export function describeOnDatabases(systems: readonly System[], title: string, tests: (system: System) => void) {
  afterAll(stopDatabases);
  for (const system of systems) {
    const skipped = lacking(...databaseNeed(system));
    describe.skipIf(skipped)(`${title}, in ${system}${skipped ? ` (${skipped})` : ''}`, () => tests(system));
  }
}
