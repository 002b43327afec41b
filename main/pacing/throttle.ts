import type { Hold } from '../../common/job.ts';
import type { Pace } from '../../common/pace.ts';
import { nextQuotaReset } from './quota-day.ts';
import { type RampState, rampSteps, sentOnRamp } from './ramp.ts';
import { RateWindow } from './rate-window.ts';

/** A capped second is spent in about this many commits, which keeps the flow even and a pause quick. */
const COMMITS_A_SECOND = 8;

export type Admission = { readonly rows: number } | { readonly waitMs: number; readonly hold: Hold };

/** The limits that the user chose. `pace` can be changed at any time. */
export class Throttle {
  pace: Pace;
  ramp: RampState;
  readonly #writtenToday: () => number;
  readonly #entities = new RateWindow();
  readonly #bytes = new RateWindow();

  constructor(pace: Pace, ramp: RampState, writtenToday: () => number) {
    this.pace = pace;
    this.ramp = ramp;
    this.#writtenToday = writtenToday;
  }

  /** The limit on entities a second, if there is one now. */
  rateLimit(): Extract<Hold, { by: 'ramp' | 'rate' }> | undefined {
    const { mode, rate } = this.pace;
    if (mode === 'safe') {
      const [step, next] = rampSteps(sentOnRamp(this.ramp, Date.now()));
      if (step!.rate < (rate ?? Infinity)) {
        const nextRate = Math.min(next!.rate, rate ?? Infinity);
        return { by: 'ramp', rate: step!.rate, nextRate, inSeconds: step!.entities / step!.rate };
      }
    }
    return rate === undefined ? undefined : { by: 'rate', rate };
  }

  /** How many entities may go at this moment, or else how long to wait and why. */
  admit(what: 'writes' | 'reads' = 'writes'): Admission {
    const dailyWrites = what === 'writes' ? this.pace.dailyWrites : undefined;
    let rows = Infinity;
    if (dailyWrites !== undefined) {
      rows = dailyWrites - this.#writtenToday();
      const until = nextQuotaReset(Date.now());
      if (rows <= 0) return { waitMs: until - Date.now(), hold: { by: 'daily', writes: dailyWrites, until } };
    }
    const limit = this.rateLimit();
    if (!limit) return { rows };
    const waitMs = this.#entities.delay(1, limit.rate);
    if (waitMs > 0) return { waitMs, hold: limit };
    return { rows: Math.min(rows, this.#entities.room(limit.rate), Math.ceil(limit.rate / COMMITS_A_SECOND)) };
  }

  spendEntities(rows: number): void {
    const now = Date.now();
    this.#entities.spend(rows, this.rateLimit()?.rate ?? Infinity);
    this.ramp = { sent: sentOnRamp(this.ramp, now) + rows, lastSendAt: now };
  }

  /** The size, as sent, that keeps a request's wait for bandwidth short. */
  evenRequestBytes(): number {
    return (this.pace.bandwidth ?? Infinity) / (2 * COMMITS_A_SECOND);
  }

  bytesDelay(bytes: number): number {
    return this.pace.bandwidth === undefined ? 0 : this.#bytes.delay(bytes, this.pace.bandwidth);
  }

  spendBytes(bytes: number): void {
    this.#bytes.spend(bytes, this.pace.bandwidth ?? Infinity);
  }
}
