import { gzipSync } from 'node:zlib';
import type { Hold } from '../../common/job.ts';
import { Failure } from '../../common/problems.ts';
import { type Store, StoreError } from '../datastore/store.ts';
import { Capacity } from './capacity.ts';
import { backoffMs, judge, type Verdict } from './faults.ts';
import type { Throttle } from './throttle.ts';
import { Wakeup } from './waiting.ts';

/** Headers, framing and the request's envelope. */
export const CALL_OVERHEAD_BYTES = 120;
/** Without a bandwidth cap the compressed size is only shown, so few requests are measured. */
const MEASURE_EVERY = 32;
const PUSHBACK_SHOWN_MS = 5000;

export const smoothed = (sofar: number | undefined, latest: number): number => (sofar ?? latest) * 0.8 + latest * 0.2;

/** The bulk of a request, or only its size where a worker has the bytes. */
type Payload = readonly Uint8Array[] | number;

export type Send<Result> = (deadline: number) => Promise<Result>;

export type Attempt<Result> =
  | { readonly failed: false; readonly result: Result }
  | { readonly failed: true; readonly verdict: Verdict; readonly error: StoreError };

export interface CourierOptions {
  readonly store: Pick<Store, 'compressing'>;
  readonly throttle: Throttle;
  readonly signal: AbortSignal;
  /** How long to keep trying while nothing gets through. */
  readonly maxWaitMs: number;
}

/** Every call that a job makes goes through here: in turn, within the line's capacity, and again after a fault. */
export class Courier {
  readonly capacity = new Capacity();
  readonly throttle: Throttle;
  readonly wakeup: Wakeup;
  sentBytes = 0;
  retries = 0;
  latencyMs: number | undefined;
  /** What gzip leaves of a request, as last measured. */
  compression = 1;
  readonly #options: CourierOptions;
  #line: Promise<unknown> = Promise.resolve();
  #requests = 0;
  #waitingFor: Hold | undefined;
  #readsHeldBy: Hold | undefined;
  #failedRounds = 0;
  #failingSince: number | undefined;
  #lastFailureAt = -Infinity;
  #backoffUntil = 0;
  #pushedBackAt = -Infinity;

  constructor(options: CourierOptions) {
    this.#options = options;
    this.throttle = options.throttle;
    this.wakeup = new Wakeup(options.signal);
  }

  /** Aborted when the job stops. */
  get signal(): AbortSignal {
    return this.#options.signal;
  }

  get maxWaitMs(): number {
    return this.#options.maxWaitMs;
  }

  /** What is keeping calls from going out, if anything. */
  get hold(): Hold | undefined {
    if (performance.now() - this.#pushedBackAt < PUSHBACK_SHOWN_MS) return { by: 'pushback' };
    if (this.#failingSince !== undefined && this.#failedRounds > 1) return { by: 'network', since: this.#failingSince };
    return this.#readsHeldBy ?? this.#waitingFor;
  }

  /** Makes a call that is safe to repeat, until it succeeds. `payload` is the bulk of the request. */
  async call<Result>(payload: readonly Uint8Array[], send: Send<Result>, replyBytes = 0): Promise<Result> {
    for (let serverFaults = 0; ;) {
      const attempt = await (await this.inTurn(() => this.launch(payload, send, replyBytes))).ended;
      if (!attempt.failed) return attempt.result;
      serverFaults = attempt.verdict.is === 'serverFault' ? serverFaults + 1 : 0;
      if (attempt.verdict.is === 'refused') throw new Failure({ code: 'storeRefused', detail: attempt.error.message });
      if (serverFaults > 1) throw new Failure({ code: 'serverFault', detail: attempt.error.message });
      if (attempt.verdict.is === 'contention') this.backOff();
    }
  }

  /** Runs `start` when it is first in line and there is room for another call. */
  inTurn<Started>(start: () => Promise<Started>): Promise<Started> {
    const turn = this.#line.then(async () => {
      this.#options.signal.throwIfAborted();
      this.#waitingFor = { by: 'server' };
      while (!this.capacity.hasRoom() || performance.now() < this.#backoffUntil) {
        await this.wakeup.wait(this.capacity.hasRoom() ? this.#backoffUntil - performance.now() : Infinity);
      }
      this.#waitingFor = undefined;
      return start();
    });
    this.#line = turn.catch(() => undefined);
    return turn;
  }

  /** Call within `inTurn`. Resolves once the request is on its way; `ended` rejects only if the job cannot go on. */
  async launch<Result>(
    payload: Payload,
    send: Send<Result>,
    replyBytes = 0,
  ): Promise<{ ended: Promise<Attempt<Result>> }> {
    const bytes = this.sizeAsSent(payload);
    for (let delay; (delay = this.throttle.bytesDelay(bytes)) > 0;) {
      this.#waitingFor = { by: 'bandwidth', bytes: this.throttle.pace.bandwidth! };
      await this.wakeup.wait(delay);
    }
    this.#waitingFor = undefined;
    this.throttle.spendBytes(bytes);
    this.sentBytes += bytes;
    return { ended: this.#attempt(bytes + replyBytes, send) };
  }

  /** For a job that only reads: waits until the caps allow some of `wanted` entities, and returns how many. */
  async admitReads(wanted: number): Promise<number> {
    for (;;) {
      const admission = this.throttle.admit('reads');
      this.#readsHeldBy = 'hold' in admission ? admission.hold : undefined;
      if ('rows' in admission) {
        this.throttle.spendEntities(Math.min(wanted, admission.rows));
        return Math.min(wanted, admission.rows);
      }
      await this.wakeup.wait(admission.waitMs);
    }
  }

  /** A reply's size is known only afterwards, so it delays the calls that follow. */
  noteReceived(bytes: number): void {
    this.sentBytes += bytes;
    this.throttle.spendBytes(bytes);
  }

  sizeAsSent(payload: Payload): number {
    if (typeof payload === 'number') return Math.ceil(payload * this.compression) + CALL_OVERHEAD_BYTES;
    const bytes = payload.reduce((total, { length }) => total + length, 0);
    if (!this.#options.store.compressing || bytes === 0) return bytes + CALL_OVERHEAD_BYTES;
    if (this.#requests++ % MEASURE_EVERY === 0 || this.throttle.pace.bandwidth !== undefined) {
      this.compression = gzipSync(Buffer.concat(payload)).length / bytes;
    }
    return Math.ceil(bytes * this.compression) + CALL_OVERHEAD_BYTES;
  }

  backOff(): void {
    this.#backoffUntil = performance.now() + backoffMs(Math.max(1, this.#failedRounds));
  }

  async #attempt<Result>(bytes: number, send: Send<Result>): Promise<Attempt<Result>> {
    const startedAt = performance.now();
    const call = this.capacity.begin(bytes);
    try {
      const result = await send(Math.ceil(Date.now() + call.timeoutMs));
      call.end('answered');
      this.latencyMs = smoothed(this.latencyMs, performance.now() - startedAt);
      this.#failedRounds = 0;
      this.#failingSince = undefined;
      return { failed: false, result };
    } catch (error) {
      const verdict = error instanceof StoreError ? judge(error) : undefined;
      call.end(verdict?.is === 'pushback' || verdict?.is === 'timeout' ? verdict.is : 'other');
      if (!verdict || !(error instanceof StoreError)) throw error;
      this.#noteFailure(verdict, error, startedAt);
      return { failed: true, verdict, error };
    } finally {
      this.wakeup.notify();
    }
  }

  #noteFailure(verdict: Verdict, error: StoreError, startedAt: number): void {
    if (verdict.is === 'blocked') throw new Failure(verdict.problem);
    if (verdict.is === 'refused') return;
    this.retries++;
    this.#failingSince ??= Date.now();
    // Calls that fail together are one round of trouble. Time asleep does not count, so a round is needed after it.
    if (startedAt >= this.#lastFailureAt) {
      this.#lastFailureAt = performance.now();
      this.#failedRounds++;
      if (verdict.is !== 'contention') this.backOff();
    }
    if (verdict.is === 'pushback') this.#pushedBackAt = performance.now();
    const waitedMs = Date.now() - this.#failingSince;
    if (this.#failedRounds > 1 && waitedMs >= this.#options.maxWaitMs) {
      throw new Failure({
        code: verdict.is === 'network' || verdict.is === 'timeout' ? 'unreachable' : 'overloaded',
        detail: error.message,
      });
    }
  }
}
