import type { Int64 } from '../../common/int64.ts';
import type { KeyPath } from '../../common/key-path.ts';

export interface Partition {
  readonly project: string;
  readonly database: string;
  readonly namespace: string;
}

export function samePartition(a: Partition, b: Partition): boolean {
  return a.project === b.project && a.database === b.database && a.namespace === b.namespace;
}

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
