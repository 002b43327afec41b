// A word index says in its first element what it was made from. So any job can make it, and its parts, again from
// the entity alone, and a search needs no mapping.
import { z } from 'zod';
import type { Field } from '../../../common/derived.ts';
import { checkTotals, exceedsBytes, indexedCount, LIMITS } from '../../datastore/limits.ts';
import { type Entity, type Key, makeValue, type Value } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { asBuffer } from '../../datastore/wire/reader.ts';
import { textAt } from './fields.ts';
import { termsOf } from './words.ts';

/** The service allows 20,000 indexed values, but the Firestore emulator refuses an entity with 6,000. */
const TERMS_PER_ENTITY = 4000;
/** More than the text of the largest entity can need. */
const MAX_PARTS = 1000;

/** No term has a "#". */
export const LABEL_START = '#words';
const ANY_LABEL = Buffer.from(`${LABEL_START}{"`);
const SPILLED_LABEL = Buffer.from(`${LABEL_START}{"parts"`);

const labelSchema = z.object({
  parts: z.int().min(1).max(MAX_PARTS).optional(),
  from: z.array(z.union([z.string(), z.int()])),
});

export interface WordIndex {
  readonly name: string;
  readonly from: readonly Field[];
  /** How many child entities hold the terms, where the entity has no room for them. */
  readonly parts?: number | undefined;
}

/** Quick looks at wire bytes, which spare decoding nearly every entity. */
export const mayHaveWords = (bytes: Uint8Array): boolean => asBuffer(bytes).includes(ANY_LABEL);
export const mayHaveParts = (bytes: Uint8Array): boolean => asBuffer(bytes).includes(SPILLED_LABEL);

export const partsKind = (kind: string): string => `${kind}_words`;

const labelText = ({ parts, from }: Omit<WordIndex, 'name'>): string => LABEL_START + JSON.stringify({ parts, from });

/** The label is an indexed value like any other. */
export const fitsLabel = (from: readonly Field[]): boolean =>
  !exceedsBytes(labelText({ parts: MAX_PARTS, from }), LIMITS.indexedValue);

function labelOf(value: Value): Omit<WordIndex, 'name'> | undefined {
  const first = value.type === 'array' ? value.value[0] : undefined;
  if (first?.type !== 'string' || !first.value.startsWith(LABEL_START)) return undefined;
  try {
    return labelSchema.parse(JSON.parse(first.value.slice(LABEL_START.length)));
  } catch {
    // Some other list, which happens to start the same way.
    return undefined;
  }
}

export function wordIndexesOf({ properties }: Entity): WordIndex[] {
  const indexes: WordIndex[] = [];
  properties.forEach((value, name) => {
    const label = labelOf(value);
    if (label) indexes.push({ name, ...label });
  });
  return indexes;
}

export const indexedText = (entity: Entity, { from }: WordIndex): string =>
  from.map((field) => textAt(entity, field)).join('\n');

const listOf = (texts: readonly string[]): Value =>
  makeValue(
    'array',
    texts.map((text) => makeValue('string', text)),
  );

/** Makes each index from the entity's text. One that does not fit keeps only its label, and goes into parts. */
export function withWords(entity: Entity, indexes: readonly WordIndex[] = wordIndexesOf(entity)): Entity {
  if (indexes.length === 0) return entity;
  const properties = new Map(entity.properties);
  const result = { key: entity.key, properties };
  for (const { name } of indexes) properties.delete(name);
  for (const index of indexes.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const { name, from } = index;
    const terms = termsOf(indexedText(entity, index));
    const taken = properties.values().reduce((total, value) => total + indexedCount(value), 0);
    const hasRoom = taken + terms.length <= TERMS_PER_ENTITY;
    if (hasRoom) properties.set(name, listOf([labelText({ from }), ...terms]));
    if (hasRoom && !checkTotals(result)) continue;
    const parts = Math.max(1, Math.ceil(terms.length / TERMS_PER_ENTITY));
    properties.set(name, listOf([labelText({ parts, from })]));
  }
  return result;
}

/** A child entity that holds some of its parent's terms. They are worked out only if `entity` is called. */
export interface Part {
  readonly key: Key;
  readonly entity: () => Entity;
}

export function partsOf(encoded: Uint8Array | undefined): Part[] {
  if (!encoded || !mayHaveParts(encoded)) return [];
  const parent = decodeEntity(encoded);
  const { partition, path } = parent.key!;
  return wordIndexesOf(parent).flatMap((index) => {
    const { name, parts = 0 } = index;
    let terms: string[] | undefined;
    return Array.from({ length: parts }, (_, part) => {
      const key = { partition, path: [...path, { kind: partsKind(path.at(-1)!.kind), id: `${name}/${part + 1}` }] };
      const entity = (): Entity => {
        terms ??= termsOf(indexedText(parent, index));
        const size = Math.ceil(terms.length / parts);
        return { key, properties: new Map([[name, listOf(terms.slice(part * size, (part + 1) * size))]]) };
      };
      return { key, entity };
    });
  });
}

/** For a table or a screen, which the terms would swamp. An upload makes them again from the label. */
export function withoutTerms(entity: Entity): Entity {
  const properties = new Map(entity.properties);
  for (const index of wordIndexesOf(entity)) properties.set(index.name, listOf([labelText(index)]));
  return { key: entity.key, properties };
}

export const withoutTermsEncoded = (entity: Uint8Array): Uint8Array =>
  mayHaveWords(entity) ? encode(writeEntity, withoutTerms(decodeEntity(entity))) : entity;
