import { Failure } from '../../../../common/problems.ts';
import type { Target } from '../../../../common/target.ts';
import { openStore } from '../../../datastore/open-store.ts';
import { type Encoded, type Store, StoreError } from '../../../datastore/store.ts';
import { samePartition } from '../../../datastore/values.ts';
import { decodeKey, keyBytesOf } from '../../../datastore/wire/decode.ts';
import { mutationAt, type Mutations, packMutations, upsertOf } from '../../../datastore/wire/mutations.ts';
import { ENTITY } from '../../../datastore/wire/tags.ts';
import { WireWriter } from '../../../datastore/wire/writer.ts';
import type { Courier } from '../../../pacing/courier.ts';
import { quickCourier } from '../../../pacing/quick-calls.ts';
import { readPage } from '../../crew.ts';
import { homeFolder } from '../../home.ts';
import { type InputOfStep, runStep, type StepName } from '../../steps.ts';
import type { InputOf, SetupOf, TaskName } from '../../threads/tasks.ts';
import { write } from '../../write.ts';
import type { Call, Order, Shelved, Terms } from '../protocol.ts';
import type { Shelf } from '../shelf.ts';
import { park, unpark } from './parking.ts';
import { ThreadLine } from './thread-line.ts';

/** What a worker was started with. None of it comes from Redis, and none of it goes there but the name. */
export interface Outfit {
  readonly name: string;
  readonly target: Target;
  readonly threads: number;
}

function onlyKeys(entities: readonly Encoded[]): Encoded[] {
  return entities.map((entity) => {
    const key = keyBytesOf(entity);
    const writer = new WireWriter(key.length + 16);
    writer.blob(ENTITY.key, key);
    return writer.finish();
  });
}

/** A worker's part in one run of a job. It keeps nothing that another worker would need. */
export class Run implements AsyncDisposable {
  readonly job: string;
  readonly #shelf: Shelf;
  readonly #outfit: Outfit;
  readonly #store: Store;
  readonly #source: Store;
  readonly #courier: Courier;
  readonly #ended = new AbortController();
  readonly #held = new AsyncDisposableStack();
  readonly #lines = new Map<string, Promise<ThreadLine>>();
  #reportedBytes = 0;

  static async open(shelf: Shelf, outfit: Outfit): Promise<Run> {
    const [{ job, source, compress }] = (await shelf.get('terms')) as [Terms];
    const open = (target: Target): Promise<Store> => openStore(target, homeFolder(), compress);
    // A copy may read elsewhere, but always by this worker's own address and credentials.
    const { project, database, namespace } = source;
    const { target } = outfit;
    const reading = { ...target, database, namespace, ...(target.type !== 'sandbox' && { project }) };
    return new Run(job, shelf, outfit, await open(target), await open(reading));
  }

  private constructor(job: string, shelf: Shelf, outfit: Outfit, store: Store, source: Store) {
    this.job = job;
    this.#shelf = shelf;
    this.#outfit = outfit;
    this.#store = this.#held.adopt(store, () => store.close());
    this.#source = this.#held.adopt(source, () => source.close());
    this.#courier = quickCourier(store, this.#ended.signal);
  }

  async task({ name, setup, input }: Extract<Order, { is: 'task' }>): Promise<unknown> {
    if (!this.#lines.has(setup)) this.#lines.set(setup, this.#setUp(name, setup));
    const [line] = await Promise.all([this.#lines.get(setup)!, unpark(this.#shelf, input)]);
    return park(this.#shelf, await line.run(input as InputOf<TaskName>));
  }

  async step({ name, input }: Extract<Order, { is: 'step' }>): Promise<unknown> {
    await unpark(this.#shelf, input);
    const courier = this.#courier;
    const result = await runStep({ store: this.#store, courier }, name, input as InputOfStep<StepName>);
    const sentBytes = courier.sentBytes - this.#reportedBytes;
    this.#reportedBytes = courier.sentBytes;
    return { result: await park(this.#shelf, result), sentBytes };
  }

  /** `order`'s times have been put on this computer's clock. */
  async call(order: Call): Promise<unknown> {
    const refuseIfLate = (): void => {
      if (Date.now() >= order.beginBy) throw new StoreError('DEADLINE_EXCEEDED', 'No worker began it in time', true);
    };
    if (order.is === 'page') {
      refuseIfLate();
      const page = await readPage(this.#source, order.query, order.deadline);
      if (!order.mayPark) return page;
      const whole = packMutations(page.entities.map(upsertOf));
      return park(this.#shelf, { ...page, entities: onlyKeys(page.entities), whole });
    }

    const parts = await Promise.all(
      order.parts.map(async ({ rows, writes, before }) => {
        const own = (mutations: Shelved | Mutations): Mutations | Promise<Mutations> =>
          'parkedAs' in mutations ? this.#shelf.fetchRows(mutations, rows) : mutations;
        const unit = { writes: await own(writes), before: before && (await own(before)), groups: undefined };
        return { unit, rows: [...rows.keys()] };
      }),
    );
    for (const { unit } of parts) this.#refuseIfElsewhere(unit.writes);
    this.#courier.sizeAsSent(parts.map(({ unit }) => unit.writes.bytes));
    refuseIfLate();
    const leftAlone = await write(this.#store, order.whenChanged, parts, order.deadline);
    return {
      leftAlone: leftAlone.map((places, part) => new Set(Array.from(places, (at) => order.parts[part]!.rows[at]))),
      compression: this.#courier.compression,
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#ended.abort();
    await Promise.allSettled(this.#lines.values());
    await this.#held.disposeAsync();
  }

  async #setUp(name: TaskName, shelvedAs: string): Promise<ThreadLine> {
    const [setup] = (await this.#shelf.get(shelvedAs)) as [SetupOf<TaskName>];
    return this.#held.use(new ThreadLine(name, setup, this.#outfit.threads));
  }

  /** A commit names its project and database, but the namespace is in each key. */
  #refuseIfElsewhere(writes: Mutations): void {
    for (const row of writes.ends.keys()) {
      if (!samePartition(decodeKey(mutationAt(writes, row)!.key).partition, this.#store.partition))
        throw new Failure({ code: 'outsideTarget', worker: this.#outfit.name });
    }
  }
}
