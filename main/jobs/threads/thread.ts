import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { Failure, type Problem } from '../../../common/problems.ts';
import type { TaskName } from './tasks.ts';

/** Beside this file in the source tree, and in the bundle too. */
const WORKER_FILE = new URL(`worker${path.extname(import.meta.url)}`, import.meta.url);
/** One task often follows another, and a thread that has warmed up is worth half a second. */
const KEPT_IDLE_MS = 5000;

/** A thread is given a task, and then its inputs. */
export type Order = { readonly task: TaskName; readonly setup: unknown } | { readonly input: unknown };

export class Thread {
  static readonly #idle = new Map<Thread, NodeJS.Timeout>();
  readonly #waiting: PromiseWithResolvers<unknown>[] = [];
  readonly #worker = new Worker(WORKER_FILE, { resourceLimits: { maxYoungGenerationSizeMb: 24 } });
  #failure: unknown;

  private constructor() {
    this.#worker.on('message', (output) => this.#waiting.shift()!.resolve(output));
    this.#worker.on('error', (thrown: Error & { problem?: Problem }) => {
      // An error keeps its fields between threads, but not its class.
      this.#failure = thrown.problem ? new Failure(thrown.problem) : thrown;
      this.#wake();
      for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
    });
  }

  /** Starts threads that will soon be wanted, while this one is busy with something else. */
  static warmUp(count: number): void {
    while (Thread.#idle.size < count) new Thread().#rest();
  }

  static for(task: TaskName, setup: unknown): Thread {
    const thread = Thread.#idle.keys().next().value ?? new Thread();
    thread.#wake();
    thread.#worker.postMessage({ task, setup } satisfies Order);
    return thread;
  }

  get load(): number {
    return this.#waiting.length;
  }

  async run(input: unknown): Promise<unknown> {
    if (this.#failure) throw this.#failure;
    this.#waiting.push(Promise.withResolvers());
    this.#worker.postMessage({ input } satisfies Order);
    return this.#waiting.at(-1)!.promise;
  }

  /** `isFinished` says that it has answered every input and will be given no more. */
  async release(isFinished: boolean): Promise<void> {
    if (isFinished && !this.#failure) this.#rest();
    else await this.#worker.terminate();
  }

  #rest(): void {
    const end = (): void => {
      Thread.#idle.delete(this);
      void this.#worker.terminate();
    };
    Thread.#idle.set(this, setTimeout(end, KEPT_IDLE_MS).unref());
    this.#worker.unref();
  }

  #wake(): void {
    clearTimeout(Thread.#idle.get(this));
    Thread.#idle.delete(this);
    this.#worker.ref();
  }
}
