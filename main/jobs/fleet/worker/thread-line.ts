import { PassThrough } from 'node:stream';
import { runOnThreads } from '../../threads/pool.ts';
import type { InputOf, SetupOf, TaskName } from '../../threads/tasks.ts';

/** A task's threads, for inputs that come one by one. */
export class ThreadLine implements Disposable {
  readonly #inputs = new PassThrough({ objectMode: true });
  readonly #waiting: PromiseWithResolvers<unknown>[] = [];
  #failure: unknown;

  constructor(name: TaskName, setup: SetupOf<TaskName>, threads: number) {
    (async () => {
      for await (const [, output] of runOnThreads(name, setup, this.#inputs, threads))
        this.#waiting.shift()!.resolve(output);
    })().catch((error: unknown) => {
      this.#failure = error;
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    });
  }

  async run(input: InputOf<TaskName>): Promise<unknown> {
    if (this.#failure) throw this.#failure;
    const waiter = Promise.withResolvers();
    this.#waiting.push(waiter);
    this.#inputs.write(input);
    return waiter.promise;
  }

  [Symbol.dispose](): void {
    this.#failure ??= new Error('The run has ended.');
    this.#inputs.end();
  }
}
