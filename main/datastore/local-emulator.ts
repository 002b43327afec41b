import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Failure } from '../../common/problems.ts';

/** The Firestore one comes first: it has every kind of filter, and pages quickly. */
const EMULATORS = {
  firestore: {
    jar: 'cloud-firestore-emulator/cloud-firestore-emulator.jar',
    args: ['com.google.cloud.datastore.emulator.firestore.CloudFirestore', '--database-mode=datastore-mode'],
  },
  datastore: {
    jar: 'cloud-datastore-emulator/CloudDatastore.jar',
    args: ['com.google.cloud.datastore.emulator.CloudDatastore', 'start', '--testing', '--firestore_in_datastore_mode'],
  },
};

const START_MS = 60_000;
/** Where gcloud starts the Datastore emulator, so where users' own programs look for it. */
export const USUAL_EMULATOR_PORT = 8081;

export type EmulatorName = keyof typeof EMULATORS;
export const EMULATOR_NAMES = Object.keys(EMULATORS) as EmulatorName[];

export interface RunningEmulator {
  readonly address: string;
  readonly ended: Promise<unknown>;
  stop(): void;
}

function findJar(name: EmulatorName): string | undefined {
  // An app started from the desktop does not have the shell's PATH.
  const usual = [path.join(os.homedir(), 'google-cloud-sdk/bin'), '/opt/homebrew/bin', '/usr/local/bin'];
  return [...(process.env.PATH ?? '').split(path.delimiter), ...usual]
    .map((folder) => path.join(folder, 'gcloud'))
    .filter((file) => path.isAbsolute(file) && existsSync(file))
    .map((gcloud) => path.join(realpathSync(gcloud), '../../platform', EMULATORS[name].jar))
    .find((jar) => existsSync(jar));
}

export const installedEmulators = (): EmulatorName[] => EMULATOR_NAMES.filter(findJar);

/** The port that is wanted if it is free, else any other. */
export async function freePort(wanted = 0): Promise<number> {
  const server = net.createServer().listen(wanted, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if (wanted === 0) throw error;
    return freePort();
  }
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Keeps its entities in memory. The jar is run directly, since gcloud would probe the network. */
export async function startEmulator(
  name: EmulatorName | undefined,
  { port: wanted, jvm = [], signal }: { port?: number; jvm?: string[]; signal?: AbortSignal } = {},
): Promise<RunningEmulator> {
  const jar = name && findJar(name);
  if (!jar) throw new Failure({ code: 'noEmulator' });
  const port = await freePort(wanted);
  const args = [
    ...jvm,
    '-Duser.language=en',
    '-cp',
    jar,
    ...EMULATORS[name].args,
    '--host=127.0.0.1',
    `--port=${port}`,
  ];
  const child = spawn('java', args, { stdio: 'ignore', windowsHide: true, killSignal: 'SIGKILL', signal });
  const ended = once(child, 'exit').catch(() => undefined);
  const stop = (): void => void child.kill('SIGKILL');
  const address = `127.0.0.1:${port}`;
  for (const deadline = Date.now() + START_MS; !(await fetch(`http://${address}/`).catch(() => undefined));) {
    if ((await Promise.race([ended.then(() => true), setTimeout(100, false)])) || Date.now() > deadline) {
      stop();
      throw new Failure({ code: 'emulatorFailed' });
    }
  }
  return { address, ended, stop };
}
