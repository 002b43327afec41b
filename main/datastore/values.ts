/** A 64-bit integer: a number where that is exact, else a bigint. One form per value, so `===` compares them. */
export type Int64 = number | bigint;

export interface Partition {
  readonly project: string;
  readonly database: string;
  readonly namespace: string;
}

export function samePartition(a: Partition, b: Partition): boolean {
  return a.project === b.project && a.database === b.database && a.namespace === b.namespace;
}

/** `id` is a name if it is a string, and is absent until Datastore has allocated it. */
export interface PathElement {
  readonly kind: string;
  readonly id: Int64 | string | undefined;
}

export type KeyPath = readonly PathElement[];

export interface Key {
  readonly partition: Partition;
  readonly path: KeyPath;
}

export interface Timestamp {
  readonly seconds: number;
  readonly nanos: number;
}

export interface GeoPoint {
  readonly latitude: number;
  readonly longitude: number;
}

export interface Entity {
  readonly key: Key | undefined;
  readonly properties: ReadonlyMap<string, Value>;
}

interface Contents {
  null: null;
  boolean: boolean;
  integer: Int64;
  double: number;
  timestamp: Timestamp;
  key: Key;
  string: string;
  blob: Uint8Array;
  geo: GeoPoint;
  entity: Entity;
  array: readonly Value[];
}

export type ValueType = keyof Contents;

export type Value = {
  [Type in ValueType]: {
    readonly type: Type;
    readonly value: Contents[Type];
    readonly indexed: boolean;
    readonly meaning: number;
  };
}[ValueType];

/** Every value is made here, so that all share one shape and the encoder stays fast. */
export function makeValue<Type extends ValueType>(
  type: Type,
  value: Contents[Type],
  indexed = true,
  meaning = 0,
): Value {
  return { type, value, indexed, meaning } as Value;
}

export function toInt64(value: bigint): Int64 {
  const approximate = Number(value);
  return Number.isSafeInteger(approximate) ? approximate : value;
}

/** Reads decimal digits with an optional sign; undefined if they do not fit in 64 bits. */
export function int64FromDigits(digits: string): Int64 | undefined {
  if (digits.length <= 15) return Number(digits);
  if (digits.length > 20) return undefined;
  const value = BigInt(digits);
  return BigInt.asIntN(64, value) === value ? toInt64(value) : undefined;
}
