import { stampOf } from '../../formats/input.ts';

const KEPT = 6;

/** Remembers what was worked out from a file, until the file changes. */
export class FileCache<Result> {
  readonly #results = new Map<string, Result>();

  async get(file: string, variant: unknown, work: () => Promise<Result>): Promise<Result> {
    const name = JSON.stringify([file, await stampOf(file), variant]);
    const result = this.#results.get(name) ?? (await work());
    this.#results.delete(name);
    this.#results.set(name, result);
    if (this.#results.size > KEPT) this.#results.delete(this.#results.keys().next().value!);
    return result;
  }
}
