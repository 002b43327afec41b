import { parentPort, workerData } from 'node:worker_threads';
import type { Converted } from '../../mapping/converted.ts';
import { type InputOf, setUp, type SetupOf, type TaskName } from './tasks.ts';

const { name, setup } = workerData as { name: TaskName; setup: SetupOf<TaskName> };
const run = await setUp(name, setup);

parentPort!.on('message', (input: InputOf<TaskName>) => {
  const output: object = run(input);
  const buffers = 'mutations' in output ? [(output as Converted).mutations.bytes.buffer] : [];
  // A small one may be Node's shared pool, which cannot be handed over.
  parentPort!.postMessage(
    output,
    buffers.filter(({ byteLength }) => byteLength > Buffer.poolSize),
  );
});
