import { availableParallelism } from 'node:os';
import { Readable } from 'node:stream';
import { type InputOf, type OutputOf, setUp, type SetupOf, type TaskName } from './tasks.ts';
import { Thread } from './thread.ts';

/** More than this outrun the one thread that sends. */
const MAX_THREADS = 6;
/** Starting a thread takes about as long as converting this much. */
const WORTH_THREADS_BYTES = 1.5 * 1024 * 1024;
const INPUTS_PER_THREAD = 2;

export function threadsFor(bytes: number): number {
  return bytes < WORTH_THREADS_BYTES ? 0 : Math.min(availableParallelism(), MAX_THREADS);
}

/** Starts the threads for this much work, so that they are ready by the time it is. */
export const warmUpFor = (bytes: number): void => Thread.warmUp(threadsFor(bytes));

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

  const threads = Array.from({ length: threadCount }, () => Thread.for(name, setup));
  const onIdlest = async (input: InputOf<Name>): Promise<unknown> => {
    const idlest = threads.reduce((best, each) => (each.load < best.load ? each : best));
    return [input, await idlest.run(input)];
  };
  let isFinished = false;
  try {
    const concurrency = threadCount * INPUTS_PER_THREAD;
    yield* Readable.from(inputs, { highWaterMark: 1 }).map(onIdlest, { concurrency, highWaterMark: 1 } as object);
    isFinished = true;
  } finally {
    await Promise.all(threads.map((thread) => thread.release(isFinished)));
  }
}
