import { randomBytes } from 'node:crypto';
import type { Redis } from 'ioredis';
import { mutationAt, type Mutations, packMutations } from '../../datastore/wire/mutations.ts';
import { pack, unpack } from './packing.ts';
import { PREFIX, type Reply, type Shelved, type Terms } from './protocol.ts';

/** A starter renews this twice a second, so a killed one leaves nothing behind for long. */
const LIFE_MS = 30_000;
/** Parked rows are compressed in runs of this many, so that a commit fetches little more than its own. */
const SEGMENT_ROWS = 250;
const REPLIES_AT_ONCE = 64;

/** A late worker must not bring back the keys of a run that has ended. */
const IF_OPEN = `if redis.call('hexists', KEYS[1], 'terms') == 0 then return 0 end`;
const PUT = `${IF_OPEN} for at = 1, #ARGV, 2 do redis.call('hset', KEYS[1], ARGV[at], ARGV[at + 1]) end return 1`;
const REPLY = `${IF_OPEN} redis.call('rpush', KEYS[2], ARGV[1]) return redis.call('pexpire', KEYS[2], ${LIFE_MS})`;
const RENEW = `${IF_OPEN} return redis.call('pexpire', KEYS[1], ${LIFE_MS})`;

/** What was asked for is not there: the run has ended, or another worker has answered the same order. */
export class Gone extends Error {}

export const pickRows = (mutations: Mutations, rows: Iterable<number>): Mutations =>
  packMutations(Array.from(rows, (row) => mutationAt(mutations, row)));

/** The name ends in the number of segments. */
const segmentsOf = ({ parkedAs }: Shelved): string[] =>
  Array.from({ length: Number(parkedAs.split('/')[1]) }, (_, at) => `${parkedAs}/${at}`);

/** All that one run keeps in Redis outside BullMQ's queues: its terms, its orders, parked rows and the replies. */
export class Shelf {
  readonly #client: Redis;
  readonly #key: string;
  readonly #replies: string;
  readonly #completion: string;

  constructor(client: Redis, run: string) {
    this.#client = client;
    this.#key = `${PREFIX}:run:${run}`;
    this.#replies = `${this.#key}:replies`;
    this.#completion = `${PREFIX}:complete:${run}`;
  }

  async open(terms: Terms): Promise<void> {
    await Promise.all([this.#client.hset(this.#key, 'terms', pack(terms)), this.renew()]);
  }

  async isOpen(): Promise<boolean> {
    return (await this.#client.hexists(this.#key, 'terms')) === 1;
  }

  async renew(): Promise<void> {
    if (!(await this.#client.eval(RENEW, 1, this.#key))) throw new Gone('Its data is gone');
  }

  async close(isComplete: boolean): Promise<void> {
    await Promise.all([
      isComplete && this.#client.set(this.#completion, '', 'PX', LIFE_MS),
      this.#client.unlink(this.#key, this.#replies),
    ]);
  }

  async wasCompleted(): Promise<boolean> {
    return (await this.#client.exists(this.#completion)) === 1;
  }

  async put(entries: readonly (readonly [name: string, value: unknown])[]): Promise<void> {
    const fields = entries.flatMap(([name, value]) => [name, pack(value)]);
    if (!(await this.#client.eval(PUT, 1, this.#key, ...fields))) throw new Gone('Its data is gone');
  }

  async get(...names: string[]): Promise<unknown[]> {
    const found = await this.#client.hmgetBuffer(this.#key, ...names);
    if (found.includes(null)) throw new Gone('Its data is gone');
    return found.map((packed) => unpack(packed!));
  }

  async remove(...names: string[]): Promise<void> {
    await this.#client.hdel(this.#key, ...names);
  }

  /** Under a new name each time, so that an order carried out twice cannot change what its first answer stands for. */
  async park({ bytes, ends }: Mutations): Promise<Shelved> {
    const parked = { parkedAs: `${randomBytes(9).toString('base64url')}/${Math.ceil(ends.length / SEGMENT_ROWS)}` };
    await this.put(
      segmentsOf(parked).map((name, at) => {
        const start = ends[at * SEGMENT_ROWS - 1] ?? 0;
        const own = ends.subarray(at * SEGMENT_ROWS, (at + 1) * SEGMENT_ROWS);
        return [name, { bytes: bytes.subarray(start, own.at(-1)), ends: own.map((end) => end - start) }];
      }),
    );
    return parked;
  }

  async fetch(parked: Shelved): Promise<Mutations> {
    const segments = (await this.get(...segmentsOf(parked))) as Mutations[];
    const ends = new Uint32Array(segments.reduce((rows, segment) => rows + segment.ends.length, 0));
    for (const [at, segment] of segments.entries()) {
      const start = ends[at * SEGMENT_ROWS - 1] ?? 0;
      ends.set(
        segment.ends.map((end) => end + start),
        at * SEGMENT_ROWS,
      );
    }
    return { bytes: Buffer.concat(segments.map(({ bytes }) => bytes)), ends };
  }

  /** Just these rows, in this order. */
  async fetchRows(parked: Shelved, rows: Uint32Array): Promise<Mutations> {
    const segmentOf = (row: number): number => Math.floor(row / SEGMENT_ROWS);
    const wanted = [...new Set(rows.map(segmentOf))];
    const names = segmentsOf(parked);
    const found = (await this.get(...wanted.map((at) => names[at]!))) as Mutations[];
    const segments = new Map(wanted.map((at, place) => [at, found[place]!]));
    return packMutations(Array.from(rows, (row) => mutationAt(segments.get(segmentOf(row))!, row % SEGMENT_ROWS)));
  }

  discard(parked: Shelved): Promise<void> {
    return this.remove(...segmentsOf(parked));
  }

  async reply(reply: Reply): Promise<void> {
    await this.#client.eval(REPLY, 2, this.#key, this.#replies, pack(reply));
  }

  /** Waits for some, and so needs a client of its own. */
  async takeReplies(): Promise<Reply[]> {
    const [first, more] = await Promise.all([
      this.#client.blpopBuffer(this.#replies, 0),
      this.#client.lpopBuffer(this.#replies, REPLIES_AT_ONCE),
    ]);
    return [first![1], ...(more ?? [])].map((packed) => unpack(packed) as Reply);
  }
}
