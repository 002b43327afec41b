import type { Redis } from 'ioredis';
import { type JobCard, PREFIX, type WorkerCard } from './protocol.ts';

export const BEAT_MS = 500;
/** Whoever has not signed for this long is gone. */
const ABSENT_MS = 5000;

interface Cards {
  workers: WorkerCard;
  jobs: JobCard;
}

/** Who is there. BullMQ's own list needs `CLIENT LIST`, which hosted services may turn off, and says too little. */
export class Roster<Name extends keyof Cards> {
  readonly #client: Redis;
  readonly #key: string;

  constructor(client: Redis, name: Name) {
    this.#client = client;
    this.#key = `${PREFIX}:${name}`;
  }

  /** `now` is by Redis's clock. */
  async sign(id: string, card: Cards[Name], now: number): Promise<void> {
    await Promise.all([
      this.#client.hset(this.#key, id, JSON.stringify({ ...card, at: now })),
      this.#client.pexpire(this.#key, 2 * ABSENT_MS),
    ]);
  }

  async leave(...ids: string[]): Promise<void> {
    if (ids.length > 0) await this.#client.hdel(this.#key, ...ids);
  }

  async present(now: number): Promise<Map<string, Cards[Name]>> {
    const cards = Object.entries(await this.#client.hgetall(this.#key)).map(
      ([id, card]) => [id, JSON.parse(card) as Cards[Name] & { at: number }] as const,
    );
    const present = new Map(cards.filter(([, { at }]) => now - at < ABSENT_MS));
    await this.leave(...cards.map(([id]) => id).filter((id) => !present.has(id)));
    return present;
  }
}
