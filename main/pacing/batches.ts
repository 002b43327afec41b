import { type Mutations, sizeOf } from '../datastore/wire/mutations.ts';

/** A unit of work, as far as sending is concerned. */
export interface Outgoing {
  readonly writes: Mutations;
  /** The entity group of each row, where rows have parents. */
  readonly groups: Uint32Array | undefined;
}

/** Some rows of one unit. */
export interface Part<Unit extends Outgoing> {
  readonly unit: Unit;
  readonly rows: readonly number[];
}

export type Parts<Unit extends Outgoing> = readonly Part<Unit>[];

export interface Room {
  rows: number;
  bytes: number;
}

export const countRows = (parts: Parts<Outgoing>): number => parts.reduce((total, { rows }) => total + rows.length, 0);

export function countBytes(parts: Parts<Outgoing>): number {
  let bytes = 0;
  for (const { unit, rows } of parts) for (const row of rows) bytes += sizeOf(unit.writes, row);
  return bytes;
}

export function groupsIn(parts: Parts<Outgoing>): Set<number> {
  return new Set(parts.flatMap(({ unit: { groups }, rows }) => (groups ? rows.map((row) => groups[row]!) : [])));
}

/** Moves rows from the front of `from` to `batch` while there is room. An empty batch takes one row of any size. */
export function fill<Unit extends Outgoing>(batch: Part<Unit>[], from: Part<Unit>[], room: Room): void {
  for (let next = from[0]; next && room.rows > 0; next = from[0]) {
    const { unit, rows } = next;
    let taken = 0;
    for (; taken < rows.length && room.rows > 0; taken++) {
      const size = sizeOf(unit.writes, rows[taken]!);
      if (size > room.bytes && (taken > 0 || batch.length > 0)) {
        room.rows = 0;
        break;
      }
      room.rows--;
      room.bytes -= size;
    }
    if (taken > 0) batch.push({ unit, rows: rows.slice(0, taken) });
    if (taken === rows.length) from.shift();
    else from[0] = { unit, rows: rows.slice(taken) };
  }
}

export function halves<Unit extends Outgoing>(parts: Parts<Unit>): [Part<Unit>[], Part<Unit>[]] {
  const first: Part<Unit>[] = [];
  const second = [...parts];
  fill(first, second, { rows: Math.ceil(countRows(parts) / 2), bytes: Infinity });
  return [first, second];
}
