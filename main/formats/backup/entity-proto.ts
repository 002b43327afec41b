// App Engine's EntityProto, which backups hold, as the values that Datastore's v1 API gives for it.
import { isUtf8 } from 'node:buffer';
import type { Int64 } from '../../../common/int64.ts';
import { LIMITS } from '../../datastore/limits.ts';
import { type Entity, type Key, makeValue, type Timestamp, type Value } from '../../datastore/values.ts';
import { Message } from './message.ts';

const ENTITY = { key: 13, indexed: 14, unindexed: 15 } as const;
const PROPERTY = { meaning: 1, meaningUri: 2, name: 3, multiple: 4, value: 5 } as const;
const VALUE = {
  integer: 1,
  boolean: 2,
  bytes: 3,
  double: 4,
  point: 5,
  latitude: 6,
  longitude: 7,
  user: 8,
  key: 12,
} as const;
const KEY = { app: 13, path: 14, namespace: 20, database: 23 } as const;
/** An entity's own key, and a key that is a value, number their paths' fields differently. */
const OWN_PATH = { element: 1, kind: 2, id: 3, name: 4 } as const;
const VALUE_PATH = { element: 14, kind: 15, id: 16, name: 17 } as const;
const USER_TEXTS = { email: 9, auth_domain: 10, user_id: 19, federated_identity: 21, federated_provider: 22 } as const;
const USER_NUMBER = 18;
const MEANING = {
  time: 7,
  point: 9,
  blob: 14,
  byteString: 16,
  entity: 19,
  user: 20,
  zlib: 22,
  untaggedPoint: 23,
  emptyList: 24,
} as const;

const FIRST_MICROSECOND = -62_135_596_800_000_000n;
const LAST_MICROSECOND = 253_402_300_799_999_999n;

function required<Content>(content: Content | undefined): Content {
  if (content === undefined) throw new RangeError('A required field is missing');
  return content;
}

function keyOf(reference: Message, path: Message, fields: typeof OWN_PATH | typeof VALUE_PATH): Key {
  return {
    partition: {
      // Without the mark of its region, as in s~project.
      project: required(reference.text(KEY.app)).replace(/^\w+~/, ''),
      database: reference.text(KEY.database) ?? '',
      namespace: reference.text(KEY.namespace) ?? '',
    },
    path: path.groups(fields.element).map((element) => ({
      kind: required(element.text(fields.kind)),
      id: element.text(fields.name) || element.integer(fields.id) || undefined,
    })),
  };
}

function timestampOf(microseconds: Int64): Timestamp | undefined {
  const exact = BigInt(microseconds);
  if (exact < FIRST_MICROSECOND || exact > LAST_MICROSECOND) return undefined;
  const fraction = (exact - FIRST_MICROSECOND) % 1_000_000n;
  return { seconds: Number((exact - fraction) / 1_000_000n), nanos: Number(fraction) * 1000 };
}

function userOf(user: Message): Entity {
  const properties = new Map<string, Value>();
  for (const [name, field] of Object.entries(USER_TEXTS)) {
    const text = user.text(field);
    if (text !== undefined) properties.set(name, makeValue('string', text, false));
  }
  const number = user.integer(USER_NUMBER);
  if (number) properties.set('internal_id', makeValue('integer', number, false));
  return { key: undefined, properties };
}

function valueOfBytes(bytes: Buffer, property: Message, meaning: number, indexed: boolean, depth: number): Value {
  if (meaning === MEANING.entity) return makeValue('entity', entityOf(Message.of(bytes), depth + 1), indexed);
  if (property.text(PROPERTY.meaningUri) === 'ZLIB') return makeValue('blob', bytes, indexed, MEANING.zlib);
  if (meaning === MEANING.byteString && !indexed) return makeValue('blob', bytes, indexed, meaning);
  const isText = meaning !== MEANING.blob && meaning !== MEANING.byteString && isUtf8(bytes);
  return isText ? makeValue('string', bytes.toString(), indexed, meaning) : makeValue('blob', bytes, indexed);
}

function valueOf(property: Message, indexed: boolean, depth: number): Value {
  const meaning = Number(property.integer(PROPERTY.meaning) ?? 0);
  const value = required(property.message(PROPERTY.value));
  if (value.isEmpty) return meaning === MEANING.emptyList ? makeValue('array', []) : makeValue('null', null, indexed);

  const bytes = value.bytes(VALUE.bytes);
  if (bytes) return valueOfBytes(bytes, property, meaning, indexed, depth);
  const integer = value.integer(VALUE.integer);
  if (integer !== undefined) {
    const time = meaning === MEANING.time && timestampOf(integer);
    return time ? makeValue('timestamp', time, indexed) : makeValue('integer', integer, indexed, meaning);
  }
  const double = value.double(VALUE.double);
  if (double !== undefined) return makeValue('double', double, indexed, meaning);
  const boolean = value.integer(VALUE.boolean);
  if (boolean !== undefined) return makeValue('boolean', boolean !== 0, indexed, meaning);
  const [key] = value.groups(VALUE.key);
  if (key) return makeValue('key', keyOf(key, key, VALUE_PATH), indexed, meaning);
  const [user] = value.groups(VALUE.user);
  if (user) return makeValue('entity', userOf(user), indexed, MEANING.user);
  const point = required(value.groups(VALUE.point)[0]);
  const [latitude, longitude] = [required(point.double(VALUE.latitude)), required(point.double(VALUE.longitude))];
  return makeValue('geo', { latitude, longitude }, indexed, meaning === MEANING.point ? 0 : MEANING.untaggedPoint);
}

function ownKeyOf(entity: Message): Key | undefined {
  const reference = entity.message(ENTITY.key);
  const path = reference?.message(KEY.path);
  return path && !path.isEmpty ? keyOf(reference!, path, OWN_PATH) : undefined;
}

function propertiesOf(entity: Message, depth: number): Map<string, Value> {
  // One that is only somewhat too deep is left to be rejected alone, with the reason.
  if (depth > 5 * LIMITS.depth) throw new RangeError('Entities are nested too deeply');
  const properties = new Map<string, Value>();
  for (const field of [ENTITY.indexed, ENTITY.unindexed]) {
    for (const property of entity.messages(field)) {
      const name = required(property.text(PROPERTY.name));
      const value = valueOf(property, field === ENTITY.indexed, depth);
      const earlier = properties.get(name);
      if (earlier?.type === 'array') (earlier.value as Value[]).push(value);
      else if (earlier) properties.set(name, makeValue('array', [earlier, value]));
      else
        properties.set(
          name,
          property.integer(PROPERTY.multiple) && value.type !== 'array' ? makeValue('array', [value]) : value,
        );
    }
  }
  return properties;
}

const entityOf = (entity: Message, depth: number): Entity => ({
  key: ownKeyOf(entity),
  properties: propertiesOf(entity, depth),
});

/** Undefined if `isWanted` says no to its key. Throws a `RangeError` if the bytes are no entity. */
export function decodeEntityProto(
  bytes: Uint8Array,
  isWanted: (key: Key) => boolean,
): (Entity & { key: Key }) | undefined {
  const entity = Message.of(bytes);
  const key = required(ownKeyOf(entity));
  if (key.path.length === 0) throw new RangeError('The key has no path');
  return isWanted(key) ? { key, properties: propertiesOf(entity, 0) } : undefined;
}
