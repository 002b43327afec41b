import { app } from 'electron';
import type { Handlers } from '../../preload/contract.ts';
import {
  installedEmulators,
  type RunningEmulator,
  startEmulator,
  USUAL_EMULATOR_PORT,
} from '../datastore/local-emulator.ts';

/** The main process owns the emulator, so that it outlives a crash of the engine and ends with the app. */
export function emulatorHandlers(): Handlers<'emulator' | 'startEmulator' | 'stopEmulator'> {
  const quitting = new AbortController();
  let running: Promise<RunningEmulator> | undefined;
  const forget = (): void => void (running = undefined);
  app.on('will-quit', () => quitting.abort());
  return {
    emulator: async () => ({ isInstalled: installedEmulators().length > 0, isRunning: (await running) !== undefined }),
    async startEmulator() {
      if (!running) {
        running = startEmulator(installedEmulators()[0], { port: USUAL_EMULATOR_PORT, signal: quitting.signal });
        running.then(({ ended }) => ended).then(forget, forget);
      }
      return (await running).address;
    },
    async stopEmulator() {
      const emulator = await running;
      emulator?.stop();
      await emulator?.ended;
      forget();
    },
  };
}
