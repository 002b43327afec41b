import { z } from 'zod';
import { bulkloaderSchema, pythonSchema as python } from './bulkloader.ts';
import { conversionFields, mappingConversionFields, stepsSchema as steps } from './conversions.ts';
import { counterRuleSchema, indexRuleSchema } from './derived-rules.ts';
import { decimalSchema, readingSchema, zoneSchema } from './reading.ts';
import { writingSchema } from './writing.ts';

export const MAPPING_VERSION = 1;
export const KEY_COLUMN = '__key__';
/** Longer text or bytes can be stored only unindexed. */
export const MAX_INDEXED_BYTES = 1500;

export const PROPERTY_TYPES = [
  'string',
  'integer',
  'double',
  'boolean',
  'timestamp',
  'geo',
  'key',
  'blob',
  'json',
] as const;
export type PropertyType = (typeof PROPERTY_TYPES)[number];

const name = z.string().min(1);
const keyType = z.enum(['name', 'id']);
const prefix = z
  .literal('hash')
  .optional()
  .describe('Puts four hex digits of a hash before the name, to spread writes');

const fromColumn = z.strictObject({ from: name, type: keyType, prefix, steps });
const fromTemplate = z.strictObject({
  template: name.describe('Text with column names in braces, such as {a}-{b}'),
  type: keyType.optional(),
  prefix,
  steps,
});
const fromHash = z.strictObject({ hash: z.enum(['md5', 'sha1', 'sha256']), from: z.array(name).min(1), steps });
const fromPath = z.strictObject({
  from: name,
  type: z.literal('path'),
  fromKind: name.optional().describe("The kind in the file, where it is not the mapping's"),
  keepKinds: z.boolean().optional().describe('Each row keeps the kind in its key'),
});

const keySchema = z.union([z.literal('auto'), fromColumn.extend({ python }), fromTemplate, fromHash, fromPath]);
const parentSchema = z.union([
  fromColumn.extend({ kind: name }),
  fromTemplate.extend({ kind: name }),
  fromHash.extend({ kind: name }),
]);

export const propertyRuleSchema = z.strictObject({
  from: name.optional().describe("The column; the property's own name if left out"),
  type: z.enum(PROPERTY_TYPES),
  indexed: z.boolean().optional().describe('False leaves it out of the indexes'),
  meaning: z.int().positive().optional().describe("App Engine's mark of its own types, such as 15 for db.Text"),
  empty: z.enum(['null', 'omit', 'keep']).nullish().describe('What an empty cell becomes'),
  typed: z.boolean().optional().describe("A cell may hold a value in Datastore's own JSON, which is stored as it says"),
  split: name.optional().describe('Makes a list, cut at this separator'),
  list: z.boolean().optional().describe('Makes a list of a repeated element or an array, even of one value'),
  decimal: decimalSchema.optional().describe('For numbers: the decimal mark'),
  format: name.optional().describe('For timestamps: day-first, month-first, unix-seconds, unix-millis or a pattern'),
  zone: zoneSchema.optional().describe('For timestamps that name no zone'),
  order: z.enum(['latitude-first', 'longitude-first']).optional().describe('For a geo point in one column'),
  latitude: name.optional().describe('For a geo point in two columns'),
  longitude: name.optional().describe('For a geo point in two columns'),
  kind: name.optional().describe('For keys: the column holds only the ID or name of an entity of this kind'),
  by: keyType.optional().describe('For keys with a kind: name unless set'),
  parent: z.array(parentSchema).optional().describe('For keys with a kind: their ancestors'),
  encoding: z.enum(['base64', 'hex', 'text', 'file']).optional().describe('For blobs: base64 unless set'),
  ...conversionFields,
  python,
});

export const mappingFields = {
  source: readingSchema.optional().describe('How to read the file. Whatever is left out is detected'),
  kind: name.describe('The kind of the entities'),
  parent: z.array(parentSchema).optional().describe('Their ancestors, from the root down'),
  key: keySchema.default('auto').describe('An ID that Datastore allocates, unless set'),
  counters: z.array(counterRuleSchema).optional().describe('Sharded counters that the job adds to'),
  skip: z.array(name).optional().describe('Columns that are left out'),
  others: z.enum(['skip', 'infer']).optional().describe('What becomes of columns that are not named'),
  ...mappingConversionFields,
  writing: writingSchema.optional().describe('For downloads: how to write the file, unless the command says'),
  bulkloader: bulkloaderSchema,
};

/** In memory properties are a list, since an object would reorder names that are numbers. */
export const mappingSchema = z.strictObject({
  ...mappingFields,
  properties: z.array(propertyRuleSchema.extend({ name: z.string() })),
  /** In a file these are among the properties, but they read entities and not cells. */
  indexes: z.array(indexRuleSchema).optional(),
});

export type Mapping = z.infer<typeof mappingSchema>;
export type PropertyRule = Mapping['properties'][number];
export type KeyRule = Mapping['key'];
export type ParentRule = z.infer<typeof parentSchema>;
export type IdentifierRule = z.infer<typeof fromColumn | typeof fromTemplate | typeof fromHash>;

export function isWholePath(key: KeyRule): key is z.infer<typeof fromPath> {
  return key !== 'auto' && 'type' in key && key.type === 'path';
}

/** Splits a template into literal text at even places and column names at odd ones. `{{` and `}}` are braces. */
export function templateParts(template: string): string[] {
  const parts = [''];
  for (const [token, column] of template.matchAll(/\{\{|\}\}|\{([^{}]+)\}|[^]/g)) {
    if (column === undefined) parts[parts.length - 1] += token[0]!;
    else parts.push(column, '');
  }
  return parts;
}

export const namesInTemplate = (template = ''): string[] =>
  templateParts(template).filter((_, place) => place % 2 === 1);

export function columnsOfKey(rule: KeyRule | ParentRule): string[] {
  if (rule === 'auto') return [];
  if ('template' in rule) return namesInTemplate(rule.template);
  return [rule.from].flat();
}

export function columnsOfProperty(rule: PropertyRule): string[] {
  const { name: own, from = own, latitude, longitude, value, template, items, parent = [] } = rule;
  if (latitude !== undefined && longitude !== undefined) return [latitude, longitude];
  const source = items ?? (value === undefined && template === undefined ? [from] : namesInTemplate(template));
  return [...source, ...parent.flatMap(columnsOfKey)];
}

export function columnsUsed({ key, parent = [], properties, join = [], filter = [] }: Mapping): string[] {
  const tested = [...join.map(({ on }) => on), ...filter.map(({ from }) => from)];
  return [...[key, ...parent].flatMap(columnsOfKey), ...properties.flatMap(columnsOfProperty), ...tested];
}

export const CONVERSIONS = ['value', 'template', 'items', 'findAll', 'steps', 'default', 'hook', 'parent'] as const;

export const readsOneColumn = ({ latitude, value, template, items }: PropertyRule): boolean =>
  (latitude ?? value ?? template ?? items) === undefined;

/** Whether a rule does more than read its column as a type. */
export const isConverted = (rule: PropertyRule): boolean => CONVERSIONS.some((option) => rule[option] !== undefined);

export const isList = ({ split, list, items, findAll }: PropertyRule): boolean =>
  list === true || (split ?? items ?? findAll) !== undefined;

export function freeName(wanted: string, properties: readonly PropertyRule[]): string {
  let free = wanted;
  for (let repeat = 2; properties.some((rule) => rule.name === free); repeat++) free = `${wanted}_${repeat}`;
  return free;
}

/** Under `others: infer`, the columns that a mapping does not name take their rules from the proposal. */
export function withInferred(mapping: Mapping, proposed: Mapping): Mapping {
  if (mapping.others !== 'infer') return mapping;
  const stored = columnsUsed({ ...mapping, join: undefined, filter: undefined });
  const known = new Set([...stored, ...(mapping.skip ?? [])].map((column) => column.toLowerCase()));
  const added = proposed.properties.filter((rule) => !known.has(rule.from!.toLowerCase()));
  return { ...mapping, properties: [...mapping.properties, ...added] };
}
