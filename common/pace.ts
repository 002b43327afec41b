import { z } from 'zod';
import type { Target } from './target.ts';

export const paceSchema = z.object({
  mode: z.enum(['safe', 'fast']),
  /** Entities a second. */
  rate: z.int().positive().optional(),
  /** Bytes a second, as sent. */
  bandwidth: z.int().min(1000).optional(),
  dailyWrites: z.int().positive().optional(),
});

export type Pace = z.infer<typeof paceSchema>;

export function defaultPace(target: Target): Pace {
  return { mode: target.type === 'cloud' ? 'safe' : 'fast' };
}

/** US dollars for 100,000 operations. */
export const pricesSchema = z.object({
  read: z.number().nonnegative(),
  write: z.number().nonnegative(),
  delete: z.number().nonnegative(),
});

export type Prices = z.infer<typeof pricesSchema>;

/** The commonly quoted prices of a single region such as us-central1. Multi-region databases cost twice this. */
export const DEFAULT_PRICES: Prices = { read: 0.03, write: 0.09, delete: 0.01 };

export const FREE_EACH_DAY = { read: 50_000, write: 20_000, delete: 20_000 } as const;

/** What a probe found of the way to the store. */
export const lineSchema = z.object({
  roundTripMs: z.number().nonnegative(),
  /** Towards the store. Absent where the line was not measured, or was too fast to measure. */
  bytesPerSecond: z.number().positive().optional(),
});

export type Line = z.infer<typeof lineSchema>;

export type LimitingFactor = 'ramp' | 'rate' | 'daily' | 'bandwidth' | 'line' | 'latency' | 'server' | 'computer';

export interface Estimate {
  readonly seconds: { readonly low: number; readonly high: number };
  readonly limitedBy: LimitingFactor;
  readonly entities: number;
  readonly bytes: number;
  /** Less than `bytes` where the wire is compressed. */
  readonly sentBytes: number;
  readonly operations: { readonly read: number; readonly write: number; readonly delete: number };
  /** What Google Cloud would charge for these operations, approximately, after one day's free quota. */
  readonly dollars: number;
  /** Whether the target charges at all. */
  readonly billed: boolean;
  /** The expected rate from each moment on. */
  readonly steps: readonly { readonly second: number; readonly rate: number }[];
}
