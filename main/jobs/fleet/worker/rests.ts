import type { Worker } from 'bullmq';

const REST_MS = { first: 2000, longest: 30_000 };

type Lane = Pick<Worker, 'pause' | 'resume'>;

/** A worker that cannot reach the store leaves the work to others, for longer each time. */
export class Rests {
  readonly #lanes: readonly Lane[];
  #nextMs = REST_MS.first;
  #timer: NodeJS.Timeout | undefined;

  constructor(lanes: readonly Lane[]) {
    this.#lanes = lanes;
  }

  get isResting(): boolean {
    return this.#timer !== undefined;
  }

  /** False if one has begun already. */
  begin(): boolean {
    if (this.isResting) return false;
    for (const lane of this.#lanes) void lane.pause(true);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      for (const lane of this.#lanes) void lane.resume();
    }, this.#nextMs);
    this.#nextMs = Math.min(REST_MS.longest, 2 * this.#nextMs);
    return true;
  }

  noteAnswer(): void {
    this.#nextMs = REST_MS.first;
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }
}
