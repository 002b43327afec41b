import { LIMITS } from '../datastore/limits.ts';

export const CONCURRENCY = { first: 4, least: 2, most: 32 } as const;
/** The most stays under the 4 MiB at which both emulators refuse a request. */
export const BATCH_BYTES = { first: 64 * 1024, least: 8 * 1024, most: 2 * 1024 * 1024 } as const;
const MAX_BYTES_IN_FLIGHT = 24 * 1024 * 1024;

const SLOW_COMMIT_MS = 5000;
const BASE_TIMEOUT_MS = 15_000;
const FIRST_BYTES_A_SECOND = 64 * 1024;
/** A deadline holds even if the line drops to this share of its measured speed. */
const SLOWDOWN_ALLOWED = 1 / 4;

interface Depth {
  readonly mostCalls: number;
  /** Calls that take longer than this are queueing somewhere, and more of them would only lengthen the queue. */
  readonly queueingMs: number;
}

/** Finds the batch size and the concurrency that the service and the line will bear. */
export class Capacity {
  /** What the workers say they can bear, where they make the calls. The line to them may bear less. */
  granted: number | undefined;
  batchBytes: number = BATCH_BYTES.first;
  batchRows: number = LIMITS.keysPerCall;
  calls = 0;
  readonly #depth: Depth;
  #concurrency: number = CONCURRENCY.first;
  #bytesInFlight = 0;
  #bytesPerSecond = FIRST_BYTES_A_SECOND;
  /** How long a call takes with hardly any others in flight. */
  #aloneMs = 0;
  #patience = 1;
  #lastCutAt = -Infinity;
  #hasBeenCut = false;

  constructor(depth: Depth = { mostCalls: CONCURRENCY.most, queueingMs: 2000 }) {
    this.#depth = depth;
  }

  get concurrency(): number {
    return Math.min(this.granted ?? Infinity, this.#concurrency);
  }

  hasRoom(): boolean {
    return this.calls < Math.floor(this.concurrency) && this.#bytesInFlight < MAX_BYTES_IN_FLIGHT;
  }

  /** Starts a call. It may have to wait behind every byte already in flight, and its time limit allows for that. */
  begin(bytes: number): { timeoutMs: number; end: (outcome: 'answered' | 'pushback' | 'timeout' | 'other') => void } {
    const startedAt = performance.now();
    this.calls++;
    this.#bytesInFlight += bytes;
    const ahead = this.#bytesInFlight;
    const timeoutMs = (BASE_TIMEOUT_MS + (1000 * ahead) / (this.#bytesPerSecond * SLOWDOWN_ALLOWED)) * this.#patience;
    return {
      timeoutMs,
      end: (outcome) => {
        this.calls--;
        this.#bytesInFlight -= bytes;
        if (outcome === 'answered') this.#learn(startedAt, ahead);
        else if (outcome !== 'other') this.#cut(startedAt, 0.5, outcome === 'timeout');
      },
    };
  }

  #learn(startedAt: number, ahead: number): void {
    const { mostCalls, queueingMs } = this.#depth;
    const latencyMs = Math.max(1, performance.now() - startedAt);
    if (this.#aloneMs === 0 || this.#concurrency === CONCURRENCY.least)
      this.#aloneMs = Math.min(latencyMs, SLOW_COMMIT_MS);
    this.#patience = Math.max(1, this.#patience * 0.9);
    // A small request says how far away the server is, not how fast the line is.
    const speed = (1000 * ahead) / latencyMs;
    if (speed > this.#bytesPerSecond || latencyMs > queueingMs)
      this.#bytesPerSecond += (speed - this.#bytesPerSecond) / 4;

    if (latencyMs > Math.max(queueingMs, 2 * this.#aloneMs)) {
      this.#cut(startedAt, 0.75, false, latencyMs > SLOW_COMMIT_MS);
      return;
    }
    // Like TCP: doubles each round trip until the first sign of trouble, and then climbs gently.
    const most = Math.max(mostCalls, this.granted ?? 0);
    const gently = (2 * most) / mostCalls / this.#concurrency;
    this.#concurrency = Math.min(most, this.#concurrency + (this.#hasBeenCut ? gently : 1));
    this.batchBytes = Math.min(BATCH_BYTES.most, this.batchBytes * (this.#hasBeenCut ? 1.02 : 1.2));
  }

  /** Calls that were already in flight at the last cut report the same trouble, and are not counted again. */
  #cut(startedAt: number, factor: number, timedOut: boolean, shrinkBatches = timedOut): void {
    if (startedAt <= this.#lastCutAt) return;
    this.#lastCutAt = performance.now();
    this.#hasBeenCut = true;
    this.#concurrency = Math.max(CONCURRENCY.least, this.concurrency * factor);
    if (shrinkBatches)
      this.batchBytes = Math.max(BATCH_BYTES.least, Math.min(this.batchBytes, 4 * BATCH_BYTES.first) / 2);
    if (timedOut) this.#patience = Math.min(8, this.#patience * 2);
  }
}
