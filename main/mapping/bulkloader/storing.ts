// Between Python's values and Datastore's.
import { isUtf8 } from 'node:buffer';
import { toInt64 } from '../../../common/int64.ts';
import { Failure } from '../../../common/problems.ts';
import { type Key, makeValue, type Partition, type Value } from '../../datastore/values.ts';
import { shown } from '../python/text.ts';
import { isBytes, isList, type Py, Stored } from '../python/values.ts';

/** What a job tells its expressions. */
export interface Surroundings {
  readonly home: Partition;
  /** Such as `s~`. Inside an expression a key's project is its old application ID, which has this in front. */
  readonly prefix: string;
  readonly authDomain: string;
}

const PREFIX = /^[a-z]+~/;

export const withoutPrefix = (key: Key): Key => ({
  ...key,
  partition: { ...key.partition, project: key.partition.project.replace(PREFIX, '') },
});

export const storedKey = ({ partition, path }: Key, prefix = ''): Stored =>
  new Stored(makeValue('key', { partition: { ...partition, project: prefix + partition.project }, path }));

export function toPython(value: Value | undefined, prefix: string): Py {
  if (!value) return null;
  switch (value.type) {
    case 'array':
      return value.value.map((element) => toPython(element, prefix));
    case 'key':
      return storedKey(value.value, prefix);
    case 'integer':
      return BigInt(value.value);
    case 'null':
    case 'boolean':
    case 'double':
    case 'string':
      return value.value;
    default:
      return new Stored(value);
  }
}

/** `indexed: false` takes the value out of the indexes; otherwise its type decides. */
export function toValue(given: Py, indexed: boolean): Value {
  if (given === null) return makeValue('null', null, indexed);
  if (typeof given === 'boolean') return makeValue('boolean', given, indexed);
  if (typeof given === 'number') return makeValue('double', given, indexed);
  if (typeof given === 'string' && !given.isWellFormed()) throw new Failure({ code: 'brokenCharacter' });
  if (typeof given === 'string') return makeValue('string', given, indexed);
  if (isBytes(given) && isUtf8(given)) return makeValue('string', given.toString(), indexed);
  if (typeof given === 'bigint') {
    if (BigInt.asIntN(64, given) !== given) throw new Failure({ code: 'tooManyDigits', value: shown(given) });
    return makeValue('integer', toInt64(given), indexed);
  }
  if (given instanceof Stored) {
    const { type, value, meaning, indexed: own } = given.value;
    if (type === 'string' && !value.isWellFormed()) throw new Failure({ code: 'brokenCharacter' });
    return makeValue(type, type === 'key' ? withoutPrefix(value) : value, indexed && own, meaning);
  }
  if (!isList(given)) throw new Failure({ code: 'pythonUnstorable', value: shown(given) });
  if (given.some(isList)) throw new Failure({ code: 'arrayInArray' });
  const elements = given.map((item) => toValue(item, indexed));
  // Where a list mixed the two, the indexed items were stored first.
  return makeValue(
    'array',
    elements.toSorted((a, b) => Number(b.indexed) - Number(a.indexed)),
  );
}
