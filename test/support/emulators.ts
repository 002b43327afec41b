import { spawnSync } from 'node:child_process';
import { type EmulatorName, installedEmulators, startEmulator as start } from '../../main/datastore/local-emulator.ts';

export { EMULATOR_NAMES, type EmulatorName, freePort } from '../../main/datastore/local-emulator.ts';

export const emulatorNeed = (name: EmulatorName) =>
  `Java and Google's ${name} emulator (gcloud components install cloud-${name}-emulator)`;

/** Undefined if it is not installed. */
export async function startEmulator(name: EmulatorName) {
  if (!installedEmulators().includes(name) || spawnSync('java', ['-version']).status !== 0) return undefined;
  return start(name, { jvm: ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'] });
}
