import { LosslessNumber, parse } from 'lossless-json';
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import { checkValue, LIMITS } from '../../datastore/limits.ts';
import { makeValue, type Value } from '../../datastore/values.ts';
import { doubleOf, integerOf } from './numbers.ts';

/** Objects become embedded entities and arrays become arrays. `indexed` reaches every value inside. */
export function readJson(text: string, indexed: boolean): Value | Problem {
  let value: Value;
  try {
    value = fromJson(parse(text), indexed, 0);
  } catch (error) {
    return error instanceof Failure ? error.problem : { code: 'notJson', value: excerpt(text) };
  }
  return checkValue(value) ?? value;
}

function fromJson(json: unknown, indexed: boolean, depth: number): Value {
  if (json === null) return makeValue('null', null, indexed);
  if (typeof json === 'boolean') return makeValue('boolean', json, indexed);
  if (typeof json === 'string') {
    if (!json.isWellFormed()) throw new Failure({ code: 'brokenCharacter' });
    return makeValue('string', json, indexed);
  }
  if (json instanceof LosslessNumber) return fromNumber(json.value, indexed);
  if (depth > 2 * LIMITS.depth) throw new Failure({ code: 'nestedTooDeep', limit: LIMITS.depth });
  // Datastore refuses the flag on an array itself.
  if (Array.isArray(json))
    return makeValue(
      'array',
      json.map((element) => fromJson(element, indexed, depth + 1)),
    );
  const members = Object.entries(json as object).map(([name, member]): [string, Value] => [
    name,
    fromJson(member, indexed, depth + 1),
  ]);
  return makeValue('entity', { key: undefined, properties: new Map(members) }, indexed);
}

function fromNumber(text: string, indexed: boolean): Value {
  const isInteger = /^-?\d+$/.test(text) && text !== '-0';
  const number = isInteger ? integerOf(text) : doubleOf(text);
  if (number === undefined) throw new Failure({ code: 'tooManyDigits', value: excerpt(text) });
  return makeValue(isInteger ? 'integer' : 'double', number, indexed);
}
