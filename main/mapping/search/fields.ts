import type { Field } from '../../../common/derived.ts';
import { valueText } from '../../datastore/show.ts';
import { type Entity, makeValue, type Value } from '../../datastore/values.ts';

const elementsOf = (value: Value | undefined): readonly Value[] =>
  value?.type === 'array' ? value.value : value ? [value] : [];

/** A list gives each of its elements. A dot is part of a name, or else steps into an embedded entity. */
export function valuesAt({ key, properties }: Entity, field: Field): readonly Value[] {
  if (typeof field === 'string') {
    const dot = field.indexOf('.');
    if (dot < 0 || properties.has(field)) return elementsOf(properties.get(field));
    return elementsOf(properties.get(field.slice(0, dot))).flatMap((inner) =>
      inner.type === 'entity' ? valuesAt(inner.value, field.slice(dot + 1)) : [],
    );
  }
  const id = key?.path.at(field)?.id;
  if (id === undefined) return [];
  return [typeof id === 'string' ? makeValue('string', id) : makeValue('integer', id)];
}

function textsIn(value: Value): string[] {
  if (value.type === 'array') return value.value.flatMap(textsIn);
  if (value.type === 'entity') return [...value.value.properties.values()].flatMap(textsIn);
  return value.type === 'null' || value.type === 'blob' ? [] : [valueText(value)];
}

/** Everything in a field that reads as text, a value to a line. */
export const textAt = (entity: Entity, field: Field): string => valuesAt(entity, field).flatMap(textsIn).join('\n');
