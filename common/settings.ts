import { z } from 'zod';
import { redisSchema, withoutPassword } from './fleet.ts';
import { DEFAULT_PRICES, pricesSchema } from './pace.ts';
import { targetSchema } from './target.ts';

export const CONNECTION_COLOURS = ['blue', 'teal', 'green', 'yellow', 'orange', 'red', 'grape', 'gray'] as const;

export const connectionSchema = z.object({
  name: z.string().trim().min(1).max(60),
  colour: z.enum(CONNECTION_COLOURS),
  target: targetSchema,
});

export type Connection = z.infer<typeof connectionSchema>;

export const settingsSchema = z.object({
  prices: pricesSchema.default(DEFAULT_PRICES),
  connections: z.array(connectionSchema).default([]),
  /** The one that the window last used. */
  redis: redisSchema.transform(withoutPassword).optional(),
});

export type Settings = z.infer<typeof settingsSchema>;
