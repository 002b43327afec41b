import type { WorkerFigures } from '../../common/fleet.ts';
import type { Hold, JobSnapshot, LiveFigures, Trouble } from '../../common/job.ts';
import type { Courier } from '../pacing/courier.ts';
import { sentOnRamp } from '../pacing/ramp.ts';
import { schedule } from '../pacing/schedule.ts';
import type { Sender } from '../pacing/sender.ts';
import type { Journal } from './journal.ts';
import type { Ledger } from './ledger.ts';
import { snapshotOf } from './snapshot.ts';
import type { ReadyUnit } from './work.ts';

const TICK_MS = 250;
/** The figures shown are of the last few seconds; time left looks further back, so that it does not jump. */
const SHOWN_TICKS = 12;
const KEPT_TICKS = 120;
const FIXED_WAITS = new Set<Hold['by']>(['daily', 'network', 'contention', 'pushback', 'workers']);
const STANDSTILLS = new Set<Hold['by']>(['daily', 'network', 'workers']);

interface Tick {
  readonly at: number;
  readonly settled: number;
  readonly sentBytes: number;
  readonly hold: Hold;
}

export interface Watched {
  readonly journal: Journal;
  readonly ledger: Ledger;
  readonly courier: Courier;
  readonly onWish: (wish: 'pause' | 'cancel') => void;
  readonly onSnapshot: (snapshot: JobSnapshot) => void;
  readonly halt: (error: unknown) => void;
}

/** A running job's link to the outside: it publishes progress to the journal, and takes requests from it. */
export class Monitor {
  /** Set while the job waits for something other than its own calls. */
  waitingFor: Hold | undefined = { by: 'starting' };
  sender: Sender<ReadyUnit> | undefined;
  fleet: { hold(): Hold | undefined; workers(): WorkerFigures[] } | undefined;
  isStopping = false;
  readonly #watched: Watched;
  readonly #timer: NodeJS.Timeout;
  readonly #earlier: { activeSeconds: number; retries: number };
  #ticks: Tick[] = [];
  #lastSample: Tick | undefined;
  #samples = 0;
  #activeMs = 0;

  constructor(watched: Watched) {
    this.#watched = watched;
    this.#earlier = watched.journal.get('status');
    this.#timer = setInterval(() => {
      try {
        this.tick();
      } catch (error) {
        watched.halt(error);
      }
    }, TICK_MS);
  }

  tick(): void {
    const { journal, courier, onWish, onSnapshot } = this.#watched;
    const wish = journal.get('wish');
    if (wish) onWish(wish);
    courier.throttle.pace = journal.get('pace');
    courier.wakeup.notify();

    const { read, pending } = journal.totals();
    const hold = this.#currentHold();
    const tick = { at: performance.now(), settled: read - pending, sentBytes: courier.sentBytes, hold };
    if (hold.by !== 'queue') this.#activeMs += tick.at - (this.#ticks.at(-1)?.at ?? tick.at);
    this.#ticks = [...this.#ticks.slice(-KEPT_TICKS), tick];
    this.#sample(tick);
    journal.updateStatus({
      state: this.isStopping ? 'pausing' : hold.by === 'queue' ? 'queued' : 'running',
      problem: undefined,
      live: this.#figures((journal.get('expected') ?? NaN) - tick.settled),
      activeSeconds: this.#earlier.activeSeconds + this.#activeMs / 1000,
      retries: this.#earlier.retries + courier.retries,
      ramp: courier.throttle.ramp,
    });
    onSnapshot(snapshotOf(journal, true));
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }

  #currentHold(): Hold {
    const { hold: ofCalls, capacity } = this.#watched.courier;
    const ofFleet = this.waitingFor?.by === 'finishing' ? undefined : this.fleet?.hold();
    if (ofFleet) return ofFleet;
    const unheld = this.fleet ? 'fleet' : capacity.calls > 1 ? 'server' : 'computer';
    if (ofCalls?.by === 'network') return ofCalls;
    return this.waitingFor ?? (ofCalls?.by === 'pushback' ? ofCalls : (this.sender?.hold ?? ofCalls ?? { by: unheld }));
  }

  /** Close together at first, for short jobs, and sparser as a job goes on. */
  #sample(tick: Tick): void {
    const { journal, courier } = this.#watched;
    if (tick.hold.by === 'queue') return;
    const last = this.#lastSample;
    if (
      last &&
      tick.at - last.at < (this.#samples < 8 && !courier.throttle.rateLimit() ? 0 : Math.max(900, this.#activeMs / 500))
    )
      return;
    this.#lastSample = tick;
    this.#samples++;
    const wasPaused = !last && this.#earlier.activeSeconds > 0;
    const troubles: Partial<Record<Hold['by'], Trouble>> = {
      contention: 'contention',
      pushback: 'contention',
      network: 'network',
      redis: 'network',
    };
    if (wasPaused)
      journal.addSample({ time: journal.samples(1).at(-1)!.time + 1, rate: 0, limit: null, trouble: 'paused' });
    journal.addSample({
      time: Date.now(),
      rate: last ? (1000 * (tick.settled - last.settled)) / Math.max(tick.at - last.at, 1) : 0,
      limit: courier.throttle.rateLimit()?.rate ?? null,
      trouble: wasPaused ? 'paused' : (troubles[tick.hold.by] ?? null),
    });
  }

  #figures(left: number): LiveFigures {
    const { courier, ledger } = this.#watched;
    const shown = this.#ticks.slice(-SHOWN_TICKS - 1);
    const latest = shown.at(-1)!;
    const perSecond = (since: Tick, field: 'settled' | 'sentBytes'): number =>
      (1000 * (latest[field] - since[field])) / Math.max(latest.at - since.at, 1);
    // A tick sees one instant, so the usual answer of the last few is the truer one.
    const holds = [...Map.groupBy(shown.slice(-6), ({ hold }) => hold.by).values()];
    const usual = holds.reduce((longest, each) => (each.length >= longest.length ? each : longest)).at(-1)!.hold;
    const hold = this.waitingFor || FIXED_WAITS.has(latest.hold.by) ? latest.hold : usual;

    const { pace, ramp } = courier.throttle;
    const isPaced = hold.by === 'ramp' || hold.by === 'rate' || hold.by === 'daily';
    const steady = this.#ticks.findLast(
      (tick) => tick.settled === this.#ticks[0]!.settled || STANDSTILLS.has(tick.hold.by),
    )!;
    const rate = isPaced ? 1e6 : perSecond(steady, 'settled');
    const now = Date.now();
    const circumstances = {
      pace,
      now,
      sentOnRamp: sentOnRamp(ramp, now),
      writtenToday: pace.dailyWrites ? ledger.writtenToday() : 0,
    };
    const plan =
      rate > 0 && left >= 0 ? schedule(left, { ...circumstances, ceiling: { by: 'server', rate } }) : undefined;
    return {
      rate: perSecond(shown[0]!, 'settled'),
      bytesPerSecond: perSecond(shown[0]!, 'sentBytes'),
      latencyMs: this.sender?.latencyMs ?? courier.latencyMs,
      secondsLeft: plan?.seconds,
      hold,
      workers: this.fleet?.workers(),
      limits: isPaced && hold.by !== 'daily' ? (plan?.steps ?? []) : [],
    };
  }
}
