import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import { valueFromJson, valueToJson } from '../../datastore/json.ts';
import { checkValue } from '../../datastore/limits.ts';
import type { Partition, Value } from '../../datastore/values.ts';

/** Says that the entity has no such property, where an empty cell would say something else. */
const ABSENT = '{"absent":true}';

/** A cell that holds a value in Datastore's own JSON, for what a plain cell of its column cannot say. */
export function isTypedCell(text: string): boolean {
  return (
    text.charCodeAt(0) === 0x7b &&
    /^\{\s*"(?:[a-zA-Z]+Value|meaning|excludeFromIndexes|valueType|absent)"\s*:/.test(text)
  );
}

export function typedCell(value: Value | undefined, home: Partition): string {
  return value ? JSON.stringify(valueToJson(value, home)) : ABSENT;
}

export function readTypedCell(text: string, home: Partition): Value | Problem | undefined {
  if (text === ABSENT) return undefined;
  try {
    const value = valueFromJson(JSON.parse(text), home);
    return checkValue(value) ?? value;
  } catch (error) {
    return error instanceof Failure ? error.problem : { code: 'notJson', value: excerpt(text) };
  }
}
