import type { Hold } from '../../common/job.ts';
import { Failure } from '../../common/problems.ts';
import { slicesOf } from '../datastore/wire/mutations.ts';
import { isParked } from '../datastore/wire/parked.ts';
import { countBytes, countRows, groupsIn, halves, type Outgoing, type Part, type Parts, type Room } from './batches.ts';
import { type Attempt, type Courier, smoothed } from './courier.ts';
import { type Batch, SendQueue } from './send-queue.ts';

/** How long a short batch waits for more rows. */
const LINGER_MS = 25;
/** How long after a commit a refusal in one of its groups is put down to it. */
const RECENT_MS = 3000;
const MAX_WAITING_BYTES = 48 * 1024 * 1024;
/** Under a rate cap, rows are prepared only this far ahead, so that what was read for them is still true. */
const LOOKAHEAD_SECONDS = 3;

export interface Delivery<Unit extends Outgoing> {
  /** Writes the rows and records that it has. */
  write(parts: Parts<Unit>, deadline: number): Promise<void>;
  /** The store refuses this row, even alone. */
  refuse(part: Part<Unit>, reason: string): Promise<void>;
}

/** Turns waiting rows into commits, as fast as the pace allows, until each is written or refused. */
export class Sender<Unit extends Outgoing> {
  latencyMs: number | undefined;
  readonly #courier: Courier;
  readonly #delivery: Delivery<Unit>;
  readonly #halt: (error: unknown) => void;
  readonly #queue = new SendQueue<Unit>();
  readonly #inFlight = new Set<Promise<void>>();
  #recent: { parts: Parts<Unit>; endedAt: number }[] = [];
  #limitedBy: Hold | undefined;
  #lastAddedAt = 0;
  #ended = false;

  /** `halt` is told of anything that must stop the job, and is to abort the courier's signal. */
  constructor(courier: Courier, delivery: Delivery<Unit>, halt: (error: unknown) => void) {
    this.#courier = courier;
    this.#delivery = delivery;
    this.#halt = halt;
  }

  get hold(): Hold | undefined {
    const groups = this.#queue.slowGroups;
    if (groups > 0 && this.#limitedBy?.by !== 'daily') return { by: 'contention', groups };
    return this.#limitedBy ?? (this.#ended && this.#inFlight.size > 0 ? { by: 'server' } : undefined);
  }

  add(unit: Unit, rows: readonly number[]): void {
    this.#queue.add([{ unit, rows }]);
    this.#lastAddedAt = performance.now();
    this.#courier.wakeup.notify();
  }

  /** No more rows will be added. */
  end(): void {
    this.#ended = true;
    this.#courier.wakeup.notify();
  }

  /** Whether to prepare more, given what is being prepared already. Rows of slowed groups leave room for others. */
  wantsMore(coming: Room): boolean {
    const { capacity, throttle } = this.#courier;
    const { rows, slowRows, bytes } = this.#queue;
    const wanted = Math.min(
      capacity.concurrency * capacity.batchRows,
      (throttle.rateLimit()?.rate ?? Infinity) * LOOKAHEAD_SECONDS,
    );
    // Workers' rows wait in Redis, where room is dearer.
    if (capacity.granted !== undefined && rows - slowRows >= wanted / 2) return false;
    return rows - slowRows + coming.rows < wanted && bytes + coming.bytes < MAX_WAITING_BYTES;
  }

  /** Settles when every row is, or when the job has been stopped and the commits in flight have ended. */
  async run(): Promise<void> {
    try {
      while (!this.#ended || this.#queue.rows > 0 || this.#inFlight.size > 0) {
        const delay = this.#delay();
        await (delay > 0 ? this.#courier.wakeup.wait(delay) : this.#courier.inTurn(() => this.#launchNext()));
      }
    } catch (error) {
      this.#halt(error);
    }
    await Promise.all(this.#inFlight);
  }

  #delay(): number {
    this.#limitedBy = undefined;
    const queueDelay = this.#queue.delay();
    if (queueDelay > 0) return queueDelay;
    const admission = this.#courier.throttle.admit();
    if ('waitMs' in admission) {
      this.#limitedBy = admission.hold;
      return admission.waitMs;
    }
    const lingers = !this.#ended && this.#queue.isShortOf(this.#room(admission.rows));
    return lingers ? this.#lastAddedAt + LINGER_MS - performance.now() : 0;
  }

  #room(admitted: number): Room {
    const { capacity, throttle, compression } = this.#courier;
    const bytes = Math.min(capacity.batchBytes, throttle.evenRequestBytes() / compression);
    return { rows: Math.min(admitted, capacity.batchRows), bytes };
  }

  async #launchNext(): Promise<void> {
    const { throttle, wakeup } = this.#courier;
    const admission = throttle.admit();
    const batch = 'rows' in admission ? this.#queue.take(this.#room(admission.rows)) : undefined;
    if (!batch) return;
    const payload = batch.parts.some(({ unit }) => isParked(unit.writes))
      ? countBytes(batch.parts)
      : batch.parts.flatMap(({ unit, rows }) => slicesOf(unit.writes, rows));
    const commit = { parts: batch.parts, endedAt: Infinity };
    const { ended } = await this.#courier.launch(payload, async (deadline) => {
      const startedAt = performance.now();
      throttle.spendEntities(countRows(batch.parts));
      await this.#delivery.write(batch.parts, deadline);
      this.latencyMs = smoothed(this.latencyMs, performance.now() - startedAt);
    });
    if (batch.parts.some(({ unit }) => unit.groups)) {
      this.#recent = [...this.#recent.filter(({ endedAt }) => endedAt > performance.now() - RECENT_MS), commit];
    }
    const settled: Promise<void> = ended
      .then((attempt) => {
        commit.endedAt = performance.now();
        return this.#settle(batch, attempt);
      })
      .catch(this.#halt)
      .finally(() => {
        this.#inFlight.delete(settled);
        wakeup.notify();
      });
    this.#inFlight.add(settled);
  }

  async #settle({ parts, serverFaults }: Batch<Unit>, attempt: Attempt<void>): Promise<void> {
    this.#queue.answered(parts);
    if (!attempt.failed) return;
    const { verdict, error } = attempt;
    if (verdict.is === 'contention') {
      this.#easeContention(parts);
    } else if (verdict.is === 'refused') {
      await this.#narrowDown(parts, error.message);
    } else if (verdict.is === 'serverFault' && serverFaults > 0) {
      throw new Failure({ code: 'serverFault', detail: error.message });
    } else {
      this.#queue.sendAgain(parts, verdict.is === 'serverFault' ? 1 : 0);
    }
  }

  /** The error names no row, so the batch is halved until the refused one is alone. */
  async #narrowDown(parts: Parts<Unit>, reason: string): Promise<void> {
    if (countRows(parts) === 1) return this.#delivery.refuse(parts[0]!, reason);
    // Databases in the older concurrency mode allow 25 groups in a transaction.
    if (/too many entity groups/i.test(reason)) this.#courier.capacity.batchRows = 25;
    for (const half of halves(parts)) this.#queue.sendAgain(half);
  }

  /** The error names no group either. Suspect those that another recent commit also wrote to. */
  #easeContention(parts: Parts<Unit>): void {
    const groups = groupsIn(parts);
    const others = groupsIn(this.#recent.flatMap((commit) => (commit.parts === parts ? [] : commit.parts)));
    const suspects = groups.size === 1 ? groups : groups.intersection(others);
    if (suspects.size > 0) {
      this.#queue.slowDown(suspects);
      this.#queue.sendAgain(parts);
      return;
    }
    // Someone else is writing there. Halving lets the rows that they do not touch go on.
    this.#courier.backOff();
    for (const half of halves(parts)) this.#queue.sendAgain(half);
  }
}
