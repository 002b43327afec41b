import { Failure } from '../../../common/problems.ts';
import { deeper, spend, STEP } from './budget.ts';
import { absent, percentFormat } from './formatting.ts';
import { fail, indexOf, itemsOf, textOf } from './text.ts';
import {
  bytesOf,
  type Dict,
  equal,
  exactly,
  isBytes,
  isDict,
  isList,
  isNumeric,
  plain,
  type Py,
  PyObject,
  sizeOf,
  Stored,
  tuple,
} from './values.ts';

/** Far beyond what can be stored, and small enough that arithmetic takes no time. */
const MAX_INTEGER_BITS = 1024;

export function bounded(integer: bigint): bigint {
  if (BigInt.asIntN(MAX_INTEGER_BITS, integer) !== integer) throw new Failure({ code: 'pythonTooMuch' });
  return integer;
}

const isText = (value: Py): value is string | Buffer => typeof value === 'string' || isBytes(value);
const like = (model: readonly Py[], items: Py[]): readonly Py[] => (Object.isFrozen(model) ? tuple(items) : items);
const modulo = (a: bigint, b: bigint): bigint => ((a % b) + b) % b;
const floorDivide = (a: bigint, b: bigint): bigint | undefined => (b === 0n ? undefined : (a - modulo(a, b)) / b);
const upToLimit = (power: bigint): bigint => (power > MAX_INTEGER_BITS ? bounded(1n << 1024n) : power);

const ON_INTEGERS: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': floorDivide,
  '//': floorDivide,
  '%': (a, b) => (b === 0n ? undefined : modulo(a, b)),
  '**': (a, b) => a ** upToLimit(b),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => (b < 0 ? undefined : a << upToLimit(b)),
  '>>': (a, b) => (b < 0 ? undefined : a >> b),
};

const floatModulo = (a: number, b: number): number => (a % b !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b);

const ON_FLOATS: Record<string, (a: number, b: number) => number | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? undefined : a / b),
  '//': (a, b) => (b === 0 ? undefined : Math.round((a - floatModulo(a, b)) / b)),
  '%': (a, b) => (b === 0 ? undefined : floatModulo(a, b)),
  '**': (a, b) => (Number.isFinite(a ** b) ? a ** b : undefined),
};

function repeated(sequence: Py, times: number): Py | undefined {
  const count = sizeOf(sequence) === 0 ? 0 : Math.max(times, 0);
  spend(sizeOf(sequence) * count);
  if (isList(sequence)) return like(sequence, Array.from({ length: count }, () => sequence).flat());
  return typeof sequence === 'string' ? sequence.repeat(count) : undefined;
}

function combined(operator: string, a: Py, b: Py): Py | undefined {
  if (isNumeric(a) && isNumeric(b)) {
    if (typeof a === 'number' || typeof b === 'number' || (operator === '**' && Number(b) < 0))
      return ON_FLOATS[operator]?.(Number(a), Number(b));
    const result = ON_INTEGERS[operator]?.(BigInt(a), BigInt(b));
    return result === undefined ? undefined : bounded(result);
  }
  if (operator === '%' && isText(a)) return percentFormat(textOf(a, operator), b);
  if (operator === '*' && typeof b === 'bigint') return repeated(a, Number(b));
  if (operator === '*' && typeof a === 'bigint') return repeated(b, Number(a));
  if (operator !== '+') return undefined;
  if (isList(a) && isList(b)) return like(a, a.concat(b));
  if (typeof a === 'string' && typeof b === 'string') return a + b;
  return isText(a) && isText(b) ? Buffer.concat([bytesOf(a), bytesOf(b)]) : undefined;
}

export function arithmetic(operator: string, left: Py, right: Py): Py {
  spend(sizeOf(left) + sizeOf(right));
  return combined(operator, plain(left), plain(right)) ?? fail(operator, left, right);
}

export function signed(operator: string, given: Py): Py {
  const value = plain(given);
  if (typeof value === 'number' && operator !== '~') return operator === '-' ? -value : value;
  if (typeof value !== 'bigint' && typeof value !== 'boolean') return fail(operator, value);
  return operator === '+' ? BigInt(value) : operator === '-' ? -BigInt(value) : ~BigInt(value);
}

/** NaN where neither comes first and they are not equal. None comes before everything, as in Python 2. */
export function order(left: Py, right: Py): number {
  const [a, b] = [plain(left), plain(right)];
  spend(STEP + sizeOf(a) + sizeOf(b));
  if (a === null || b === null) return Number(b === null) - Number(a === null);
  if (isNumeric(a) && isNumeric(b)) return a < b ? -1 : a > b ? 1 : equal(a, b) ? 0 : NaN;
  if (isText(a) && isText(b)) return Buffer.compare(bytesOf(a), bytesOf(b));
  if (isList(a) && isList(b)) {
    const at = a.findIndex((item, place) => place < b.length && !equal(item, b[place]!));
    return at < 0 ? a.length - b.length : deeper(() => order(a[at]!, b[at]!));
  }
  if (a instanceof Stored && b instanceof Stored && a.value.type === 'timestamp' && b.value.type === 'timestamp')
    return a.value.value.seconds - b.value.value.seconds || a.value.value.nanos - b.value.value.nanos;
  return fail('<', a, b);
}

/** One form for keys that Python holds equal. */
export function dictKey(given: Py): Py {
  const key = plain(given);
  spend(sizeOf(key));
  if (isBytes(key)) return textOf(key, 'dict');
  if (typeof key === 'number') return exactly(key);
  return key !== null && typeof key === 'object' ? fail('dict', key) : key;
}

/** A set is a list with no repeats. */
export const setOf = (items: readonly Py[]): Py[] => [...new Set(items.map(dictKey))];

export const dictIn = (value: Py): Dict | undefined =>
  value instanceof PyObject ? value.has.items : isDict(value) ? value : undefined;

function contains(container: Py, item: Py): boolean {
  const dict = dictIn(container);
  if (dict) return dict.has(dictKey(item));
  if (isList(container)) return container.some((each) => equal(each, item));
  spend(sizeOf(container));
  return textOf(container, 'in').includes(textOf(item, 'in'));
}

export const COMPARISONS: Readonly<Record<string, (a: Py, b: Py) => boolean>> = {
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<>': (a, b) => !equal(a, b),
  '<': (a, b) => order(a, b) < 0,
  '<=': (a, b) => order(a, b) <= 0,
  '>': (a, b) => order(a, b) > 0,
  '>=': (a, b) => order(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
  is: (a, b) => a === b,
  'is not': (a, b) => a !== b,
};

export function itemAt(container: Py, index: Py): Py {
  const dict = dictIn(container);
  const item = dict ? dict.get(dictKey(index)) : itemsOf(container, '[]').at(indexOf(index, '[]'));
  if (item === undefined) throw absent(index);
  return item;
}

export function slice(given: Py, bounds: readonly Py[]): Py {
  const container = plain(given);
  const [start, stop, step = 1] = bounds.map((bound) => (bound === null ? undefined : indexOf(bound, '[:]')));
  if (step === 0 || dictIn(container)) return fail('[:]', container, ...bounds);
  const mirrored = (bound: number | undefined): number | undefined =>
    bound === undefined || step > 0 ? bound : -bound - 1;
  const pick = <Item>(items: readonly Item[]): Item[] =>
    (step > 0 ? items : items.toReversed()).slice(mirrored(start), mirrored(stop)).filter((_, at) => at % step === 0);
  spend(sizeOf(container));
  if (isBytes(container)) return Buffer.from(pick([...container]));
  if (isList(container)) return like(container, pick(container));
  const text = textOf(container, '[:]');
  return step === 1 && !/[\ud800-\udfff]/.test(text) ? text.slice(start, stop) : pick(Array.from(text)).join('');
}
