import { Failure } from '../../../../common/problems.ts';
import type { Target } from '../../../../common/target.ts';
import { openStore } from '../../../datastore/open-store.ts';
import { type Encoded, type Store, StoreError } from '../../../datastore/store.ts';
import { samePartition } from '../../../datastore/values.ts';
import { decodeKey, keyBytesOf } from '../../../datastore/wire/decode.ts';
import { mutationAt, type Mutations, packMutations, upsertOf } from '../../../datastore/wire/mutations.ts';
import { ENTITY } from '../../../datastore/wire/tags.ts';
import { WireWriter } from '../../../datastore/wire/writer.ts';
import { type HookSession, type HooksFile, startHooks } from '../../../mapping/hooks/session.ts';
import type { Courier } from '../../../pacing/courier.ts';
import { quickCourier } from '../../../pacing/quick-calls.ts';
import { readPage } from '../../crew.ts';
import { homeFolder } from '../../home.ts';
import { type InputOfStep, runStep, type StepName } from '../../steps.ts';
import type { InputOf, SetupOf, TaskName } from '../../threads/tasks.ts';
import { write } from '../../write.ts';
import { sealOf, withAttached } from '../hooks.ts';
import type { Call, Order, Shelved, Terms } from '../protocol.ts';
import type { Shelf } from '../shelf.ts';
import { park, unpark } from './parking.ts';
import { ThreadLine } from './thread-line.ts';

/** What a worker was started with. None of it comes from Redis, and none of it goes there but the name. */
export interface Outfit {
  readonly name: string;
  readonly target: Target;
  readonly threads: number;
  readonly hooks: HooksFile | undefined;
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
  readonly terms: Terms;
  readonly #shelf: Shelf;
  readonly #outfit: Outfit;
  readonly #store: Store;
  readonly #source: Store;
  readonly #courier: Courier;
  readonly #ended = new AbortController();
  readonly #held = new AsyncDisposableStack();
  readonly #lines = new Map<string, Promise<ThreadLine>>();
  #hooks: Promise<{ file: HooksFile; session: HookSession }> | undefined;
  #reportedBytes = 0;

  static async open(shelf: Shelf, outfit: Outfit): Promise<Run> {
    const [terms] = (await shelf.get('terms')) as [Terms];
    const open = (target: Target): Promise<Store> => openStore(target, homeFolder(), terms.compress);
    // A copy may read elsewhere, but always by this worker's own address and credentials.
    const { project, database, namespace } = terms.source;
    const { target } = outfit;
    const reading = { ...target, database, namespace, ...(target.type !== 'sandbox' && { project }) };
    return new Run(terms, shelf, outfit, await open(target), await open(reading));
  }

  private constructor(terms: Terms, shelf: Shelf, outfit: Outfit, store: Store, source: Store) {
    this.terms = terms;
    this.#shelf = shelf;
    this.#outfit = outfit;
    this.#store = this.#held.adopt(store, () => store.close());
    this.#source = this.#held.adopt(source, () => source.close());
    this.#courier = quickCourier(store, this.#ended.signal);
  }

  async task({ name, setup, input }: Extract<Order, { is: 'task' }>): Promise<unknown> {
    const opening = this.#lines.getOrInsertComputed(setup, () => this.#setUp(name, setup));
    const [line] = await Promise.all([opening, unpark(this.#shelf, input)]);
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
    await using _held = this.#held;
    const hooks = await this.#hooks?.catch(() => undefined);
    if (hooks && (await this.#shelf.wasCompleted())) await hooks.session.finish();
  }

  async #setUp(name: TaskName, shelvedAs: string): Promise<ThreadLine> {
    const [setup] = (await this.#shelf.get(shelvedAs)) as [SetupOf<TaskName>];
    const hooks = this.terms.hooks && (await (this.#hooks ??= this.#startHooks(this.terms.hooks))).file;
    // Hooks live on the thread that started them.
    return this.#held.use(
      new ThreadLine(name, withAttached(setup, hooks && { hooks }), hooks ? 0 : this.#outfit.threads),
    );
  }

  async #startHooks({
    seal,
    context,
  }: NonNullable<Terms['hooks']>): Promise<{ file: HooksFile; session: HookSession }> {
    const { name, hooks } = this.#outfit;
    if (!hooks || sealOf(hooks, this.terms.job) !== seal) throw new Failure({ code: 'workerLacksHooks', worker: name });
    // A session is known by this object, and each job has its own.
    const file = { ...hooks };
    return { file, session: this.#held.use((await startHooks(file, context))!) };
  }

  /** A commit names its project and database, but the namespace is in each key. */
  #refuseIfElsewhere(writes: Mutations): void {
    for (const row of writes.ends.keys()) {
      if (!samePartition(decodeKey(mutationAt(writes, row)!.key).partition, this.#store.partition))
        throw new Failure({ code: 'outsideTarget', worker: this.#outfit.name });
    }
  }
}
