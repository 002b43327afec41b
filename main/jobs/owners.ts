// A record can give several writes. Rows are then the writes, and totals stay in records.
import { type Mutations, sizeOf } from '../datastore/wire/mutations.ts';
import type { Outcome } from './journal.ts';

/** The record that each row is of. Undefined where rows and records are the same. */
export type Owners = Uint32Array | undefined;

const NO_WRITE = 0xffff_ffff;

export const ownerOf = (owners: Owners, row: number): number => owners?.[row] ?? row;

export function countRecords(owners: Owners, rows: readonly number[]): number {
  return owners ? new Set(rows.map((row) => owners[row])).size : rows.length;
}

/** As the journal keeps them, so that a record waits only for rows that are sent. */
export const ownersOfWrites = (owners: Uint32Array, writes: Mutations): Uint32Array =>
  owners.map((record, row) => (sizeOf(writes, row) > 0 ? record : NO_WRITE));

/** How many records the settling of these rows ends. One is rejected if any of its writes is, else written if any is. */
export function recordsEnded(
  owners: Uint32Array,
  rows: readonly number[],
  outcomeOf: (row: number) => Outcome | undefined,
): Partial<Record<Outcome, number>> {
  const records = new Map(rows.map((row) => [owners[row]!, new Set<Outcome | undefined>()]));
  for (const [row, record] of owners.entries()) records.get(record)?.add(outcomeOf(row));
  const ended = { written: 0, skipped: 0, rejected: 0 };
  for (const outcomes of records.values()) {
    if (!outcomes.has(undefined))
      ended[outcomes.has('rejected') ? 'rejected' : outcomes.has('written') ? 'written' : 'skipped']++;
  }
  return ended;
}
