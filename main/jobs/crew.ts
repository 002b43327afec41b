import type { Page, Query, Store } from '../datastore/store.ts';
import type { Mutations } from '../datastore/wire/mutations.ts';
import type { Parts } from '../pacing/batches.ts';
import type { InputOfStep, OutputOfStep, StepName } from './steps.ts';
import type { runOnThreads } from './threads/pool.ts';
import type { WhenChanged } from './work.ts';
import type { Writable } from './write.ts';

export interface PageRead extends Page {
  readonly bytes: number;
  /** The entities as upserts, where they have been parked and `entities` holds only their keys. */
  readonly whole?: Mutations | undefined;
}

/**
 * Who does a unit's work: this computer, or workers. Both run the same code. The `Mutations` that workers make stay
 * parked beside them, so code outside a task or a step must not read their bytes.
 */
export interface Crew {
  /** A commit that failed or timed out may still land, up to its deadline. */
  readonly isRemote: boolean;
  /** Runs a task, which needs no store, on each input. */
  readonly each: typeof runOnThreads;
  /** Runs a step, which reads the job's target. */
  run<Name extends StepName>(name: Name, input: InputOfStep<Name>): Promise<OutputOfStep<Name>>;
  /** One try at a page of the job's source. `mayPark` says that only tasks and steps need more than the keys. */
  readPage(source: Store, query: Query, deadline: number, mayPark: boolean): Promise<PageRead>;
  /** One try at a commit. Returns which rows of each part were left alone. */
  write(whenChanged: WhenChanged, parts: Parts<Writable>, deadline: number): Promise<Set<number>[]>;
  /** The same rows with their bytes. */
  fetch(mutations: Mutations): Promise<Mutations>;
  /** Nothing may use them afterwards. */
  release(mutations: Mutations): void;
}

export async function readPage(source: Store, query: Query, deadline: number): Promise<PageRead> {
  const page = await source.query(query, deadline);
  return { ...page, bytes: page.entities.reduce((total, { length }) => total + length, 0) };
}
