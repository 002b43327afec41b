// A download learns the rules that made a kind's indexes, so that rows edited or added in its file are indexed too.
import type { Field } from '../../../common/derived.ts';
import { columnsOfKey, type Mapping } from '../../../common/mapping.ts';
import type { Entity } from '../../datastore/values.ts';
import { decodeEntity, decodeOutline } from '../../datastore/wire/decode.ts';
import type { Census } from '../census.ts';
import { cellIndexesOf } from './cell-index.ts';
import { mayHaveWords, wordIndexesOf } from './word-index.ts';

type IndexRule = NonNullable<Mapping['indexes']>[number];
type Origin = { from: readonly Field[] } | { of: string };

/** What an index was made from, as JSON, for a census to count. */
export type OriginTag = `{${string}`;

const tagOf = (origin: Origin): OriginTag => JSON.stringify(origin) as OriginTag;

export const originsIn = (entity: Entity): [name: string, OriginTag][] => [
  ...wordIndexesOf(entity).map(({ name, from }): [string, OriginTag] => [name, tagOf({ from })]),
  ...cellIndexesOf(entity).map(({ name, of }): [string, OriginTag] => [name, tagOf({ of })]),
];

/** Decodes the entities among some bytes for a census: in outline, unless they have indexes, which only their text shows. */
export function censusDecoder(among: Uint8Array): (encoded: Uint8Array) => Entity {
  let haveIndexes: boolean | undefined = mayHaveWords(among) || undefined;
  return (encoded) => {
    if (haveIndexes) return decodeEntity(encoded);
    const outline = decodeOutline(encoded);
    if (haveIndexes === false || !outline.properties.values().some(({ type }) => type === 'geo')) return outline;
    const entity = decodeEntity(encoded);
    haveIndexes = cellIndexesOf(entity).length > 0;
    return entity;
  };
}

/** Only those that would give every entity just the index that it has, from columns that the mapping writes. */
export function indexRulesFor(mapping: Mapping, { entities, properties }: Census): IndexRule[] {
  const counts = new Map(properties);
  const columnOf = (field: Field): string | undefined =>
    field === -1 ? columnsOfKey(mapping.key)[0] : mapping.properties.find(({ name }) => name === field)?.from;
  const ruleOf = (name: string, origin: Origin, count: number): IndexRule | undefined => {
    if ('from' in origin) {
      const from = origin.from.flatMap((field) => columnOf(field) ?? []);
      return count === entities && from.length === origin.from.length ? { name, type: 'words', from } : undefined;
    }
    const point = mapping.properties.find((rule) => rule.name === origin.of && rule.type === 'geo');
    const isWhole = count === counts.get(origin.of)?.geo && count + (counts.get(name)!.null ?? 0) === entities;
    return point && isWhole ? { name, type: 'geohash', of: point.from! } : undefined;
  };
  return mapping.properties.flatMap(({ name }) =>
    Object.entries(counts.get(name) ?? {})
      .flatMap(([tag, count]) => (tag.startsWith('{') && ruleOf(name, JSON.parse(tag) as Origin, count!)) || [])
      .slice(0, 1),
  );
}
