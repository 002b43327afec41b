import { stampIfFile } from '../../formats/input.ts';

const KEPT = 6;

/** Remembers what was worked out from a file, until the file changes. */
export class FileCache<Result> {
  readonly #entries = new Map<string, { file: string; result: Result }>();
  readonly #onForget: ((result: Result) => void) | undefined;

  constructor(onForget?: (result: Result) => void) {
    this.#onForget = onForget;
  }

  async get(file: string, variant: unknown, work: () => Promise<Result>): Promise<Result> {
    const name = JSON.stringify([file, await stampIfFile(file), variant]);
    const entry = this.#entries.get(name) ?? { file, result: await work() };
    this.#entries.delete(name);
    this.#entries.set(name, entry);
    if (this.#entries.size > KEPT) this.#remove(this.#entries.keys().next().value!);
    return entry.result;
  }

  forget(file: string): void {
    for (const [name, entry] of this.#entries) if (entry.file === file) this.#remove(name);
  }

  #remove(name: string): void {
    this.#onForget?.(this.#entries.get(name)!.result);
    this.#entries.delete(name);
  }
}
