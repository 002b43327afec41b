import type { PropertyType } from '../../common/mapping.ts';
import type { Entity, Value, ValueType } from '../datastore/values.ts';

export interface StoredProperty {
  readonly name: string;
  /** Undefined where the sample is all null, or too mixed to follow. */
  readonly type: PropertyType | undefined;
  readonly list: boolean;
  readonly indexed: boolean;
}

/** What a sample of a kind's entities has in common, for an upload to follow. */
export interface KindShape {
  readonly keyType: 'id' | 'name' | undefined;
  readonly properties: readonly StoredProperty[];
}

const AGREEMENT = 0.9;

function agreed<Item>(items: readonly Item[]): Item | undefined {
  return [...Map.groupBy(items, (item) => item)].find(([, same]) => same.length >= items.length * AGREEMENT)?.[0];
}

function shapeOf(name: string, values: readonly Value[]): StoredProperty {
  const leaves = values.flatMap((value) => (value.type === 'array' ? value.value : [value]));
  const types = leaves.flatMap(({ type }): Exclude<ValueType, 'null'>[] => (type === 'null' ? [] : [type]));
  const type = agreed(types);
  const present = values.filter((value) => value.type !== 'null');
  return {
    name,
    type: type === 'entity' || type === 'array' ? 'json' : type,
    list: agreed(present.map((value) => value.type === 'array')) ?? false,
    indexed: leaves.filter(({ indexed }) => indexed).length * 2 >= leaves.length,
  };
}

export function shapeOfKind(sample: readonly Entity[]): KindShape {
  const byName = Map.groupBy(
    sample.flatMap(({ properties }) => [...properties]),
    ([name]) => name,
  );
  return {
    keyType: agreed(sample.map(({ key }) => (typeof key?.path.at(-1)?.id === 'string' ? 'name' : 'id'))),
    properties: [...byName].map(([name, entries]) =>
      shapeOf(
        name,
        entries.map(([, value]) => value),
      ),
    ),
  };
}
