// The % operator on text, and str.format.
import { Failure } from '../../../common/problems.ts';
import { spend, STEP } from './budget.ts';
import { fail, repr, shown, str, withLongExponent } from './text.ts';
import { isDict, isList, isNumeric, type Keywords, plain, type Py, PyObject } from './values.ts';

const PERCENT_FIELD = /%(?:\(([^()]*)\))?([-+ 0#]*)(\d*)(?:\.(\d+))?[hlL]?([^]?)/g;
const MAX_PRECISION = 60;
const MOST_PLACES = 100;

export const absent = (item: Py): Failure => new Failure({ code: 'pythonLookup', item: shown(item) });

/** A decimal that lies exactly half-way goes to the even digit, as in C; toFixed would round it up. */
function fixed(value: number, places: number): string {
  const options = { minimumFractionDigits: places, maximumFractionDigits: places, useGrouping: false };
  const exact = value < 1e21 ? value.toFixed(MOST_PLACES) : String(BigInt(value));
  return new Intl.NumberFormat('en', { ...options, roundingMode: 'halfEven' }).format(exact as `${number}`);
}

function general(value: number, digits: number): string {
  const [mantissa, exponent] = value.toExponential(digits - 1).split('e') as [string, string];
  const trimmed = (text: string): string => (text.includes('.') ? text.replace(/\.?0*$/, '') : text);
  if (Number(exponent) < -4 || Number(exponent) >= digits) return withLongExponent(`${trimmed(mantissa)}e${exponent}`);
  return trimmed(fixed(value, digits - 1 - Number(exponent)));
}

/** The sign and the digits apart, since zeros go between them. */
function numberParts(given: Py, letter: string, precision: number | undefined): [isNegative: boolean, digits: string] {
  const value = plain(given);
  const places = precision ?? 6;
  if (!isNumeric(value) || !Number.isFinite(Number(value)) || places > MAX_PRECISION) return fail(`%${letter}`, value);
  const radix = { d: 10, i: 10, u: 10, x: 16, o: 8 }[letter.toLowerCase()];
  if (radix) {
    const whole = BigInt(typeof value === 'number' ? Math.trunc(value) : value);
    return [whole < 0, (whole < 0 ? -whole : whole).toString(radix).padStart(precision ?? 0, '0')];
  }
  const size = Math.abs(Number(value));
  const isNegative = Number(value) < 0 || Object.is(value, -0);
  if (/f/i.test(letter)) return [isNegative, fixed(size, places)];
  if (/e/i.test(letter)) return [isNegative, withLongExponent(size.toExponential(places))];
  return /g/i.test(letter) ? [isNegative, general(size, places || 1)] : fail(`%${letter}`, value);
}

function field(value: Py, flags: string, width: number, precision: number | undefined, letter: string): string {
  spend(STEP + width);
  let text: string;
  if (letter === 's' || letter === 'r') {
    text = letter === 's' ? str(value) : repr(value);
    spend(text.length);
    if (precision !== undefined) text = Array.from(text).slice(0, precision).join('');
  } else {
    const [isNegative, digits] = numberParts(value, letter, precision);
    const sign = isNegative ? '-' : flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
    const prefix = sign + (flags.includes('#') ? ({ x: '0x', o: '0' }[letter.toLowerCase()] ?? '') : '');
    text =
      prefix + (flags.includes('0') && !flags.includes('-') ? digits.padStart(width - prefix.length, '0') : digits);
    if (/[XEG]/.test(letter)) text = text.toUpperCase();
    spend(text.length * STEP);
  }
  return flags.includes('-') ? text.padEnd(width) : text.padStart(width);
}

const precisionOf = (digits: string | undefined): number | undefined =>
  digits === undefined ? undefined : Number(digits);

/** The names in a template such as `%(a)s-%(b)s`. */
export const fieldsOf = (template: string): string[] =>
  [...template.matchAll(PERCENT_FIELD)].flatMap(([, name]) => name ?? []);

/** The template with its fields in braces instead. `nameFor` is given each field's name and its format, such as `%s`. */
export function inBraces(template: string, nameFor: (name: string, format: string) => string): string {
  return template.replace(new RegExp(`[{}]|${PERCENT_FIELD.source}`, 'g'), (whole, name?: string) => {
    if (name !== undefined) return `{${nameFor(name, `%${whole.slice(name.length + 3)}`)}}`;
    return whole === '%%' ? '%' : whole.startsWith('%') ? fail('%', whole) : whole + whole;
  });
}

export function percentFormat(template: string, given: Py): string {
  const named = given instanceof PyObject ? given.has.items : given;
  const values = isList(given) && Object.isFrozen(given) ? given : [given];
  let used = 0;
  const text = template.replace(
    PERCENT_FIELD,
    (_, name: string | undefined, flags: string, width: string, precision: string | undefined, letter: string) => {
      if (letter === '%') return '%';
      const value = name === undefined ? values[used++] : isDict(named) ? named.get(name) : undefined;
      if (value === undefined && name !== undefined) throw absent(name);
      if (value === undefined) return fail('%', template, given);
      return field(value, flags, Number(width), precisionOf(precision), letter);
    },
  );
  return used < values.length && !isDict(named) ? fail('%', template, given) : text;
}

/** Fields by place or name, with the formats that `%` also has. */
export function braceFormat(template: string, args: readonly Py[], keywords: Keywords): string {
  let used = 0;
  return template.replace(/\{\{|\}\}|\{[^{}]*\}|[{}]/g, (token) => {
    if (token === '{{' || token === '}}') return token[0]!;
    const [, name, conversion, align, flags = '', width, precision, letter] =
      /^\{(\w*)(?:!([rs]))?(?::([<>]?)([+ ]?0?)(\d*)(?:\.(\d+))?([sdxXofeEgG]?))?\}$/.exec(token) ?? [];
    if (name === undefined) return fail('format', token);
    const value = /^\d*$/.test(name) ? args[name === '' ? used++ : Number(name)] : keywords.get(name);
    if (value === undefined) throw absent(token);
    const isNumber = isNumeric(plain(value)) && !conversion;
    const usual = typeof value === 'bigint' ? 'd' : isNumber && precision ? 'g' : 's';
    const toLeft = align === '<' || (!align && !isNumber) ? '-' : '';
    return field(value, flags + toLeft, Number(width ?? 0), precisionOf(precision), conversion ?? (letter || usual));
  });
}
