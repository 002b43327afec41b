import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';

const EMULATORS = {
  datastore: {
    jar: 'cloud-datastore-emulator/CloudDatastore.jar',
    args: ['com.google.cloud.datastore.emulator.CloudDatastore', 'start', '--testing', '--firestore_in_datastore_mode'],
  },
  firestore: {
    jar: 'cloud-firestore-emulator/cloud-firestore-emulator.jar',
    args: ['com.google.cloud.datastore.emulator.firestore.CloudFirestore', '--database-mode=datastore-mode'],
  },
};

export type EmulatorName = keyof typeof EMULATORS;
export const EMULATOR_NAMES = Object.keys(EMULATORS) as EmulatorName[];
export const emulatorNeed = (name: EmulatorName) =>
  `Java and Google's ${name} emulator (gcloud components install cloud-${name}-emulator)`;

function findJar(name: EmulatorName) {
  const gcloud = process.env
    .PATH!.split(path.delimiter)
    .map((folder) => path.join(folder, 'gcloud'))
    .find((file) => fs.existsSync(file));
  const jar = gcloud && path.join(fs.realpathSync(gcloud), '../../platform', EMULATORS[name].jar);
  return jar && fs.existsSync(jar) && spawnSync('java', ['-version']).status === 0 ? jar : undefined;
}

export async function freePort() {
  const server = net.createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as net.AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Undefined if it is not installed. The jar is run directly, since gcloud would probe the network. */
export async function startEmulator(name: EmulatorName) {
  const jar = findJar(name);
  if (!jar) return undefined;
  const port = await freePort();
  const jvm = ['-Duser.language=en', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-cp', jar];
  const child = spawn('java', [...jvm, ...EMULATORS[name].args, '--host=127.0.0.1', `--port=${port}`], {
    stdio: 'ignore',
  });
  for (let tries = 0; !(await fetch(`http://127.0.0.1:${port}/`).catch(() => undefined)); tries++) {
    if (tries > 600 || child.exitCode !== null) throw new Error(`The ${name} emulator did not start`);
    await setTimeout(100);
  }
  return { address: `127.0.0.1:${port}`, stop: () => void child.kill('SIGKILL') };
}
