import { parseKeyPath } from '../../common/key-path.ts';
import { exceedsBytes, LIMITS } from '../datastore/limits.ts';
import { SORT, type Sort } from '../formats/records.ts';
import { readEvidentDate, readYearLastDate, SHORT_YEAR } from './cells/date-spellings.ts';
import { isTypedCell } from './cells/typed.ts';
import { readPair } from './cells/geo.ts';
import { readJson } from './cells/json.ts';
import { dependsOnMark, doubleOf, integerOf, plainNumber, specialDouble } from './cells/numbers.ts';

/** What can be said of one cell, as bits: first the ways that it can be read, then what is notable about it. */
export const TRAIT = {
  integerByPoint: 1 << 0,
  integerByComma: 1 << 1,
  doubleByPoint: 1 << 2,
  doubleByComma: 1 << 3,
  boolean: 1 << 4,
  dayFirst: 1 << 5,
  monthFirst: 1 << 6,
  latitudeFirst: 1 << 7,
  longitudeFirst: 1 << 8,
  key: 1 << 9,
  json: 1 << 10,
  id: 1 << 11,
  /** Only spaces, which any type but string takes for empty. */
  blank: 1 << 12,
  threeDigitsAfterPoint: 1 << 13,
  threeDigitsAfterComma: 1 << 14,
  orderMatters: 1 << 15,
  shortYear: 1 << 16,
  leadingZero: 1 << 17,
  tooManyDigits: 1 << 18,
  tooLongToIndex: 1 << 19,
  yearLast: 1 << 20,
  typed: 1 << 21,
  /** Its format says what type it is, and it can be stored as that. */
  declared: 1 << 22,
  literal: 1 << 23,
  list: 1 << 24,
} as const;

const WHOLE_NUMBER = TRAIT.integerByPoint | TRAIT.integerByComma | TRAIT.doubleByPoint | TRAIT.doubleByComma;
const READINGS = TRAIT.blank - 1;
const LONGEST_SCALAR = 100;
/** Valid numbers, but far more often a telephone number, an IP address or a code such as 12E3. */
const SELDOM_A_NUMBER = /^(?:\+\d{7,}|[\d ]+ \d{3}|\d+(?:\.\d{3}){3}|\d\d+e\d+)$/i;

/** Most text is ruled out by its first character, or by its first word. */
const MAY_BE_TYPED = /^(?:[\s\d+\-−.,([{]|[a-z]{3,9}(?:[.,]? \w|,|\s*$)|[a-z_][\w.-]*\()/i;

/** Built on the converter's own readers, so that a proposed type never rejects a row. */
export function traitsOf(cell: string, holdsTypedCells: boolean): number {
  const length = exceedsBytes(cell, LIMITS.indexedValue) ? TRAIT.tooLongToIndex : 0;
  if (!MAY_BE_TYPED.test(cell)) return length;
  if (/^[1-9]\d{0,14}$/.test(cell)) return WHOLE_NUMBER | TRAIT.id;
  const text = cell.trim();
  if (text === '') return length | TRAIT.blank;
  if (holdsTypedCells && isTypedCell(text)) return TRAIT.typed;
  if (text[0] === '{' || text[0] === '[') return length | ('code' in readJson(text, false) ? 0 : TRAIT.json);
  if (text.endsWith(')') && /^[A-Z_][\w.-]*\(/.test(text) && parseKeyPath(text)) return length | TRAIT.key;
  if (text.length > LONGEST_SCALAR) return length;
  if (/^(?:true|false)$/i.test(text)) return length | TRAIT.boolean;
  if (specialDouble(text) !== undefined) return length | TRAIT.doubleByPoint | TRAIT.doubleByComma;
  return length | (numberTraits(text) || pointTraits(text) || dateTraits(text));
}

/** A string stays one unless it spells what its format has no type for, and a number is never a matter of habit. */
export function sortedTraitsOf(cell: string, sort: Sort, holdsTypedCells: boolean): number {
  if (sort === SORT.exact) return TRAIT.typed;
  if (sort === SORT.list) {
    const each = (JSON.parse(cell) as string[]).filter(Boolean).map((element) => traitsOf(element, false));
    const some = each.reduce((all, traits) => all | traits, 0);
    return TRAIT.list | each.reduce((all, traits) => all & traits, READINGS) | (some & ~READINGS & ~TRAIT.blank);
  }
  const isNumber = sort === SORT.literal && /^[-\d]/.test(cell);
  const traits = isNumber ? literalNumberTraits(cell) : traitsOf(cell, holdsTypedCells);
  if (sort === SORT.loose || traits === TRAIT.typed) return traits;
  if (sort === SORT.literal) return traits | TRAIT.literal | (traits & READINGS ? TRAIT.declared : 0);
  const kept = TRAIT.tooLongToIndex | TRAIT.key | (traits & TRAIT.yearLast ? 0 : TRAIT.dayFirst | TRAIT.monthFirst);
  return (traits & kept) | TRAIT.declared;
}

function literalNumberTraits(text: string): number {
  const isInteger = /^(?:0|-?[1-9]\d*)$/.test(text);
  const asDouble = doubleOf(text) === undefined ? 0 : TRAIT.doubleByPoint | TRAIT.doubleByComma;
  if (!isInteger) return asDouble || TRAIT.tooManyDigits;
  if (integerOf(text) === undefined) return TRAIT.tooManyDigits;
  return TRAIT.integerByPoint | TRAIT.integerByComma | asDouble | (/^[1-9]/.test(text) ? TRAIT.id : 0);
}

function numberTraits(text: string): number {
  if (!/^[-+−.,\d][\d.,'’ \u00a0\u202f]*(?:e[-+]?\d+)?$/i.test(text) || SELDOM_A_NUMBER.test(text)) return 0;
  if (/^0\d+$/.test(text)) return TRAIT.leadingZero;
  const byMark = (plain: string | undefined, integer: number, double: number): number => {
    if (plain === undefined) return 0;
    const asInteger = plain.includes('.') || integerOf(plain) === undefined ? 0 : integer;
    return asInteger | (doubleOf(plain) === undefined ? 0 : double) || TRAIT.tooManyDigits;
  };
  const traits =
    byMark(plainNumber(text, 'point'), TRAIT.integerByPoint, TRAIT.doubleByPoint) |
    byMark(plainNumber(text, 'comma'), TRAIT.integerByComma, TRAIT.doubleByComma);
  if (dependsOnMark(text))
    return traits | (text.includes('.') ? TRAIT.threeDigitsAfterPoint : TRAIT.threeDigitsAfterComma);
  return traits & TRAIT.integerByPoint && /^[1-9]\d*$/.test(text) ? traits | TRAIT.id : traits;
}

function dateTraits(text: string): number {
  if (readEvidentDate(text)) return TRAIT.dayFirst | TRAIT.monthFirst;
  const dayFirst = readYearLastDate(text, 'day-first');
  const monthFirst = readYearLastDate(text, 'month-first');
  if (!dayFirst && !monthFirst) return SHORT_YEAR.test(text) ? TRAIT.shortYear : 0;
  const differ = dayFirst && monthFirst && dayFirst.wallSeconds !== monthFirst.wallSeconds;
  return (
    TRAIT.yearLast |
    (dayFirst ? TRAIT.dayFirst : 0) |
    (monthFirst ? TRAIT.monthFirst : 0) |
    (differ ? TRAIT.orderMatters : 0)
  );
}

function pointTraits(text: string): number {
  // Two whole numbers are more often a list or a score, though a zero point is common among real ones.
  const pair = /\..*[,，]|[,，].*\.|^0, ?0$/.test(text) ? readPair(text) : undefined;
  if (!pair) return 0;
  const first = Math.abs(pair[0]);
  const second = Math.abs(pair[1]);
  return (
    (first <= 90 && second <= 180 ? TRAIT.latitudeFirst : 0) | (first <= 180 && second <= 90 ? TRAIT.longitudeFirst : 0)
  );
}
