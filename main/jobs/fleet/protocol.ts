// What a job's starter and its workers say to each other. All of it is data: no code, address or secret.
import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import type { Refusal } from '../../../common/fleet.ts';
import type { Problem } from '../../../common/problems.ts';
import { partitionOf, type Target } from '../../../common/target.ts';
import type { Context } from '../../../hooks.d.ts';
import manifest from '../../../package.json' with { type: 'json' };
import type { Query, Status } from '../../datastore/store.ts';
import type { Partition } from '../../datastore/values.ts';
import type { Mutations } from '../../datastore/wire/mutations.ts';
import { homeFolder } from '../home.ts';
import type { StepName } from '../steps.ts';
import type { TaskName } from '../threads/tasks.ts';
import type { WhenChanged } from '../work.ts';

export const PREFIX = 'longshore';

/** A starter and a worker work together only if these are the same. */
export interface Fit {
  readonly version: string;
  readonly target: string;
}

/** The way to a target is left out, since each worker has its own. A sandbox is in one folder of one computer. */
export function fitOf(target: Target): Fit {
  const { project, database, namespace } = partitionOf(target);
  const place = target.type === 'sandbox' ? `${hostname()}-${hash('sha1', homeFolder()).slice(0, 8)}` : project;
  return {
    version: manifest.version,
    target: `${target.type} ${place}/${database || '(default)'}/${namespace || '(default)'}`,
  };
}

export function refusalOf(worker: WorkerCard, job: Fit): Refusal | undefined {
  const over = (['target', 'version'] as const).find((each) => worker[each] !== job[each]);
  return over && { worker: worker.name, over, has: worker[over], needs: job[over] };
}

/** Every version reads the cards of every other, so fields may be added to these but never changed. */
export interface WorkerCard extends Fit {
  readonly name: string;
  /** How many calls to the store it can bear at once, and how many blocks it converts at once. */
  readonly calls: number;
  readonly threads: number;
}

export interface JobCard extends Fit {
  readonly job: string;
}

/** What a worker must know of a run, which lasts from a job's start or resumption until it stops. */
export interface Terms {
  readonly job: string;
  readonly source: Partition;
  readonly compress: boolean | undefined;
  /** Where the job converts with hooks. */
  readonly hooks?: { readonly seal: string; readonly context: Omit<Context, 'options'> } | undefined;
}

/** Each has its own BullMQ queue, so that a commit never waits behind a conversion. */
export const LANES = ['task', 'step', 'call'] as const;
export type Lane = (typeof LANES)[number];

export const queueName = ({ version, target }: Fit, lane: Lane): string =>
  `${hash('sha256', `${version} ${target}`).slice(0, 16)}-${lane}`;

/** A BullMQ job. The order itself is on the run's shelf, since BullMQ holds only JSON. */
export interface Ticket {
  readonly run: string;
  readonly order: number;
}

/** Mutations on the shelf, as an order names them. */
export interface Shelved {
  readonly parkedAs: string;
}

/** The fields of an output that stay on the shelf. */
export const PARKED_FIELDS = ['mutations', 'writes', 'before', 'whole'] as const;

export interface WrittenPart {
  readonly rows: Uint32Array;
  /** A whole unit on the shelf, or else just these rows. */
  readonly writes: Shelved | Mutations;
  readonly before: Shelved | Mutations | undefined;
}

/** One try at a call to the store. Times are by Redis's clock, which is the only one that all share. */
export type Call = { readonly beginBy: number; readonly deadline: number; readonly bytes: number } & (
  | { readonly is: 'page'; readonly query: Query; readonly mayPark: boolean }
  | { readonly is: 'write'; readonly whenChanged: WhenChanged; readonly parts: readonly WrittenPart[] }
);

export type Order =
  | { readonly is: 'task'; readonly name: TaskName; readonly setup: string; readonly input: unknown }
  | { readonly is: 'step'; readonly name: StepName; readonly input: unknown }
  | Call;

export const laneOf = ({ is }: Order): Lane => (is === 'task' || is === 'step' ? is : 'call');

export type Answer =
  | { readonly output: unknown }
  | { readonly problem: Problem }
  | { readonly storeError: { readonly status: Status; readonly message: string; readonly unsent: boolean } };

export interface Reply {
  readonly order: number;
  readonly worker: string;
  readonly answer: Answer;
}
