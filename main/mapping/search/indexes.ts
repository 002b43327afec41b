import { type Field, fieldOf, sourcesOf } from '../../../common/derived.ts';
import { isList, type Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import { checkName } from '../../datastore/limits.ts';
import type { Entity } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { mutationAt, type Mutations, rowsOf, upsertOf, writeMutation } from '../../datastore/wire/mutations.ts';
import { WireWriter } from '../../datastore/wire/writer.ts';
import { cellOf } from './cell-index.ts';
import { valuesAt } from './fields.ts';
import {
  fitsLabel,
  mayHaveParts,
  mayHaveWords,
  partsOf,
  type WordIndex,
  wordIndexesOf,
  withWords,
} from './word-index.ts';

/** A copy keeps the properties that its mapping does not name, so there any name is a field. */
export const fieldNamed = (mapping: Mapping, name: string): Field => fieldOf(mapping, name) ?? name;

const wordIndexesFor = (mapping: Mapping): WordIndex[] =>
  (mapping.indexes ?? [])
    .filter((rule) => rule.type === 'words')
    .map(({ name, from }) => ({ name, from: [from].flat().map((source) => fieldNamed(mapping, source)) }));

export function checkDerived(mapping: Mapping): void {
  const { properties, indexes = [], counters = [], skip = [], others } = mapping;
  for (const name of [...indexes.map((rule) => rule.name), ...counters.map(({ kind }) => kind)]) {
    const problem = checkName(name);
    if (problem) throw new Failure(problem);
  }
  const names = new Set([
    ...properties.map(({ name }) => name),
    ...sourcesOf(mapping).map(({ name }) => fieldNamed(mapping, name)),
  ]);
  for (const { name } of indexes)
    if (names.size === names.add(name).size) throw new Failure({ code: 'repeatedProperty', name });
  const crowded = wordIndexesFor(mapping).find(({ from }) => !fitsLabel(from));
  if (crowded) throw new Failure({ code: 'tooManySources', name: crowded.name });
  const kinds = new Set([mapping.kind]);
  for (const { kind } of counters)
    if (kinds.size === kinds.add(kind).size) throw new Failure({ code: 'counterKindTaken', kind });

  for (const { name, type } of sourcesOf(mapping)) {
    const field = fieldOf(mapping, name);
    if (field === undefined && (others === 'skip' || skip.some((each) => each.toLowerCase() === name.toLowerCase())))
      throw new Failure({ code: 'sourceSkipped', name });
    if (field === undefined) continue;
    const rule = properties.find((each) => each.name === field);
    if (type === 'geo' && (rule?.type !== 'geo' || isList(rule) || rule.embed))
      throw new Failure({ code: 'geohashNeedsPoint', name });
    if (type === 'double' && !['integer', 'double', 'json'].includes(rule?.type ?? ''))
      throw new Failure({ code: 'sumNeedsNumbers', name });
  }
}

/**
 * Gives an entity the mapping's indexes. A word index that it has already is made again too, following its sources
 * to their new names, since the text may have changed.
 */
export function compileIndexes(mapping: Mapping): (entity: Entity) => Entity {
  const { indexes = [] } = mapping;
  const words = wordIndexesFor(mapping);
  const cells = indexes
    .filter((rule) => rule.type === 'geohash')
    .map(({ name, of }) => ({ name, of: fieldNamed(mapping, of) as string }));

  return (entity) => {
    if (entity.key!.path.at(-1)!.kind !== mapping.kind) return withWords(entity);
    const properties = new Map(entity.properties);
    for (const { name, of } of cells) properties.set(name, cellOf(properties.get(of)));
    const follow = (field: Field): Field =>
      typeof field === 'string' && valuesAt(entity, field).length === 0 ? fieldNamed(mapping, field) : field;
    const carried = wordIndexesOf(entity)
      .filter(({ name }) => !indexes.some((rule) => rule.name === name))
      .map(({ name, from }) => ({ name, from: from.map(follow) }));
    return withWords({ key: entity.key, properties }, [...words, ...carried]);
  };
}

/** A downloaded file brings its word indexes as data, and its text may have been edited since. */
export function withFreshWords(mutations: Mutations): Mutations {
  if (!mayHaveWords(mutations.bytes)) return mutations;
  const writer = new WireWriter(mutations.bytes.length + Buffer.poolSize);
  const ends = mutations.ends.map((_, row) => {
    const entity = mutationAt(mutations, row)?.entity;
    if (entity) writeMutation(writer, upsertOf(encode(writeEntity, withWords(decodeEntity(entity)))));
    return writer.length;
  });
  return { bytes: writer.finish(), ends };
}

export function countParts(mutations: Mutations): number {
  if (!mayHaveParts(mutations.bytes)) return 0;
  return rowsOf(mutations).reduce((total, row) => total + partsOf(mutationAt(mutations, row)!.entity).length, 0);
}
