// What a mapping works out from an entity's own values: search indexes and counters.
import { z } from 'zod';

export const DEFAULT_SHARDS = 20;
export const MAX_SHARDS = 1000;

const name = z.string().min(1);

export const wordsRuleSchema = z.strictObject({
  type: z.literal('words').describe('An index for search --words'),
  from: z.union([name, z.array(name).min(1)]).describe('The columns whose words are indexed'),
});

export const geohashRuleSchema = z.strictObject({
  type: z.literal('geohash').describe('An index for search --near'),
  of: name.describe('The geo property that is indexed'),
});

export const indexRuleSchema = z.discriminatedUnion('type', [
  wordsRuleSchema.extend({ name: z.string() }),
  geohashRuleSchema.extend({ name: z.string() }),
]);

export const counterRuleSchema = z.strictObject({
  kind: name.describe('The kind that holds the shards'),
  by: name.optional().describe('The column to group by; one total if left out'),
  sum: name.optional().describe('The column to add up; rows are counted if left out'),
  shards: z.int().min(1).max(MAX_SHARDS).optional().describe(`Shards for each group: ${DEFAULT_SHARDS} unless set`),
});

export type IndexRule = z.infer<typeof indexRuleSchema>;
export type CounterRule = z.infer<typeof counterRuleSchema>;

export const isIndexRule = (rule: { type: string }): rule is IndexRule =>
  rule.type === 'words' || rule.type === 'geohash';
