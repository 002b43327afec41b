import { type Int64, int64FromDigits } from '../../../common/int64.ts';
import type { DecimalMark } from '../../../common/reading.ts';

const spelling = (mark: string, groupers: string): RegExp =>
  new RegExp(
    String.raw`^([-+−]?)(0|[1-9]\d*|[1-9]\d{0,2}([${groupers}'’ \u00a0\u202f])\d{3}(?:\3\d{3})*|(?=${mark}\d))(?:${mark}(\d+))?([eE][-+]?\d+)?$`,
  );

const SPELLINGS: Record<DecimalMark, RegExp> = { point: spelling(String.raw`\.`, ','), comma: spelling(',', '.') };
const PLAIN = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const SPECIAL = new Map([
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
  ['infinity', Infinity],
  ['-infinity', -Infinity],
]);
/** Any decimal of this many digits survives as a double, and none of more than `MAX_DOUBLE_DIGITS` is meant to. */
const SAFE_DOUBLE_DIGITS = 15;
const MAX_DOUBLE_DIGITS = 17;

/** The value of a few decimal digits. Much quicker than `Number`, which calls into the runtime. */
export function valueOfDigits(digits: string | undefined): number {
  let value = 0;
  for (let at = 0; digits !== undefined && at < digits.length; at++) value = value * 10 + digits.charCodeAt(at) - 48;
  return value;
}

/** Rewrites a number with no grouping and a decimal point. Leading zeros do not count as a number's spelling. */
export function plainNumber(text: string, mark: DecimalMark): string | undefined {
  if (mark === 'point' && PLAIN.test(text)) return text;
  const match = SPELLINGS[mark].exec(text);
  if (!match) return undefined;
  const [, sign, whole = '', grouper, fraction, exponent = ''] = match;
  const digits = grouper ? whole.replaceAll(grouper, '') : whole || '0';
  return `${sign === '' || sign === '+' ? '' : '-'}${digits}${fraction ? `.${fraction}` : ''}${exponent}`;
}

/** Whether the text is another number under the other decimal mark, as "1,395" and "1.395" are. */
export function dependsOnMark(text: string): boolean {
  const mark = text[text.length - 4];
  return (mark === '.' || mark === ',') && /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/.test(text);
}

/** An exponent is refused: in an integer column it is a long number that a spreadsheet has rounded. */
export function integerOf(plain: string): Int64 | undefined {
  const digits = plain.includes('.') ? plain.replace(/\.0+$/, '') : plain;
  return /^(?:0|-?[1-9]\d*)$/.test(digits) ? int64FromDigits(digits) : undefined;
}

/** Undefined if a double would not keep the value. */
export function doubleOf(plain: string): number | undefined {
  const value = Number(plain);
  if (plain.length <= SAFE_DOUBLE_DIGITS && Math.abs(value) > 1e-300 && Math.abs(value) < 1e300) return value;
  const [mantissa = ''] = plain.split(/e/i);
  const written = mantissa.replace(/\D/g, '').replace(/^0+/, '');
  const significant = written.replace(/0+$/, '');
  if (significant === '') return value;
  const digits = mantissa.includes('.') ? significant.length : written.length;
  if (digits > MAX_DOUBLE_DIGITS || !Number.isFinite(value)) return undefined;
  const digitsOf = (exponential: string): string => exponential.replace(/e.*|\D/g, '').replace(/0+$/, '');
  const kept = [value.toExponential(), value.toExponential(significant.length - 1)];
  return kept.some((each) => digitsOf(each) === significant) ? value : undefined;
}

export function specialDouble(text: string): number | undefined {
  return /^-?[in]/i.test(text) ? SPECIAL.get(text.toLowerCase()) : undefined;
}
