import type { OutputRule } from '../../../common/conversions.ts';
import type { PropertyRule } from '../../../common/mapping.ts';
import type { Value } from '../../datastore/values.ts';
import { deeper, spend, STEP } from './budget.ts';

/**
 * Python 2's values. An `int` is a bigint and a `float` a number; a tuple is a frozen array. Text is a string whether
 * it was `str` or `unicode`, and only what was decoded or encoded on purpose is bytes.
 */
export type Py = null | boolean | bigint | number | string | Buffer | readonly Py[] | Dict | Stored | PyObject;
export type Dict = ReadonlyMap<Py, Py>;

/** A value of one of Datastore's own types, such as `db.Text`, a key or a `datetime`. */
export class Stored {
  readonly value: Value;

  constructor(value: Value) {
    this.value = value;
  }
}

export type Keywords = ReadonlyMap<string, Py>;
export const NO_KEYWORDS: Keywords = new Map();

interface Abilities {
  readonly call?: (args: readonly Py[], keywords: Keywords) => Py;
  readonly members?: Readonly<Record<string, Py>>;
  readonly items?: Dict;
  /** It has a parameter named `bulkload_state`. */
  readonly wantsState?: boolean;
  /** What its property's rule is to say. */
  readonly gives?: Pick<PropertyRule, 'type' | 'indexed' | 'empty'> | undefined;
  /** A rule of the mapping that does the whole of its work, in one direction or the other. */
  readonly asProperty?: Omit<PropertyRule, 'name'>;
  readonly asOutput?: Partial<OutputRule> | undefined;
  /** What stands in for it where it is a property's whole transform, and Python's own meaning would spoil data. */
  readonly asTransform?: PyObject;
}

/** A function, a class, a module or an instance. An expression reaches only what is listed here, never JavaScript. */
export class PyObject {
  readonly name: string;
  readonly has: Abilities;

  constructor(name: string, has: Abilities) {
    this.name = name;
    this.has = has;
  }
}

export const moduleOf = (name: string, members: Record<string, Py>): PyObject => new PyObject(name, { members });

export const own = <Item>(table: Readonly<Record<string, Item>> | undefined, name: string): Item | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

export const tuple = (items: Py[]): readonly Py[] => Object.freeze(items);
export const isList = (value: Py | undefined): value is readonly Py[] => Array.isArray(value);
export const isDict = (value: Py | undefined): value is Dict => value instanceof Map;
export const isBytes = (value: Py | undefined): value is Buffer => Buffer.isBuffer(value);

export const isNumeric = (value: Py | undefined): value is boolean | bigint | number =>
  typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean';

/** `db.Text` is a kind of text, `db.Blob` of bytes and `db.Rating` of integer. */
export function plain(given: Py): Py {
  if (!(given instanceof Stored)) return given;
  const { type, value } = given.value;
  if (type === 'blob') return Buffer.from(value.buffer, value.byteOffset, value.length);
  if (type === 'integer') return BigInt(value);
  return type === 'string' ? value : given;
}

export function sizeOf(given: Py | undefined): number {
  const value = plain(given ?? null);
  if (typeof value === 'string' || isBytes(value)) return value.length;
  if (isDict(value)) return value.size * STEP;
  return isList(value) ? value.length * STEP : 0;
}

export function isTrue(given: Py): boolean {
  const value = plain(given);
  if (typeof value === 'number') return value !== 0;
  if (isDict(value)) return value.size > 0;
  return isList(value) || isBytes(value) ? value.length > 0 : Boolean(value);
}

export const bytesOf = (value: string | Buffer): Buffer => (isBytes(value) ? value : Buffer.from(value));

function contentOf({ value }: Stored): string {
  return JSON.stringify([value.type, value.value], (_, part: unknown) =>
    typeof part === 'bigint' ? `${part}` : part instanceof Map ? [...part] : part,
  );
}

/** One form for numbers that Python holds equal, such as True, 1 and 1.0. */
export const exactly = (number: boolean | bigint | number): bigint | number =>
  typeof number === 'number' && !Number.isInteger(number) ? number : BigInt(number);

export function equal(left: Py, right: Py): boolean {
  const [a, b] = [plain(left), plain(right)];
  spend(STEP + Math.min(sizeOf(a), sizeOf(b)));
  if (isNumeric(a) && isNumeric(b)) return exactly(a) === exactly(b);
  if (isBytes(a) || isBytes(b))
    return [a, b].every((each) => isBytes(each) || typeof each === 'string')
      ? bytesOf(a as Buffer).equals(bytesOf(b as Buffer))
      : false;
  if (isList(a) && isList(b)) {
    const isAlike = a.length === b.length && Object.isFrozen(a) === Object.isFrozen(b);
    return isAlike && deeper(() => a.every((item, at) => equal(item, b[at]!)));
  }
  if (isDict(a) && isDict(b))
    return a.size === b.size && deeper(() => [...a].every(([key, item]) => b.has(key) && equal(item, b.get(key)!)));
  return a instanceof Stored && b instanceof Stored ? contentOf(a) === contentOf(b) : a === b;
}
