import { setTimeout as sleep } from 'node:timers/promises';
import type { Hold } from '../../../../common/job.ts';
import { Failure } from '../../../../common/problems.ts';
import { type Query, type Store, StoreError } from '../../../datastore/store.ts';
import type { Mutations } from '../../../datastore/wire/mutations.ts';
import { isParked, type Parked } from '../../../datastore/wire/parked.ts';
import { countBytes, countRows, type Parts } from '../../../pacing/batches.ts';
import type { Courier } from '../../../pacing/courier.ts';
import type { Crew, PageRead } from '../../crew.ts';
import type { InputOfStep, OutputOfStep, StepName } from '../../steps.ts';
import { runOnThreads } from '../../threads/pool.ts';
import type { InputOf, OutputOf, SetupOf, TaskName } from '../../threads/tasks.ts';
import type { WhenChanged } from '../../work.ts';
import type { Writable } from '../../write.ts';
import { withAttached } from '../hooks.ts';
import { type Call, PARKED_FIELDS, type Shelved } from '../protocol.ts';
import { pickRows } from '../shelf.ts';
import { askingAhead } from './asking-ahead.ts';
import type { Answered, Dispatcher } from './dispatcher.ts';
import type { Headcount } from './headcount.ts';

/** Under a cap, a call that no worker begins in this time is given back, so that late ones cannot go in a burst. */
const BEGIN_WITHIN_MS = 1000;
const RETRY_MS = 500;
const USUAL_ENTITY_BYTES = 200;

export interface Hiring {
  readonly dispatcher: Dispatcher;
  readonly headcount: Headcount;
  readonly courier: Courier;
  /** When the job stops, its commits in flight are still waited for until this is aborted. */
  readonly abandoned: AbortSignal;
  readonly onlyReads: boolean;
  readonly convertsHere: boolean;
}

/** Only `parkedAs` is enumerable, so only that travels with a later order. */
function standIn({ parkedAs }: Shelved, ends: Mutations['ends'], bytes?: Mutations['bytes']): Parked {
  const get = (): Uint8Array => {
    if (!bytes) throw new Error('These rows are parked with the workers.');
    return bytes;
  };
  return Object.defineProperties({ parkedAs }, { ends: { value: ends }, bytes: { get } }) as Parked;
}

function withStandIns<Output>({ output }: Answered): Output {
  const fields = (output ?? {}) as Record<string, Mutations | undefined>;
  for (const name of PARKED_FIELDS) {
    const mutations = fields[name];
    if (mutations && isParked(mutations)) fields[name] = standIn(mutations, mutations.ends);
  }
  return output as Output;
}

/**
 * Gives a unit's work to workers. The starter keeps what must be decided in one place: the order of units, the journal,
 * and when each commit may go. So the caps, the ramp and a pause hold for all workers together.
 */
export class FleetCrew implements Crew {
  readonly isRemote = true;
  readonly each: Crew['each'];
  readonly #hiring: Hiring;
  readonly #fetched = new WeakSet<Mutations>();
  #setups = 0;
  #failingSince: number | undefined;

  constructor(hiring: Hiring) {
    this.#hiring = hiring;
    this.each = hiring.convertsHere ? runOnThreads : this.#eachOnWorkers.bind(this);
  }

  get hold(): Hold | undefined {
    const since = this.#failingSince;
    return this.#hiring.headcount.hold ?? (since === undefined ? undefined : { by: 'network', since });
  }

  async *#eachOnWorkers<Name extends TaskName>(
    name: Name,
    given: SetupOf<Name>,
    inputs: AsyncIterable<InputOf<Name>>,
  ): AsyncGenerator<[InputOf<Name>, OutputOf<Name>]> {
    const { dispatcher, headcount, courier } = this.#hiring;
    const setup = `setup/${++this.#setups}`;
    await dispatcher.guard(dispatcher.shelf.put([[setup, withAttached(given, undefined)]]));
    yield* askingAhead(
      inputs,
      async (input, onSent) =>
        withStandIns<OutputOf<Name>>(await dispatcher.ask({ is: 'task', name, setup, input }, courier.signal, onSent)),
      () => headcount.total('threads'),
    );
  }

  async run<Name extends StepName>(name: Name, input: InputOfStep<Name>): Promise<OutputOfStep<Name>> {
    const { dispatcher, courier } = this.#hiring;
    const { signal, maxWaitMs } = courier;
    for (;;) {
      try {
        const answered = await dispatcher.ask({ is: 'step', name, input }, signal);
        const { result, sentBytes } = answered.output as { result: unknown; sentBytes: number };
        this.#failingSince = undefined;
        courier.noteReceived(sentBytes);
        const output = withStandIns<{ before?: Mutations } | undefined>({ ...answered, output: result });
        if (output?.before) output.before = await this.fetch(output.before);
        return output as OutputOfStep<Name>;
      } catch (error) {
        // A worker soon gives up on its own line, since another's may be sound.
        if (!(error instanceof Failure) || !['unreachable', 'overloaded'].includes(error.problem.code)) throw error;
        this.#failingSince ??= Date.now();
        if (Date.now() - this.#failingSince >= maxWaitMs) throw error;
        courier.retries++;
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  }

  async readPage(_: Store, query: Query, deadline: number, mayPark: boolean): Promise<PageRead> {
    const { headcount, courier, onlyReads, convertsHere } = this.#hiring;
    const bytes = query.limit * USUAL_ENTITY_BYTES;
    const answered = await this.#call(
      { is: 'page', query, mayPark: mayPark && !convertsHere, bytes, ...this.#timing(deadline) },
      deadline,
      courier.signal,
    );
    const page = withStandIns<PageRead>(answered);
    if (onlyReads) headcount.credit(answered.worker, page.entities.length);
    return page;
  }

  async write(whenChanged: WhenChanged, parts: Parts<Writable>, deadline: number): Promise<Set<number>[]> {
    const { headcount, courier, abandoned } = this.#hiring;
    const written = parts.map(({ unit: { writes, before }, rows }) => {
      const share = (mutations: Mutations): Mutations => (isParked(mutations) ? mutations : pickRows(mutations, rows));
      const isGuarded = whenChanged !== 'overwrite';
      return {
        rows: Uint32Array.from(rows),
        writes: share(writes),
        before: isGuarded ? before && share(before) : undefined,
      };
    });
    const order = {
      is: 'write',
      whenChanged,
      parts: written,
      bytes: countBytes(parts),
      ...this.#timing(deadline),
    } as const;
    const { worker, output } = await this.#call(order, deadline, abandoned);
    const { leftAlone, compression } = output as { leftAlone: Set<number>[]; compression: number };
    courier.compression = compression;
    headcount.credit(worker, countRows(parts));
    return leftAlone;
  }

  async fetch(mutations: Mutations): Promise<Mutations> {
    if (!isParked(mutations) || this.#fetched.has(mutations)) return mutations;
    const { dispatcher } = this.#hiring;
    const { bytes, ends } = await dispatcher.guard(dispatcher.shelf.fetch(mutations));
    const fetched = standIn(mutations, ends, bytes);
    this.#fetched.add(fetched);
    return fetched;
  }

  release(mutations: Mutations): void {
    const { dispatcher } = this.#hiring;
    if (isParked(mutations)) dispatcher.guard(dispatcher.shelf.discard(mutations)).catch(() => undefined);
  }

  #timing(deadline: number): Pick<Call, 'beginBy' | 'deadline'> {
    const { dispatcher, courier } = this.#hiring;
    const isCapped = courier.throttle.rateLimit() ?? courier.throttle.pace.bandwidth;
    const beginBy = isCapped ? Date.now() + BEGIN_WITHIN_MS + 2 * dispatcher.roundTripMs! : deadline;
    return {
      beginBy: dispatcher.onRedisClock(Math.min(beginBy, deadline)),
      deadline: dispatcher.onRedisClock(deadline),
    };
  }

  async #call(order: Call, deadline: number, giveUp: AbortSignal): Promise<Answered> {
    const late = new AbortController();
    using _timer = setTimeout(
      () => late.abort(new StoreError('DEADLINE_EXCEEDED', 'No worker answered in time')),
      deadline - Date.now(),
    );
    return await this.#hiring.dispatcher.ask(order, AbortSignal.any([giveUp, late.signal]));
  }
}
