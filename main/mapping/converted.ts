import type { KeyPath } from '../../common/key-path.ts';
import type { Problem } from '../../common/problems.ts';
import { needsReserving } from '../datastore/limits.ts';
import type { Mutations } from '../datastore/wire/mutations.ts';
import type { Receipt } from '../datastore/wire/receipt.ts';

/** What each row of a block came to. */
export const OUTCOME = { empty: 0, rejected: 1, keyed: 2, keyedToReserve: 3, needsId: 4 } as const;

export function outcomeOf(path: KeyPath): number {
  if (path.at(-1)!.id === undefined) return OUTCOME.needsId;
  return needsReserving(path) ? OUTCOME.keyedToReserve : OUTCOME.keyed;
}

export interface RecordRejection {
  readonly record: number;
  readonly column?: string | undefined;
  readonly problem: Problem;
}

/** A block as wire bytes. Each array has an entry for each row, which is a record unless there are `owners`. */
export interface Converted {
  readonly outcomes: Uint8Array<ArrayBuffer>;
  readonly mutations: Mutations;
  readonly receipt: Receipt;
  readonly keyHashes: Uint32Array<ArrayBuffer>;
  /** The entity group of each row; undefined where no row has a parent. */
  readonly groups: Uint32Array | undefined;
  /** The record of each row, in order, where a record can give several. */
  readonly owners?: Uint32Array | undefined;
  /** How many child entities its word indexes spill into. */
  readonly parts: number;
  readonly rejections: readonly RecordRejection[];
  readonly timesCut: number;
}
