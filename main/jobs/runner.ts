import { withoutPassword } from '../../common/fleet.ts';
import { isUnfinished, type JobSnapshot, type JobState } from '../../common/job.ts';
import { Failure, FinalFailure, type Problem, type ProblemCode } from '../../common/problems.ts';
import { type Target, withProxy } from '../../common/target.ts';
import { openStore } from '../datastore/open-store.ts';
import type { Store } from '../datastore/store.ts';
import { Courier } from '../pacing/courier.ts';
import { Sender } from '../pacing/sender.ts';
import { Throttle } from '../pacing/throttle.ts';
import { delivery } from './apply.ts';
import { checkJobHooks, startJobHooks } from './attachments/job-hooks.ts';
import { countAlong } from './counters/counting.ts';
import { refuseIfUnfitForWorkers } from './fleet/refuse.ts';
import { homeFolder } from './home.ts';
import { behaviourOf } from './job-types.ts';
import { Journal } from './journal.ts';
import { Ledger } from './ledger.ts';
import { localCrew } from './local-crew.ts';
import { tryLock } from './locks.ts';
import { logFailure, logJob } from './log.ts';
import { Monitor } from './monitor.ts';
import { feedSender } from './pipeline.ts';
import { saveRejectList } from './reject-list.ts';
import { snapshotOf } from './snapshot.ts';
import { toProblem } from './to-problem.ts';
import { refuseIfOvertaken, takeTurn } from './turn.ts';

/** How long a pause waits for commits in flight. Any that it gives up on are sent again on resuming. */
const DRAIN_MS = 8000;
/** Resuming cannot mend these, so they end the job; anything else pauses it. */
const FINAL_PROBLEMS = new Set<ProblemCode>([
  'lineTooLong',
  'kindHasKeys',
  'kindHasEntities',
  'tooManyColumns',
  'unencodable',
]);

export interface RunOptions {
  /** Aborting it pauses the job. */
  readonly signal?: AbortSignal | undefined;
  readonly onSnapshot?: ((snapshot: JobSnapshot) => void) | undefined;
  /** How long to wait out a lost network before pausing. */
  readonly maxWaitMs?: number | undefined;
  /** The user's word that the job may go on although it has been overtaken, or would delete much of its kind. */
  readonly hasWord?: boolean | undefined;
  /** Where the input is now. */
  readonly movedTo?: string | undefined;
  /** The job's hooks file, named again since it has changed or moved. */
  readonly hooks?: string | undefined;
  /** In place of the job's own, which was stored without its password. */
  readonly proxy?: string | undefined;
  /** Hands the job to the workers on this Redis. */
  readonly redis?: string | undefined;
  /** The job stays queued while this says no. */
  readonly isNext?: (() => boolean) | undefined;
}

export function lockJob(journal: Journal): Disposable {
  const lock = tryLock(journal.lockFile);
  if (!lock) throw new Failure({ code: 'jobRunning', job: journal.id });
  return lock;
}

/**
 * Runs a job, new or paused, until it ends or pauses, and says how it then stands. It throws only where the job is
 * refused a start, and is then left as it was.
 */
export async function runJob(id: string, options: RunOptions = {}): Promise<JobSnapshot> {
  using journal = Journal.open(id);
  using _lock = lockJob(journal);
  const { state } = journal.get('status');
  if (!isUnfinished(state)) throw new Failure({ code: 'jobEnded', job: id });
  if (options.redis) refuseIfUnfitForWorkers(journal);
  using ledger = new Ledger(journal.get('heading').target);
  refuseIfOvertaken(journal, ledger, options.hasWord);
  await behaviourOf(journal.get('spec')).checkInput?.(journal, journal.get('spec'), options.movedTo);
  await checkJobHooks(journal, options.hooks);
  journal.updateStatus({ redis: options.redis && withoutPassword(options.redis) });
  let ending = await work(journal, ledger, options);
  // Redis held nothing that the journal cannot give again.
  while (ending.problem?.code === 'redisLost') ending = await work(journal, ledger, options, true);
  try {
    await endJob(journal, ending);
    const snapshot = snapshotOf(journal);
    logJob(snapshot);
    return snapshot;
  } catch (error) {
    // With a full disk not even the pause can be recorded, but an unlocked journal means the same.
    return {
      ...snapshotOf(journal, true),
      state: 'paused',
      live: undefined,
      problem: ending.problem ?? toProblem(error),
    };
  }
}

interface Ending {
  readonly state: JobState;
  readonly problem?: Problem | undefined;
}

export async function endJob(journal: Journal, { state, problem }: Ending): Promise<void> {
  // Written only at the very end, since the user will correct it and it must never be written over.
  const hasRejects = state !== 'paused' && journal.totals().rejected > 0;
  const spec = journal.get('spec');
  const behaviour = behaviourOf(spec);
  const rejectsFile = hasRejects
    ? await (behaviour.saveRejects?.(journal, spec) ?? saveRejectList(journal))
    : undefined;
  journal.updateStatus({ state, problem, live: undefined, rejectsFile });
  if (state !== 'paused') await behaviour.cleanUp?.(journal, spec);
}

async function work(journal: Journal, ledger: Ledger, options: RunOptions, hasLostRedis = false): Promise<Ending> {
  const { target, compress } = journal.get('heading');
  using stores = new DisposableStack();
  const open = async (stored: Target): Promise<Store> =>
    stores.adopt(await openStore(withProxy(stored, options.proxy), homeFolder(), compress), (each) => each.close());
  const store = await open(target);
  const { signal, redis, onSnapshot = () => undefined, maxWaitMs = Infinity, isNext = () => true } = options;
  const stopping = new AbortController();
  const throttle = new Throttle(journal.get('pace'), journal.get('status').ramp, () => ledger.writtenToday());
  const courier = new Courier({ store, throttle, maxWaitMs, signal: stopping.signal });
  let ending: Ending | undefined;
  let drainTimer: NodeJS.Timeout | undefined;
  const stop = (reason: Ending): void => {
    if (reason.state === 'cancelled') ending = reason;
    if (stopping.signal.aborted) return;
    ending = reason;
    monitor.isStopping = true;
    stopping.abort();
    drainTimer = setTimeout(() => stores.dispose(), DRAIN_MS);
  };
  const pause = (): void => stop({ state: 'paused' });
  const halt = (error: unknown): void => {
    if (!stopping.signal.aborted) logFailure('job', error);
    const problem = toProblem(error);
    stop({ state: error instanceof FinalFailure || FINAL_PROBLEMS.has(problem.code) ? 'failed' : 'paused', problem });
  };
  const onWish = (wish: 'pause' | 'cancel'): void => stop({ state: wish === 'pause' ? 'paused' : 'cancelled' });
  using monitor = new Monitor({ journal, ledger, courier, onWish, onSnapshot, halt });
  signal?.addEventListener('abort', pause);
  if (signal?.aborted) pause();

  try {
    journal.set('wish', null);
    monitor.tick();
    logJob(snapshotOf(journal));
    const { wakeup } = courier;
    using _turn = await takeTurn({ journal, ledger, monitor, wakeup, isNext });
    refuseIfOvertaken(journal, ledger);
    const spec = journal.get('spec');
    await using hooks = await startJobHooks(journal, spec);
    const hire = { journal, hooks, courier, monitor, stores, halt, hasLostRedis };
    await using fleet = redis ? await (await import('./fleet/starter/hire.ts')).hireFleet(redis, hire) : undefined;
    const crew = fleet?.crew ?? localCrew({ store, courier });
    const opened = await behaviourOf(spec).open(
      { journal, store, courier, crew, openStore: open, hasWord: options.hasWord ?? false },
      spec,
    );
    const sender = new Sender(courier, delivery(crew, opened, journal, ledger), halt);
    monitor.sender = sender;
    monitor.waitingFor = undefined;
    const sending = Promise.all([feedSender({ work: opened, crew, journal, sender, wakeup, halt }), sender.run()]);
    await Promise.all([sending, countAlong({ store, courier }, journal, ledger, sending).catch(halt)]);
    monitor.waitingFor = { by: 'finishing' };
    if (!ending) await opened.finish?.();
    if (!ending) await hooks?.finish();
    monitor.tick();
  } catch (error) {
    halt(error);
  } finally {
    signal?.removeEventListener('abort', pause);
    stopping.abort();
    clearTimeout(drainTimer);
  }
  return ending ?? { state: 'done' };
}
