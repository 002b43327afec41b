import { countBytes, countRows, fill, groupsIn, type Outgoing, type Part, type Parts, type Room } from './batches.ts';

/** The limit that databases in the older concurrency mode still enforce on each entity group. */
const GROUP_INTERVAL_MS = 1000;
/** A group that has not been refused for this long is tried at full speed again. */
const SLOW_FOR_MS = 120_000;

export interface Batch<Unit extends Outgoing> {
  readonly parts: Parts<Unit>;
  readonly serverFaults: number;
}

/** The rows of one entity group that is held to a commit a second. */
interface Lane<Unit extends Outgoing> {
  readonly parts: Part<Unit>[];
  /** Infinity while one of its commits is in flight. */
  readyAt: number;
  slowUntil: number;
}

/** Decides which waiting rows go next. Rows under one parent travel together, and a contended group waits alone. */
export class SendQueue<Unit extends Outgoing> {
  /** Everything waiting, and how much of it is in lanes. */
  rows = 0;
  bytes = 0;
  slowRows = 0;
  #free: Part<Unit>[] = [];
  readonly #again: { parts: Part<Unit>[]; serverFaults: number }[] = [];
  readonly #lanes = new Map<number, Lane<Unit>>();

  get slowGroups(): number {
    return [...this.#lanes.values()].filter(({ parts, readyAt }) => parts.length > 0 || readyAt === Infinity).length;
  }

  add(parts: Parts<Unit>): void {
    this.#count(parts, 1);
    this.#free.push(...this.#withoutSlowRows(parts));
  }

  /** These go first, and are not mixed with other rows, so that a refused batch can be narrowed down. */
  sendAgain(parts: Parts<Unit>, serverFaults = 0): void {
    this.#count(parts, 1);
    const free = this.#withoutSlowRows(parts);
    if (free.length > 0) this.#again.push({ parts: free, serverFaults });
  }

  slowDown(groups: Iterable<number>): void {
    const now = performance.now();
    for (const group of groups) {
      const lane = this.#lanes.getOrInsert(group, { parts: [], readyAt: now + GROUP_INTERVAL_MS, slowUntil: 0 });
      lane.slowUntil = now + SLOW_FOR_MS;
    }
    this.#free = this.#withoutSlowRows(this.#free);
    for (const held of this.#again.splice(0)) {
      const parts = this.#withoutSlowRows(held.parts);
      if (parts.length > 0) this.#again.push({ ...held, parts });
    }
  }

  /** Milliseconds until `take` has something: 0 if it has now, Infinity if only new rows or an answer can change that. */
  delay(): number {
    if (this.#free.length > 0 || this.#again.length > 0) return 0;
    let readyAt = Infinity;
    for (const lane of this.#lanes.values()) if (lane.parts.length > 0) readyAt = Math.min(readyAt, lane.readyAt);
    return Math.max(0, readyAt - performance.now());
  }

  /** Whether all that is waiting is a few fresh rows, which more could join. */
  isShortOf(room: Room): boolean {
    return this.#again.length === 0 && this.slowRows === 0 && this.rows < room.rows && this.bytes < room.bytes;
  }

  take(room: Room): Batch<Unit> | undefined {
    const parts: Part<Unit>[] = [];
    const [held] = this.#again;
    let serverFaults = 0;
    this.#takeFromLanes(parts, room);
    if (parts.length === 0 && held) {
      fill(parts, held.parts, room);
      serverFaults = held.serverFaults;
      if (held.parts.length === 0) this.#again.shift();
    } else if (parts.length === 0) {
      fill(parts, this.#free, room);
    }
    this.#count(parts, -1);
    return parts.length > 0 ? { parts, serverFaults } : undefined;
  }

  /** A group's next commit may go one interval after the answer to its last. */
  answered(parts: Parts<Unit>): void {
    if (this.#lanes.size === 0) return;
    const now = performance.now();
    for (const group of groupsIn(parts)) {
      const lane = this.#lanes.get(group);
      if (!lane) continue;
      lane.readyAt = now + GROUP_INTERVAL_MS;
      if (now < lane.slowUntil) continue;
      this.#lanes.delete(group);
      this.slowRows -= countRows(lane.parts);
      this.#free.unshift(...lane.parts);
    }
  }

  #takeFromLanes(parts: Part<Unit>[], room: Room): void {
    const now = performance.now();
    for (const lane of this.#lanes.values()) {
      if (lane.readyAt > now || lane.parts.length === 0) continue;
      const before = parts.length;
      fill(parts, lane.parts, room);
      if (parts.length > before) lane.readyAt = Infinity;
      if (room.rows === 0) break;
    }
    this.slowRows -= countRows(parts);
  }

  #withoutSlowRows(parts: Parts<Unit>): Part<Unit>[] {
    return parts.flatMap(({ unit, rows }) => {
      const { groups } = unit;
      if (!groups) return rows.length > 0 ? [{ unit, rows }] : [];
      const free: number[] = [];
      for (const [group, members] of Map.groupBy(rows, (row) => groups[row]!)) {
        const lane = this.#lanes.get(group);
        if (lane) this.slowRows += members.length;
        if (lane) lane.parts.push({ unit, rows: members });
        else free.push(...members);
      }
      return free.length > 0 ? [{ unit, rows: free }] : [];
    });
  }

  #count(parts: Parts<Unit>, sign: 1 | -1): void {
    this.rows += sign * countRows(parts);
    this.bytes += sign * countBytes(parts);
  }
}
