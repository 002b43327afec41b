import type { KeyPath } from '../../common/key-path.ts';
import { MAX_INDEXED_BYTES } from '../../common/mapping.ts';
import type { Problem } from '../../common/problems.ts';
import type { Entity, Value } from './values.ts';

/** From https://cloud.google.com/datastore/docs/concepts/limits. Sizes are in bytes. */
export const LIMITS = {
  request: 10 * 1024 * 1024,
  entity: 1_048_572,
  unindexedValue: 1_048_487,
  indexedValue: MAX_INDEXED_BYTES,
  name: 1500,
  key: 6 * 1024,
  pathElements: 100,
  depth: 20,
  indexedValues: 20_000,
  keysPerLookup: 1000,
  /** No longer listed, but it was once the limit for commits and for allocating IDs. */
  keysPerCall: 500,
} as const;

const LAST_AUTOMATIC_ID = 2 ** 52 + 2 ** 51 - 1;

/** Only an ID that Datastore could hand out needs reserving. The Firestore emulator fails on a path with any other. */
export function needsReserving(path: KeyPath): boolean {
  return (
    typeof path.at(-1)!.id === 'number' &&
    path.every(({ id }) => typeof id === 'string' || (id! > 0 && id! <= LAST_AUTOMATIC_ID))
  );
}

export function exceedsBytes(text: string, limit: number): boolean {
  return text.length * 3 > limit && Buffer.byteLength(text) > limit;
}

export function isReservedName(name: string): boolean {
  return name.length >= 4 && name.startsWith('__') && name.endsWith('__');
}

/** Checks a kind, a key name or a property name. */
export function checkName(name: string): Problem | undefined {
  if (name === '') return { code: 'emptyName' };
  if (exceedsBytes(name, LIMITS.name)) return { code: 'nameTooLong', limit: LIMITS.name };
  if (isReservedName(name)) return { code: 'reservedName', name };
  return name.isWellFormed() ? undefined : { code: 'brokenCharacter' };
}

export function checkKeyPath(path: KeyPath): Problem | undefined {
  if (path.length > LIMITS.pathElements) return { code: 'keyTooDeep', limit: LIMITS.pathElements };
  for (const { kind, id } of path) {
    const problem = checkName(kind) ?? (typeof id === 'string' ? checkName(id) : undefined);
    if (problem) return problem;
    if (id === 0) return { code: 'notAnId', value: '0' };
  }
  // One element cannot reach the limit.
  return path.length > 1 && keySize(path) > LIMITS.key ? { code: 'keyTooLong', limit: LIMITS.key } : undefined;
}

export function checkValue(value: Value, depth = 0): Problem | undefined {
  switch (value.type) {
    case 'string':
    case 'blob': {
      const limit = value.indexed ? LIMITS.indexedValue : LIMITS.unindexedValue;
      const tooLong = value.type === 'string' ? exceedsBytes(value.value, limit) : value.value.length > limit;
      return tooLong ? { code: value.indexed ? 'tooLongToIndex' : 'valueTooLong', limit } : undefined;
    }
    case 'geo': {
      const { latitude, longitude } = value.value;
      if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return undefined;
      return { code: 'geoOutOfRange', latitude, longitude };
    }
    case 'key':
      return checkKeyPath(value.value.path);
    case 'array':
      for (const element of value.value) {
        const problem: Problem | undefined =
          element.type === 'array' ? { code: 'arrayInArray' } : checkValue(element, depth);
        if (problem) return problem;
      }
      return undefined;
    case 'entity':
      if (depth >= LIMITS.depth) return { code: 'nestedTooDeep', limit: LIMITS.depth };
      return checkProperties(value.value.properties, depth + 1);
    default:
      return undefined;
  }
}

function checkProperties(properties: Entity['properties'], depth: number): Problem | undefined {
  for (const [name, value] of properties) {
    const problem = checkName(name) ?? checkValue(value, depth);
    if (problem) return problem;
  }
  return undefined;
}

/** An entity whose encoding is shorter than this cannot break a limit of `checkTotals`. */
export const SURELY_SMALL_ENTITY = 20_000;

/** The limits on an entity as a whole. */
export function checkTotals(entity: Entity): Problem | undefined {
  const bytes = entitySize(entity);
  if (bytes > LIMITS.entity) return { code: 'entityTooLarge', bytes, limit: LIMITS.entity };
  const indexed = sum(entity.properties.values(), indexedCount);
  return indexed > LIMITS.indexedValues ? { code: 'tooManyIndexed', limit: LIMITS.indexedValues } : undefined;
}

export function checkEntity(entity: Entity): Problem | undefined {
  return checkKeyPath(entity.key?.path ?? []) ?? checkProperties(entity.properties, 0) ?? checkTotals(entity);
}

function sum<Item>(items: Iterable<Item>, measure: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += measure(item);
  return total;
}

export function indexedCount(value: Value): number {
  if (value.type === 'array') return sum(value.value, indexedCount);
  if (!value.indexed) return 0;
  return value.type === 'entity' ? sum(value.value.properties.values(), indexedCount) : 1;
}

// Sizes follow https://cloud.google.com/datastore/docs/concepts/storage-size.

const textSize = (text: string): number => Buffer.byteLength(text) + 1;

function keySize(path: KeyPath): number {
  return 16 + sum(path, ({ kind, id }) => textSize(kind) + (typeof id === 'string' ? textSize(id) : 8));
}

export function entitySize({ key, properties }: Entity): number {
  return 32 + (key ? keySize(key.path) : 0) + sum(properties, ([name, value]) => textSize(name) + valueSize(value));
}

function valueSize(value: Value): number {
  switch (value.type) {
    case 'null':
    case 'boolean':
      return 1;
    case 'integer':
    case 'double':
    case 'timestamp':
      return 8;
    case 'geo':
      return 16;
    case 'string':
      return textSize(value.value);
    case 'blob':
      return value.value.length;
    case 'key':
      return keySize(value.value.path);
    case 'array':
      return sum(value.value, valueSize);
    case 'entity':
      return entitySize(value.value);
  }
}
