// Between Datastore's values and the plain JavaScript ones that hooks see.
import { inspect, isDeepStrictEqual } from 'node:util';
import { int64FromDigits } from '../../../common/int64.ts';
import type { PathElement } from '../../../common/key-path.ts';
import { excerpt, Failure } from '../../../common/problems.ts';
import type * as Hook from '../../../hooks.d.ts';
import { valueFromJson, valueToJson } from '../../datastore/json.ts';
import { LIMITS } from '../../datastore/limits.ts';
import { timestampFromText } from '../../datastore/value-text.ts';
import { type Entity, makeValue, type Partition, type Value } from '../../datastore/values.ts';
import { isIndexed } from '../cells/plain.ts';

const TYPED_FIELD = /^(?:null|boolean|integer|double|timestamp|key|string|blob|geoPoint|entity|array)Value$/;

/** A Date has no microseconds, so each remembers the value that it was made from, wherever a hook moves it. */
const timeBehind = new WeakMap<Date, Value & { type: 'timestamp' }>();

const millisecondsOf = ({ value }: Value & { type: 'timestamp' }): number =>
  value.seconds * 1000 + Math.floor(value.nanos / 1e6);
const unstorable = (given: unknown): Failure =>
  new Failure({ code: 'hookValue', value: excerpt(inspect(given, { breakLength: Infinity })) });
const isRecord = (given: unknown): given is Record<string, unknown> =>
  typeof given === 'object' &&
  given !== null &&
  [Object.prototype, null].includes(Object.getPrototypeOf(given) as object | null);

const membersToHook = ({ properties }: Entity, home: Partition): Record<string, Hook.Value> =>
  Object.fromEntries([...properties].map(([name, value]) => [name, valueToHook(value, home)]));

export function valueToHook(value: Value, home: Partition): Hook.Value {
  switch (value.type) {
    case 'timestamp': {
      const date = new Date(millisecondsOf(value));
      timeBehind.set(date, value);
      return date;
    }
    case 'key':
    case 'geo':
      return valueToJson(makeValue(value.type, value.value), home) as Hook.TypedValue;
    case 'blob':
      return Buffer.from(value.value);
    case 'array':
      return value.value.map((element) => valueToHook(element, home));
    case 'entity':
      return membersToHook(value.value, home);
    default:
      return value.value;
  }
}

export const entityToHook = (entity: Entity, home: Partition): Hook.Entity => ({
  key: entity.key!.path.map(({ kind, id }) => ({ kind, id })),
  properties: membersToHook(entity, home),
  excludeFromIndexes: [...entity.properties].filter(([, value]) => !isIndexed(value)).map(([name]) => name),
});

/** Where a value goes. */
export interface Slot {
  readonly home: Partition;
  readonly indexed: boolean;
  /** What was there, which says whether a whole number is a double. */
  readonly was?: Value | undefined;
}

function numberFrom(given: number | bigint, { indexed, was }: Slot): Value {
  if (typeof given === 'number' && (was?.type === 'double' || !Number.isSafeInteger(given)))
    return makeValue('double', given, indexed);
  const integer = int64FromDigits(String(given));
  if (integer === undefined) throw unstorable(given);
  return makeValue('integer', integer, indexed);
}

function timeFrom(given: Date, { indexed }: Slot): Value {
  const known = timeBehind.get(given);
  const time =
    known && millisecondsOf(known) === given.getTime() ? known.value : timestampFromText(given.toJSON() ?? '');
  if (!time) throw unstorable(given);
  return makeValue('timestamp', time, indexed);
}

function membersFrom(
  given: Record<string, unknown>,
  slotOf: (name: string) => Slot,
  depth: number,
): Map<string, Value> {
  const present = Object.entries(given).filter(([, member]) => member !== undefined);
  return new Map(present.map(([name, member]) => [name, valueFromHook(member, slotOf(name), depth)]));
}

function objectFrom(given: Record<string, unknown>, slot: Slot, depth: number): Value {
  const { home, indexed } = slot;
  const was = slot.was?.type === 'entity' ? slot.was.value : undefined;
  const fields = Object.keys(given).filter((name) => name !== 'meaning' && name !== 'excludeFromIndexes');
  if (fields.length === 1 && TYPED_FIELD.test(fields[0]!))
    return valueFromJson(
      { ...(!indexed && fields[0] !== 'arrayValue' && { excludeFromIndexes: true }), ...given },
      home,
    );
  const slotOf = (name: string): Slot => {
    const member = was?.properties.get(name);
    return { home, was: member, indexed: member && indexed === slot.was!.indexed ? isIndexed(member) : indexed };
  };
  return makeValue('entity', { key: was?.key, properties: membersFrom(given, slotOf, depth + 1) }, indexed);
}

/** Throws a `Failure` for what Datastore cannot hold. */
export function valueFromHook(given: unknown, slot: Slot, depth = 0): Value {
  const { home, indexed, was } = slot;
  if (depth > 2 * LIMITS.depth) throw new Failure({ code: 'nestedTooDeep', limit: LIMITS.depth });
  if (given instanceof Date) return { ...timeFrom(given, slot), meaning: was?.type === 'timestamp' ? was.meaning : 0 };
  if (Array.isArray(given)) {
    const before = was?.type === 'array' ? was : undefined;
    const keepsFlags = before !== undefined && isIndexed(before) === indexed;
    const elements = Array.from(given, (element: unknown, at) => {
      const earlier = before?.value[at] ?? before?.value[0];
      return valueFromHook(
        element,
        { home, was: earlier, indexed: keepsFlags && earlier ? earlier.indexed : indexed },
        depth + 1,
      );
    });
    return makeValue('array', elements, before?.indexed, before?.meaning);
  }
  if (was && was.type !== 'array' && was.indexed === indexed && isDeepStrictEqual(given, valueToHook(was, home)))
    return was;
  if (given === null) return makeValue('null', null, indexed);
  if (typeof given === 'boolean') return makeValue('boolean', given, indexed);
  if (typeof given === 'number' || typeof given === 'bigint') return numberFrom(given, slot);
  if (typeof given === 'string' && !given.isWellFormed()) throw new Failure({ code: 'brokenCharacter' });
  if (typeof given === 'string') return makeValue('string', given, indexed);
  if (given instanceof Uint8Array) return makeValue('blob', Uint8Array.from(given), indexed);
  if (!isRecord(given)) throw unstorable(given);
  return objectFrom(given, slot, depth);
}

function elementFrom(given: unknown, isLast: boolean): PathElement | undefined {
  if (!isRecord(given) || typeof given.kind !== 'string' || 'name' in given) return undefined;
  const { kind, id } = given;
  if (typeof id === 'string' || (id === undefined && isLast)) return { kind, id };
  const isWhole = typeof id === 'bigint' || Number.isSafeInteger(id);
  const number = isWhole ? int64FromDigits(String(id as number)) : undefined;
  return number === undefined ? undefined : { kind, id: number };
}

/** `was` is the entity that the hook was given. */
export function entityFromHook(given: unknown, was: Entity, home: Partition): Entity {
  const { key, properties, excludeFromIndexes = [] } = isRecord(given) ? given : {};
  const path = Array.isArray(key) ? key.map((element: unknown, at) => elementFrom(element, at === key.length - 1)) : [];
  if (
    path.length === 0 ||
    !path.every((element) => element !== undefined) ||
    !isRecord(properties) ||
    !Array.isArray(excludeFromIndexes)
  )
    throw new Failure({ code: 'hookEntity', value: excerpt(inspect(given, { breakLength: Infinity })) });
  const unindexed = new Set(excludeFromIndexes);
  const slotOf = (name: string): Slot => ({ home, indexed: !unindexed.has(name), was: was.properties.get(name) });
  return { key: { partition: was.key!.partition, path }, properties: membersFrom(properties, slotOf, 0) };
}
