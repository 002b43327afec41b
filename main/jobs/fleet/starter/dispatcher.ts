import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { Failure } from '../../../../common/problems.ts';
import { StoreError } from '../../../datastore/store.ts';
import { smoothed } from '../../../pacing/courier.ts';
import {
  type Fit,
  type Lane,
  laneOf,
  LANES,
  type Order,
  PREFIX,
  queueName,
  type Reply,
  type Terms,
  type Ticket,
  type WorkerCard,
} from '../protocol.ts';
import { connectRedis, failureOf, redisTime, SILENCE_MS } from '../redis.ts';
import { BEAT_MS, Roster } from '../roster.ts';
import { Shelf } from '../shelf.ts';

const FAREWELL_MS = 1000;
/** A worker's answer to an order is never a failed job, so these retries are for Redis's own errors. */
const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true, attempts: 1000, backoff: 1000 };

export interface Dispatching {
  readonly redis: string;
  readonly fit: Fit;
  readonly terms: Terms;
  readonly onWorkers: (workers: ReadonlyMap<string, WorkerCard>) => void;
  readonly onLost: (failure: Failure) => void;
}

export interface Answered {
  readonly worker: string;
  readonly output: unknown;
}

/** Calls have a connection of their own, so that they do not wait behind blocks on a slow line. */
type Clients = Record<'calls' | 'bulk' | 'replies', Redis>;

/** A run's line to its workers. It does not outlive a broken connection: the job begins a new run from its journal. */
export class Dispatcher implements AsyncDisposable {
  readonly shelf: Shelf;
  roundTripMs: number | undefined;
  /** Set before disposal, for the workers' hooks. */
  isComplete = false;
  readonly #run = randomUUID();
  readonly #given: Dispatching;
  readonly #clients: Clients;
  readonly #callShelf: Shelf;
  readonly #queues: Record<Lane, Queue<Ticket>>;
  readonly #waiting = new Map<number, { lane: Lane } & PromiseWithResolvers<Reply>>();
  readonly #ended = new AbortController();
  #orders = 0;
  #clockOffset = 0;

  static async open(given: Dispatching): Promise<Dispatcher> {
    using opened = new DisposableStack();
    const connect = async (): Promise<Redis> =>
      opened.adopt(await connectRedis(given.redis, false), (client) => client.disconnect());
    const dispatcher = new Dispatcher(given, {
      calls: await connect(),
      bulk: await connect(),
      replies: await connect(),
    });
    await dispatcher.guard(dispatcher.#begin());
    opened.move();
    return dispatcher;
  }

  private constructor(given: Dispatching, clients: Clients) {
    this.#given = given;
    this.#clients = clients;
    this.shelf = new Shelf(clients.bulk, this.#run);
    this.#callShelf = new Shelf(clients.calls, this.#run);
    const queueOf = (lane: Lane): Queue<Ticket> =>
      new Queue<Ticket>(queueName(given.fit, lane), {
        connection: clients.calls,
        prefix: PREFIX,
        defaultJobOptions: JOB_OPTIONS,
        streams: { events: { maxLen: 100 } },
      }).on('error', (error) => this.#lose(error));
    this.#queues = { task: queueOf('task'), step: queueOf('step'), call: queueOf('call') };
  }

  /** A moment by Redis's clock. It errs on the early side. */
  onRedisClock(time: number): number {
    return time + this.#clockOffset;
  }

  /** Anything that goes wrong with Redis ends the run. */
  async guard<Result>(command: Promise<Result>): Promise<Result> {
    try {
      return await command;
    } catch (error) {
      this.#lose(error as Error);
      throw this.#ended.signal.reason;
    }
  }

  /** Resolves with the first answer, since an order may be carried out twice. `onSent` is told when it has left. */
  async ask(order: Order, giveUp: AbortSignal, onSent?: () => void): Promise<Answered> {
    const signal = AbortSignal.any([giveUp, this.#ended.signal]);
    signal.throwIfAborted();
    const number = ++this.#orders;
    const lane = laneOf(order);
    const waiter = { lane, ...Promise.withResolvers<Reply>() };
    const abort = (): void => waiter.reject(signal.reason);
    signal.addEventListener('abort', abort);
    this.#waiting.set(number, waiter);
    this.#send(number, order).then(onSent, waiter.reject);
    try {
      const { worker, answer } = await waiter.promise;
      if ('output' in answer) return { worker, output: answer.output };
      if ('problem' in answer) throw new Failure(answer.problem);
      throw new StoreError(answer.storeError.status, answer.storeError.message, answer.storeError.unsent);
    } finally {
      signal.removeEventListener('abort', abort);
      this.guard(this.#callShelf.remove(String(number))).catch(() => undefined);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const wasLost = this.#ended.signal.aborted;
    this.#ended.abort();
    if (!wasLost) await Promise.race([this.#tidy(), sleep(FAREWELL_MS, undefined, { ref: false })]);
    for (const client of Object.values(this.#clients)) client.disconnect();
  }

  async #send(number: number, order: Order): Promise<void> {
    const lane = laneOf(order);
    const putting = this.guard((lane === 'call' ? this.#callShelf : this.shelf).put([[String(number), order]]));
    // The ticket must not arrive first. A call's shares its connection, and so need not wait.
    if (lane !== 'call') await putting;
    const ticket = { run: this.#run, order: number };
    await Promise.all([putting, this.guard(this.#queues[lane].add(order.is, ticket, { jobId: this.#idOf(number) }))]);
  }

  #idOf(number: number): string {
    return `${this.#run}-${number}`;
  }

  async #begin(): Promise<void> {
    await this.#callShelf.open(this.#given.terms);
    await this.#beat();
    const mailbox = new Shelf(this.#clients.replies, this.#run);
    this.#repeat(async () => {
      for (const reply of await mailbox.takeReplies()) {
        this.#waiting.get(reply.order)?.resolve(reply);
        this.#waiting.delete(reply.order);
      }
    });
    this.#repeat(() => sleep(BEAT_MS, undefined, { signal: this.#ended.signal }).then(() => this.#beat()));
  }

  #repeat(act: () => Promise<void>): void {
    (async () => {
      while (!this.#ended.signal.aborted) await act();
    })().catch((error: Error) => this.#lose(error));
  }

  async #beat(): Promise<void> {
    const { fit, terms, onWorkers } = this.#given;
    const { calls } = this.#clients;
    using _silence = setTimeout(() => this.#lose(new Error('ETIMEDOUT')), SILENCE_MS);
    const askedAt = performance.now();
    const now = await redisTime(calls);
    this.#clockOffset = now - Date.now();
    this.roundTripMs = smoothed(this.roundTripMs, performance.now() - askedAt);
    const [workers] = await Promise.all([
      new Roster(calls, 'workers').present(now),
      new Roster(calls, 'jobs').sign(this.#run, { ...fit, job: terms.job }, now),
      this.#callShelf.renew(),
    ]);
    onWorkers(workers);
  }

  /** Tickets that no worker has taken would otherwise stay until one came. */
  async #tidy(): Promise<void> {
    await Promise.allSettled([
      this.#callShelf.close(this.isComplete),
      new Roster(this.#clients.calls, 'jobs').leave(this.#run),
      ...Array.from(this.#waiting, ([number, { lane }]) => this.#queues[lane].remove(this.#idOf(number))),
    ]);
    await Promise.allSettled(LANES.map((lane) => this.#queues[lane].close()));
  }

  #lose(error: Error): void {
    if (this.#ended.signal.aborted) return;
    const failure = failureOf(this.#given.redis, error, 'redisLost');
    this.#ended.abort(failure);
    for (const client of Object.values(this.#clients)) client.disconnect();
    this.#given.onLost(failure);
  }
}
