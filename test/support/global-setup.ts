import type { TestProject } from 'vitest/node';
import { EMULATOR_NAMES, type EmulatorName, startEmulator } from './emulators.ts';

declare module 'vitest' {
  interface ProvidedContext {
    emulators: Partial<Record<EmulatorName, string>>;
  }
}

export default async function setUp(project: TestProject) {
  const started = await Promise.all(EMULATOR_NAMES.map(startEmulator));
  project.provide('emulators', Object.fromEntries(EMULATOR_NAMES.map((name, at) => [name, started[at]?.address])));
  return () => started.forEach((emulator) => emulator?.stop());
}
