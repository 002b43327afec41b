import { randomUUID } from 'node:crypto';
import { type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Refusal } from '../../../../common/fleet.ts';
import { Failure, type Problem } from '../../../../common/problems.ts';
import { StoreError } from '../../../datastore/store.ts';
import { Capacity } from '../../../pacing/capacity.ts';
import { judge } from '../../../pacing/faults.ts';
import { logFailure } from '../../log.ts';
import { toProblem } from '../../to-problem.ts';
import {
  type Answer,
  type Call,
  type Fit,
  fitOf,
  type Lane,
  type Order,
  PREFIX,
  queueName,
  refusalOf,
  type Ticket,
  type WorkerCard,
} from '../protocol.ts';
import { redisTime } from '../redis.ts';
import { BEAT_MS, Roster } from '../roster.ts';
import { Gone, Shelf } from '../shelf.ts';
import { Rests } from './rests.ts';
import { type Outfit, Run } from './run.ts';

/** Short, since a unit waits this long for a worker that has died. A lease lost by a live one only repeats some work. */
const LEASES = { lockDuration: 4000, lockRenewTime: 1000, stalledInterval: 1000, runRetryDelay: 500 };
/** An order that this many workers have died holding is likely to be what killed them. */
const MAX_DELIVERIES = 8;
/** A worker takes few calls ahead, which leaves the rest for whichever is free first, and keeps the backlog small. */
const DEPTH = { mostCalls: 16, queueingMs: 1000 };
const STEPS_AT_ONCE = 4;

export type News =
  | { readonly is: 'joined' | 'left'; readonly job: string }
  | { readonly is: 'refused'; readonly job: string; readonly refusal: Refusal }
  | { readonly is: 'failed'; readonly problem: Problem };

/** Takes orders from BullMQ's queues for its own version and target, and carries them out. */
export class FleetWorker {
  readonly #id = randomUUID();
  readonly #client: Redis;
  readonly #outfit: Outfit;
  readonly #fit: Fit;
  readonly #tell: (news: News) => void;
  readonly #lanes: Record<Lane, Worker<Ticket>>;
  /** Each worker finds what its own line will bear. */
  readonly #capacity = new Capacity(DEPTH);
  readonly #rests: Rests;
  readonly #runs = new Map<string, Promise<Run>>();
  #refused = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #isLeaving = false;

  constructor(client: Redis, outfit: Outfit, tell: (news: News) => void) {
    this.#client = client;
    this.#outfit = outfit;
    this.#fit = fitOf(outfit.target);
    this.#tell = tell;
    const workerOf = (lane: Lane, concurrency: number): Worker<Ticket> =>
      new Worker<Ticket>(queueName(this.#fit, lane), (job) => this.#process(job), {
        ...LEASES,
        connection: client,
        prefix: PREFIX,
        concurrency,
        // The starter would not hear of a job that BullMQ itself failed.
        maxStalledCount: Number.MAX_SAFE_INTEGER,
      }).on('error', () => undefined);
    this.#lanes = {
      task: workerOf('task', outfit.threads + 1),
      step: workerOf('step', STEPS_AT_ONCE),
      call: workerOf('call', this.#capacity.concurrency),
    };
    this.#rests = new Rests([this.#lanes.step, this.#lanes.call]);
    this.#keepBeating();
  }

  /** Finishes the orders in hand, and takes no more. */
  async leave(): Promise<void> {
    this.#isLeaving = true;
    clearTimeout(this.#timer);
    this.#rests.cancel();
    await new Roster(this.#client, 'workers').leave(this.#id);
    await Promise.all(Object.values(this.#lanes).map((lane) => lane.close()));
    await Promise.all([...this.#runs.keys()].map((run) => this.#close(run)));
  }

  async #process({ data: ticket, stalledCounter, attemptsMade }: Job<Ticket>): Promise<void> {
    const shelf = new Shelf(this.#client, ticket.run);
    let answer: Answer;
    try {
      const askedAt = Date.now();
      const [now, [order]] = await Promise.all([redisTime(this.#client), shelf.get(String(ticket.order))]);
      const run = await this.#runOf(ticket.run, shelf);
      answer = { output: await this.#carryOut(run, order as Order, askedAt - now, stalledCounter + attemptsMade) };
    } catch (error) {
      if (error instanceof Gone || !(await shelf.isOpen())) return;
      answer = this.#answerTo(error);
    }
    await shelf.reply({ order: ticket.order, worker: this.#id, answer });
  }

  /** `clockOffset` leads from Redis's clock to this computer's, and errs on the early side. */
  #carryOut(run: Run, order: Order, clockOffset: number, earlierTries: number): Promise<unknown> {
    if (earlierTries >= MAX_DELIVERIES) throw new Failure({ code: 'killsWorkers', count: earlierTries });
    if (order.is === 'task') return run.task(order);
    if (order.is === 'step') return run.step(order);
    // The first worker may have sent it, or may yet. The starter counts that against the caps, and orders it afresh.
    if (earlierTries > 0) throw new StoreError('UNAVAILABLE', 'A worker was lost');
    return this.#call(run, { ...order, beginBy: order.beginBy + clockOffset, deadline: order.deadline + clockOffset });
  }

  async #call(run: Run, order: Call): Promise<unknown> {
    const call = this.#capacity.begin(order.bytes);
    try {
      const output = await run.call(order);
      call.end('answered');
      this.#rests.noteAnswer();
      return output;
    } catch (error) {
      const verdict = error instanceof StoreError ? judge(error).is : undefined;
      call.end(verdict === 'pushback' || verdict === 'timeout' ? verdict : 'other');
      throw error;
    } finally {
      this.#lanes.call.concurrency = Math.floor(this.#capacity.concurrency);
    }
  }

  #answerTo(error: unknown): Answer {
    if (error instanceof StoreError) {
      const { status, message, unsent } = error;
      const verdict = judge(error).is;
      if (verdict === 'network' && unsent) this.#rest({ code: 'unreachable', detail: message });
      // It is this worker's credentials, and not the starter's, that were turned away.
      const named = verdict === 'blocked' ? `${this.#outfit.name}: ${message}` : message;
      return { storeError: { status, message: named, unsent } };
    }
    logFailure('worker', error);
    const problem = toProblem(error);
    if (problem.code === 'unreachable') this.#rest(problem);
    else this.#tell({ is: 'failed', problem });
    return { problem };
  }

  #rest(problem: Problem): void {
    if (this.#rests.begin()) this.#tell({ is: 'failed', problem });
  }

  #runOf(id: string, shelf: Shelf): Promise<Run> {
    if (!this.#runs.has(id)) {
      const opening = Run.open(shelf, this.#outfit);
      opening.then(
        ({ terms }) => this.#tell({ is: 'joined', job: terms.job }),
        () => this.#runs.delete(id),
      );
      this.#runs.set(id, opening);
    }
    return this.#runs.get(id)!;
  }

  async #close(id: string): Promise<void> {
    const opening = this.#runs.get(id);
    this.#runs.delete(id);
    const run = await opening?.catch(() => undefined);
    await run?.[Symbol.asyncDispose]().catch((error: unknown) =>
      this.#tell({ is: 'failed', problem: toProblem(error) }),
    );
    if (run) this.#tell({ is: 'left', job: run.terms.job });
  }

  #keepBeating(): void {
    void this.#beat()
      .catch((error: unknown) => logFailure('worker', error))
      .then(() => !this.#isLeaving && (this.#timer = setTimeout(() => this.#keepBeating(), BEAT_MS)));
  }

  async #beat(): Promise<void> {
    const { name, threads } = this.#outfit;
    const calls = this.#rests.isResting ? 0 : this.#lanes.call.concurrency;
    const card: WorkerCard = { ...this.#fit, name, threads, calls };
    const now = await redisTime(this.#client);
    if (this.#isLeaving) return;
    await new Roster(this.#client, 'workers').sign(this.#id, card, now);

    const jobs = await new Roster(this.#client, 'jobs').present(now);
    for (const [id, job] of jobs) {
      const refusal = refusalOf(card, job);
      if (refusal && !this.#refused.has(id)) this.#tell({ is: 'refused', job: job.job, refusal });
    }
    this.#refused = new Set(jobs.keys());
    for (const id of this.#runs.keys()) if (!(await new Shelf(this.#client, id).isOpen())) await this.#close(id);
  }
}
