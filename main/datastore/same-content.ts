import { sortableKey } from './key-order.ts';
import type { Encoded } from './store.ts';
import type { Entity, Key, Value } from './values.ts';
import { decodeEntity } from './wire/decode.ts';

/** Compares what is stored under one key at two times. Undefined stands for nothing. */
export function sameEntity(a: Encoded | undefined, b: Encoded | undefined): boolean {
  if (!a || !b) return a === b;
  return Buffer.compare(a, b) === 0 || sameProperties(decodeEntity(a).properties, decodeEntity(b).properties);
}

/** Whether storing one in place of the other would change nothing, index flags included. */
export function sameProperties(a: Entity['properties'], b: Entity['properties']): boolean {
  if (a.size !== b.size) return false;
  for (const [name, value] of a) {
    const other = b.get(name);
    if (!other || !sameValue(value, other)) return false;
  }
  return true;
}

function keyIdentity(key: Key | undefined): string | undefined {
  return (
    key &&
    JSON.stringify([key.partition.project, key.partition.database, key.partition.namespace, sortableKey(key.path)])
  );
}

export function sameValue(a: Value, other: Value): boolean {
  if (a.type !== other.type || a.indexed !== other.indexed || a.meaning !== other.meaning) return false;
  const contentOf = <Same extends Value>(_: Same): Same['value'] => other.value as Same['value'];
  switch (a.type) {
    case 'timestamp':
      return a.value.seconds === contentOf(a).seconds && a.value.nanos === contentOf(a).nanos;
    case 'geo':
      return a.value.latitude === contentOf(a).latitude && a.value.longitude === contentOf(a).longitude;
    case 'blob':
      return Buffer.compare(a.value, contentOf(a)) === 0;
    case 'key':
      return keyIdentity(a.value) === keyIdentity(contentOf(a));
    case 'array':
      return a.value.length === contentOf(a).length && a.value.every((each, at) => sameValue(each, contentOf(a)[at]!));
    case 'entity':
      return (
        keyIdentity(a.value.key) === keyIdentity(contentOf(a).key) &&
        sameProperties(a.value.properties, contentOf(a).properties)
      );
    default:
      return Object.is(a.value, other.value);
  }
}
