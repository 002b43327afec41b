import { z } from 'zod';
import type { ShownEntity } from './shown.ts';

/** A search as the user typed it: for words, around a place, or both. */
export const searchSchema = z.object({
  words: z.string().optional(),
  near: z.string().optional(),
  within: z.string().optional(),
  /** The property to search, where a kind has several indexes. */
  index: z.string().optional(),
  limit: z.int().min(1).optional(),
});

export type Search = z.infer<typeof searchSchema>;

/** Text in pieces, of which those at odd places are the words that were sought. */
export type Passage = readonly string[];

/** Metres from the centre, and degrees clockwise from north. */
export interface Course {
  readonly metres: number;
  readonly bearing: number;
}

export interface ShownHit {
  readonly entity: ShownEntity;
  readonly summary: string;
  readonly passage: Passage | undefined;
  readonly course: Course | undefined;
}

export interface SearchResults {
  readonly hits: readonly ShownHit[];
  /** In metres, for a search around a place. */
  readonly radius: number | undefined;
}

/** What a kind is ready for: its indexes by name, and whether it is a counter. */
export interface Readiness {
  readonly words: readonly string[];
  readonly cells: readonly string[];
  readonly isCounter: boolean;
}

/** Totals are decimal digits, since they can be more exact than a double. The largest comes first. */
export interface CounterTotals {
  readonly total: string;
  readonly groups: readonly { readonly group: string; readonly total: string }[];
}

/** The names that the window gives to new indexes, and that a search falls back on. */
export const USUAL_NAMES = { words: 'words', geohash: 'cell' } as const;
