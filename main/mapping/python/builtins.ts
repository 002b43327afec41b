import { spend, STEP } from './budget.ts';
import { define, defineAll, invoke } from './functions.ts';
import { compileSyntax } from './interpreter.ts';
import { decode, stripped, TEXT_METHODS } from './text-methods.ts';
import { arithmetic, bounded, dictIn, dictKey, order, setOf, signed } from './operators.ts';
import { descendants, parseExpression } from './syntax.ts';
import { fail, indexOf, itemsOf, repr, str, textOf } from './text.ts';
import { isBytes, isNumeric, isTrue, type Keywords, plain, type Py, PyObject, tuple } from './values.ts';

const LITERAL_PARTS =
  /^(?:None|Boolean|Number|(?:Continued)?String|Escape|ArithOp|(?:Array|Tuple|Dictionary|Parenthesized|Unary)Expression|\W)$/;
const FALSE_WORDS = /^\s*(?:false|f|no|n|0|0\.0|off|none|null|否)?\s*$/i;

/** Digits of any script, in ASCII. Each script's ten are in a row, and some scripts have several rows together. */
function numeral(value: Py, operation: string): string {
  const written = textOf(value, operation);
  if (/^[!-~]*$/.test(written)) return written;
  return stripped(written).replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    let zero = digit.codePointAt(0)!;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((digit.codePointAt(0)! - zero) % 10);
  });
}

export function toInteger(given: Py, base: Py = 10n, name = 'int'): bigint {
  const value = plain(given);
  if (typeof value === 'number') return Number.isFinite(value) ? BigInt(Math.trunc(value)) : fail(name, value);
  if (isNumeric(value)) return BigInt(value);
  const written = numeral(value, name);
  if (base === 10n && /^-?\d{1,19}$/.test(written)) return BigInt(written);
  const radix = indexOf(base, name);
  const [, sign, digits = ''] =
    /^([-+]?) *([\da-z]{1,300})$/i.exec(name === 'long' ? written.replace(/l$/i, '') : written) ?? [];
  const figures = Array.from(radix === 16 ? digits.replace(/^0x/i, '') : digits, (digit) => parseInt(digit, radix));
  if (figures.length === 0 || radix < 2 || figures.some(Number.isNaN)) return fail(name, value);
  const size = bounded(figures.reduce((total, figure) => total * BigInt(radix) + BigInt(figure), 0n));
  return sign === '-' ? -size : size;
}

export function toFloat(given: Py): number {
  const value = plain(given);
  if (isNumeric(value)) return Number(value);
  const written = numeral(value, 'float');
  if (/^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(written)) return Number(written);
  if (/^[-+]?inf(?:inity)?$/i.test(written)) return written.startsWith('-') ? -Infinity : Infinity;
  return /^[-+]?nan$/i.test(written) ? NaN : fail('float', value);
}

/** `eval` reads a literal, and never runs what a file holds. */
export const literalEval = define('eval(source)', (source: Py) => {
  spend(textOf(source, 'eval').length * STEP);
  const syntax = parseExpression(textOf(source, 'eval'));
  if (!descendants(syntax).every(({ name }) => LITERAL_PARTS.test(name))) return fail('eval', source);
  return compileSyntax(syntax, { locals: [], global: () => undefined })([]);
});

function sorted(items: readonly Py[], key: Py = null, reverse: Py = false): Py[] {
  const ranked = items.map((item) => [key === null ? item : invoke(key, [item]), item] as const);
  return ranked.sort(([a], [b]) => (isTrue(reverse) ? order(b, a) : order(a, b))).map(([, item]) => item);
}

const extreme = (name: 'min' | 'max'): PyObject =>
  new PyObject(name, {
    call(args, keywords: Keywords) {
      const items = args.length === 1 ? itemsOf(args[0]!, name) : args;
      return items.length === 0 ? fail(name, items) : sorted(items, keywords.get('key'), name === 'max')[0]!;
    },
  });

function range(first: Py, second?: Py, third: Py = 1n): Py[] {
  const [start, stop, step] = [second === undefined ? 0n : first, second ?? first, third].map((each) =>
    indexOf(each, 'range'),
  ) as [number, number, number];
  const length = step === 0 ? fail('range', third) : Math.max(0, Math.ceil((stop - start) / step));
  spend(length * STEP);
  return Array.from({ length }, (_, at) => BigInt(start + at * step));
}

function round(value: Py, digits: Py = 0n): number {
  const places = indexOf(digits, 'round');
  if (!isNumeric(plain(value)) || places > 100) return fail('round', value, digits);
  const away = (number: number, at: number): number => Number(number.toFixed(at));
  return places < 0 ? away(toFloat(value) / 10 ** -places, 0) * 10 ** -places : away(toFloat(value), places);
}

const textType = (name: string): PyObject =>
  define(
    `${name}(object?, encoding?, errors?)`,
    (value: Py = '', codec?: Py) => (codec ? decode(value, codec) : str(value)),
    {
      members: TEXT_METHODS,
      asTransform: define(`${name}(object)`, (value: Py) => (value === null ? null : str(value))),
    },
  );

const integerType = (name: string): PyObject =>
  define(`${name}(x, base?)`, (value: Py, base?: Py) => toInteger(value, base, name), { gives: { type: 'integer' } });

export const BUILTINS: Readonly<Record<string, PyObject>> = {
  int: integerType('int'),
  long: integerType('long'),
  float: define('float(x)', toFloat, { gives: { type: 'double' } }),
  str: textType('str'),
  unicode: textType('unicode'),
  bool: define('bool(x)', isTrue, {
    asTransform: define(
      'bool(x)',
      (value: Py) => (typeof value === 'string' ? !FALSE_WORDS.test(value) : isTrue(value)),
      {
        gives: { type: 'boolean' },
      },
    ),
  }),
  eval: literalEval,
  min: extreme('min'),
  max: extreme('max'),
  zip: new PyObject('zip', {
    call(args) {
      const lists = args.map((each) => itemsOf(each, 'zip'));
      const length = lists.reduce((least, list) => Math.min(least, list.length), lists[0]?.length ?? 0);
      return Array.from({ length }, (_, at) => tuple(lists.map((list) => list[at]!)));
    },
  }),
  dict: new PyObject('dict', {
    call([given = []], keywords) {
      const pairs = [...(dictIn(given) ?? itemsOf(given, 'dict')), ...keywords].map((pair) => itemsOf(pair, 'dict'));
      return new Map(pairs.map((pair) => (pair.length === 2 ? [dictKey(pair[0]!), pair[1]!] : fail('dict', pair))));
    },
  }),
  ...defineAll({
    'repr(object)': repr,
    'list(iterable?)': (items: Py = []) => [...itemsOf(items, 'list')],
    'tuple(iterable?)': (items: Py = []) => tuple([...itemsOf(items, 'tuple')]),
    'set(iterable?)': (items: Py = []) => setOf(itemsOf(items, 'set')),
    'len(object)': (value: Py) =>
      BigInt(isBytes(plain(value)) ? (plain(value) as Buffer).length : itemsOf(value, 'len').length),
    'map(function, iterable)': (change: Py, items: Py) => itemsOf(items, 'map').map((item) => invoke(change, [item])),
    'filter(function, iterable)'(test: Py, items: Py) {
      const kept = itemsOf(items, 'filter').filter((item) => isTrue(test === null ? item : invoke(test, [item])));
      return typeof plain(items) === 'string' ? (kept as string[]).join('') : kept;
    },
    'sorted(iterable, key?, reverse?)': (items: Py, key?: Py, reverse?: Py) =>
      sorted(itemsOf(items, 'sorted'), key, reverse),
    'reversed(sequence)': (items: Py) => itemsOf(items, 'reversed').toReversed(),
    'enumerate(iterable)': (items: Py) => itemsOf(items, 'enumerate').map((item, at) => tuple([BigInt(at), item])),
    'range(start, stop?, step?)': range,
    'xrange(start, stop?, step?)': range,
    'sum(iterable, start?)': (items: Py, start: Py = 0n) =>
      itemsOf(items, 'sum').reduce((total, item) => arithmetic('+', total, item), start),
    'any(iterable)': (items: Py) => itemsOf(items, 'any').some(isTrue),
    'all(iterable)': (items: Py) => itemsOf(items, 'all').every(isTrue),
    'abs(x)': (value: Py) => signed(order(value, 0n) < 0 ? '-' : '+', value),
    'round(number, ndigits?)': round,
  }),
};
