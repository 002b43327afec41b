import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { Failure, type Problem } from '../../../common/problems.ts';
import { type InputOf, type OutputOf, setUp, type SetupOf, type TaskName } from './tasks.ts';

/** Beside this file in the source tree, and in the bundle too. */
const WORKER_FILE = new URL(`worker${path.extname(import.meta.url)}`, import.meta.url);
/** More than this outrun the one thread that sends. */
const MAX_THREADS = 6;
/** Starting a thread takes about as long as converting this much. */
const WORTH_THREADS_BYTES = 1.5 * 1024 * 1024;
const INPUTS_PER_THREAD = 2;

export function threadsFor(bytes: number): number {
  return bytes < WORTH_THREADS_BYTES ? 0 : Math.min(availableParallelism(), MAX_THREADS);
}

class Thread<Input, Output> {
  readonly waiting: PromiseWithResolvers<Output>[] = [];
  readonly worker: Worker;
  #failure: unknown;

  constructor(workerData: object) {
    this.worker = new Worker(WORKER_FILE, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 24 } });
    this.worker.on('message', (output: Output) => this.waiting.shift()!.resolve(output));
    this.worker.on('error', (thrown: Error & { problem?: Problem }) => {
      // An error keeps its fields between threads, but not its class.
      const error = thrown.problem ? new Failure(thrown.problem) : thrown;
      this.#failure = error;
      for (const { reject } of this.waiting.splice(0)) reject(error);
    });
  }

  async run(input: Input): Promise<Output> {
    if (this.#failure) throw this.#failure;
    this.waiting.push(Promise.withResolvers());
    this.worker.postMessage(input);
    return this.waiting.at(-1)!.promise;
  }
}

/** Runs a task on each input, on several threads or (with none) on this one, and yields the results in order. */
export async function* runOnThreads<Name extends TaskName>(
  name: Name,
  setup: SetupOf<Name>,
  inputs: AsyncIterable<InputOf<Name>>,
  threadCount: number,
): AsyncGenerator<[InputOf<Name>, OutputOf<Name>]> {
  // Set up here in any case, so that a faulty mapping fails with its own problem and not as a dead thread.
  const runHere = await setUp(name, setup);
  if (threadCount === 0) {
    for await (const input of inputs) yield [input, runHere(input)];
    return;
  }

  const threads = Array.from({ length: threadCount }, () => new Thread<InputOf<Name>, OutputOf<Name>>({ name, setup }));
  const onIdlest = async (input: InputOf<Name>): Promise<unknown> => {
    const idlest = threads.reduce((best, each) => (each.waiting.length < best.waiting.length ? each : best));
    return [input, await idlest.run(input)];
  };
  try {
    const concurrency = threadCount * INPUTS_PER_THREAD;
    yield* Readable.from(inputs, { highWaterMark: 1 }).map(onIdlest, { concurrency, highWaterMark: 1 } as object);
  } finally {
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}
