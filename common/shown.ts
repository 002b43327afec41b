export type ShownType =
  'null' | 'boolean' | 'integer' | 'double' | 'timestamp' | 'key' | 'string' | 'blob' | 'geo' | 'entity' | 'array';

/** A stored value as text for people. Long ones are cut short. */
export interface ShownValue {
  readonly type: ShownType;
  readonly text: string;
  readonly indexed: boolean;
}

export interface ShownEntity {
  readonly key: string;
  readonly bytes: number;
  readonly properties: readonly (ShownValue & { readonly name: string })[];
}
