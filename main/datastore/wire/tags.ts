// Tags of google.datastore.v1's data messages: the field number, shifted over the wire type.
const varint = (field: number): number => field << 3;
const fixed64 = (field: number): number => (field << 3) | 1;
const delimited = (field: number): number => (field << 3) | 2;

export const PARTITION = { project: delimited(2), database: delimited(3), namespace: delimited(4) } as const;
export const KEY = { partition: delimited(1), path: delimited(2) } as const;
export const ELEMENT = { kind: delimited(1), id: varint(2), name: delimited(3) } as const;
export const ENTITY = { key: delimited(1), property: delimited(3) } as const;
export const PROPERTY = { name: delimited(1), value: delimited(2) } as const;
export const ARRAY = { element: delimited(1) } as const;
export const TIMESTAMP = { seconds: varint(1), nanos: varint(2) } as const;
export const GEO = { latitude: fixed64(1), longitude: fixed64(2) } as const;
export const MUTATION = { upsert: delimited(6), delete: delimited(7) } as const;
export const COMMIT = { mutation: delimited(6) } as const;
export const VALUE = {
  boolean: varint(1),
  integer: varint(2),
  double: fixed64(3),
  key: delimited(5),
  entity: delimited(6),
  geo: delimited(8),
  array: delimited(9),
  timestamp: delimited(10),
  null: varint(11),
  meaning: varint(14),
  string: delimited(17),
  blob: delimited(18),
  unindexed: varint(19),
} as const;
