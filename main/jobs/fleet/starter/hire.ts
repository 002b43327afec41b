import { withoutPassword } from '../../../../common/fleet.ts';
import { Failure } from '../../../../common/problems.ts';
import { partitionOf } from '../../../../common/target.ts';
import type { HookSession } from '../../../mapping/hooks/session.ts';
import type { Courier } from '../../../pacing/courier.ts';
import { attachedOf } from '../../attachments/job-hooks.ts';
import type { Crew } from '../../crew.ts';
import type { Journal } from '../../journal.ts';
import type { Monitor } from '../../monitor.ts';
import { sealOf } from '../hooks.ts';
import { fitOf, type Terms } from '../protocol.ts';
import { Dispatcher, type Dispatching } from './dispatcher.ts';
import { FleetCrew } from './fleet-crew.ts';
import { Headcount } from './headcount.ts';

/** Long enough to ride out a blip, short enough that a mistyped address is reported while the user is watching. */
const FIRST_WAIT_MS = 4000;
const RETRY_MS = 500;

export interface Hire {
  /** Redis answered earlier in this sitting, so its silence is waited out like a lost network. */
  readonly hasLostRedis: boolean;
  readonly journal: Journal;
  readonly hooks: HookSession | undefined;
  readonly courier: Courier;
  readonly monitor: Monitor;
  /** Disposed of when a pause gives up on the commits in flight. */
  readonly stores: DisposableStack;
  readonly halt: (error: unknown) => void;
}

/** Joined files and blobs are on this disk alone, so such a job's rows are converted here, and only sent by workers. */
function convertsHere(journal: Journal): boolean {
  const spec = journal.get('spec');
  const { joins = [], blobs } = (spec.type !== 'download' && attachedOf(spec)) || {};
  return joins.length > 0 || blobs !== undefined;
}

function termsOf({ journal, hooks }: Hire): Terms {
  const { target, source = target, compress } = journal.get('heading');
  const terms = { job: journal.id, source: partitionOf(source), compress };
  // A download's hooks run where its file is written.
  if (!hooks || hooks.context.job === 'download' || convertsHere(journal)) return terms;
  const { options: _, ...context } = hooks.context;
  return { ...terms, hooks: { seal: sealOf(attachedOf(journal.get('spec'))!.hooks!, journal.id), context } };
}

async function reach({ hasLostRedis, monitor, courier }: Hire, given: Dispatching): Promise<Dispatcher> {
  const since = Date.now();
  const waitMs = Math.min(courier.maxWaitMs, hasLostRedis ? Infinity : FIRST_WAIT_MS);
  for (;;) {
    try {
      return await Dispatcher.open(given);
    } catch (error) {
      if (!(error instanceof Failure) || error.problem.code !== 'redisUnreachable') throw error;
      if (Date.now() - since >= waitMs) throw error;
    }
    monitor.waitingFor = { by: 'redis', redis: withoutPassword(given.redis), since };
    await courier.wakeup.wait(RETRY_MS);
  }
}

/** Opens a run of the job on the workers that share this Redis, now or later. */
export async function hireFleet(redis: string, hire: Hire): Promise<{ crew: Crew } & AsyncDisposable> {
  const { journal, courier, monitor, stores, halt } = hire;
  const { target, writesTo } = journal.get('heading');
  const fit = fitOf(target);
  const headcount = new Headcount(fit);
  const dispatcher = await reach(hire, {
    redis,
    fit,
    terms: termsOf(hire),
    onLost: halt,
    onWorkers(cards) {
      headcount.cards = cards;
      courier.capacity.granted = headcount.total('calls');
      courier.wakeup.notify();
    },
  });
  const abandoned = stores.adopt(new AbortController(), (controller) => controller.abort()).signal;
  const crew = new FleetCrew({
    dispatcher,
    headcount,
    courier,
    abandoned,
    onlyReads: writesTo.length === 0,
    convertsHere: convertsHere(journal),
  });
  monitor.waitingFor = { by: 'starting' };
  monitor.fleet = { hold: () => crew.hold, workers: () => headcount.figures() };
  return {
    crew,
    async [Symbol.asyncDispose]() {
      monitor.fleet = undefined;
      dispatcher.isComplete = !courier.signal.aborted;
      await dispatcher[Symbol.asyncDispose]();
    },
  };
}
