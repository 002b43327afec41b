import { z } from 'zod';
import { DEFAULT_PRICES, pricesSchema } from './pace.ts';
import { targetSchema } from './target.ts';

export const settingsSchema = z.object({
  prices: pricesSchema.default(DEFAULT_PRICES),
  /** The last one of each type, to fill in the form again. */
  recentTargets: z.array(targetSchema).default([]),
});

export type Settings = z.infer<typeof settingsSchema>;
