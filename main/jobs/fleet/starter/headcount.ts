import type { WorkerFigures } from '../../../../common/fleet.ts';
import type { Hold } from '../../../../common/job.ts';
import { type Fit, refusalOf, type WorkerCard } from '../protocol.ts';

const RATE_WINDOW_MS = 3000;

/** The workers as a job sees them: how much they can take, and how fast each is going. */
export class Headcount {
  cards: ReadonlyMap<string, WorkerCard> = new Map();
  readonly #fit: Fit;
  readonly #done: { worker: string; entities: number; at: number }[] = [];

  constructor(fit: Fit) {
    this.#fit = fit;
  }

  get hold(): Hold | undefined {
    if (this.#willing().length > 0) return undefined;
    return { by: 'workers', refusals: this.figures().map(({ refusal }) => refusal!) };
  }

  total(of: 'calls' | 'threads'): number {
    return this.#willing().reduce((sum, card) => sum + card[of], 0);
  }

  credit(worker: string, entities: number): void {
    this.#done.push({ worker, entities, at: performance.now() });
  }

  /** Workers for other targets are no concern of the job's, unless it has none of its own. */
  figures(): WorkerFigures[] {
    while (this.#done[0] && this.#done[0].at < performance.now() - RATE_WINDOW_MS) this.#done.shift();
    const done = Map.groupBy(this.#done, ({ worker }) => worker);
    const hasOwn = this.#willing().length > 0;
    return Array.from(this.cards, ([id, card]) => ({
      id,
      name: card.name,
      rate: ((done.get(id) ?? []).reduce((sum, { entities }) => sum + entities, 0) * 1000) / RATE_WINDOW_MS,
      refusal: refusalOf(card, this.#fit),
    }))
      .filter(({ refusal }) => !hasOwn || refusal?.over !== 'target')
      .toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  }

  #willing(): WorkerCard[] {
    return [...this.cards.values()].filter((card) => !refusalOf(card, this.#fit));
  }
}
