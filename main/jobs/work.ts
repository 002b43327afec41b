import type { Target } from '../../common/target.ts';
import type { Census } from '../mapping/census.ts';
import type { Problem, Rejection } from '../../common/problems.ts';
import type { Store } from '../datastore/store.ts';
import type { Mutations } from '../datastore/wire/mutations.ts';
import type { Receipt } from '../datastore/wire/receipt.ts';
import type { Share } from '../mapping/search/shares.ts';
import type { Courier } from '../pacing/courier.ts';
import type { Crew } from './crew.ts';
import type { Journal } from './journal.ts';
import type { Owners } from './owners.ts';
import type { StoredUnit } from './unit-packing.ts';

/** A rejection, with its place in its unit and the record as it was. */
export interface Reject extends Rejection {
  readonly row: number;
  readonly raw?: Uint8Array | undefined;
}

/** A run of a download's entities in its spool. The file is their pieces in order of `rank`. */
export interface Piece {
  readonly kind: string;
  readonly rank: string;
  readonly offset: number;
  readonly length: number;
  readonly census: Census | undefined;
}

/**
 * Everything about a unit that could come out differently a second time. Once this is in the journal the unit can be
 * undone or verified without its source.
 */
export interface Preparation {
  readonly read: number;
  /** Records that are done with already, as those of a download are once they are spooled. */
  readonly written?: number;
  readonly skipped: number;
  readonly rejects: readonly Reject[];
  /** Upserts and deletes of complete keys, which are safe to repeat. */
  readonly writes: Mutations;
  readonly receipt: Receipt;
  /** For each write, an upsert of what was stored under its key; empty where nothing was. Absent if never read. */
  readonly before?: Mutations | undefined;
  readonly groups?: Uint32Array | undefined;
  /** Where a record can have several writes. The journal then keeps them until the unit is finished. */
  readonly owners?: Owners;
  /** What its rows add to the job's counters. */
  readonly shares?: readonly Share[] | undefined;
  /** The keys that this unit was first to use, as `KeyTable` entries. */
  readonly claims?: Uint32Array | undefined;
  /** Its writes are not of input records, and are counted as `deleted`. */
  readonly isBeyondInput?: boolean;
  readonly pieces?: readonly Piece[];
  /** Named counts that add up over the job. */
  readonly tallies?: Readonly<Record<string, number>> | undefined;
  /** Where the source goes on after this unit. It survives JSON. */
  readonly next: unknown;
  /** How many records the whole job now looks like having. */
  readonly expected: number | undefined;
}

/** A journalled unit on its way to the store. */
export interface ReadyUnit extends Pick<Preparation, 'writes' | 'before' | 'receipt'> {
  readonly id: number;
  readonly groups: Uint32Array | undefined;
}

export interface Unit {
  readonly rows: number;
  readonly bytes: number;
  /** May run beside other units' preparations. */
  prepare(): Promise<Preparation>;
}

/**
 * What to do where the stored entity is no longer the one that was read when the unit was prepared: write anyway
 * (with no transaction), leave it alone, leave it and list it as a reject, or make the same changes to it.
 */
export type WhenChanged = 'overwrite' | 'leave' | 'report' | 'rebase';

/** One type of job: a source of units. The runner supplies the journal, the pace, pausing and progress. */
export interface Work {
  readonly whenChanged: WhenChanged;
  /** `settled` waits until every unit so far has been written. */
  units(from: unknown, settled: () => Promise<void>): AsyncIterable<Unit>;
  /**
   * Makes an unfinished unit's writes again, given where the source stood before it. Without this, the journal keeps
   * them until the unit is finished.
   */
  rebuild?(from: unknown, unit: StoredUnit): Promise<Mutations>;
  /** Describes a record that the store refused. Without this, it is known by its key. */
  reject?(from: unknown, record: number, problem: Problem): Promise<Reject>;
  /** The last step, once every unit is done. It is run again if the job stops during it. */
  finish?(): Promise<void>;
}

export interface WorkContext {
  readonly journal: Journal;
  readonly store: Store;
  readonly courier: Courier;
  readonly crew: Crew;
  /** Another store, which is closed with the job. */
  readonly openStore: (target: Target) => Promise<Store>;
  /** The user has said to go on with whatever the job paused to ask about. */
  readonly hasWord: boolean;
}
