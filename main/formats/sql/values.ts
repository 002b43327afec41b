// A database's values as cells. A value that is not sure to fit its type has none, and is left to inference.
import { MAX_INDEXED_BYTES, type PropertyType } from '../../../common/mapping.ts';
import type { Problem } from '../../../common/problems.ts';
import { SORT, type Sort } from '../records.ts';

export interface SqlValue {
  readonly text: string;
  readonly sort: Sort;
  readonly type: PropertyType | undefined;
  /** Why its row must be rejected. */
  readonly problem?: Problem;
}

export interface ColumnReading<Stored = never> {
  /** Its type if it has no values to say otherwise. */
  readonly type: PropertyType;
  readonly read: (stored: Stored) => SqlValue;
}

/** Any decimal of this many digits survives as a double. */
const SAFE_DIGITS = 15;

const TIME = /^(?!0000)\d{4}-(?!00)\d\d-(?!00)\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)?$/;

export const textValue = (text: string): SqlValue => ({ text, sort: SORT.text, type: 'string' });
export const jsonValue = (text: string): SqlValue => ({ text, sort: SORT.literal, type: 'json' });
export const booleanValue = (flag: boolean): SqlValue => ({ text: String(flag), sort: SORT.literal, type: 'boolean' });

/** From a column that is meant for JSON, but holds any text. */
export function jsonIfValid(text: string): SqlValue | undefined {
  try {
    JSON.parse(text);
    return jsonValue(text);
  } catch {
    return undefined;
  }
}

export function integerValue(text: string): SqlValue {
  const fits = text.length < 19 || BigInt.asIntN(64, BigInt(text)) === BigInt(text);
  return { text, sort: SORT.literal, type: fits ? 'integer' : undefined };
}

/** From a column that is meant for booleans, but holds any integer. */
export function flagValue(text: string): SqlValue {
  return { text, sort: SORT.loose, type: text === '0' || text === '1' ? 'boolean' : 'integer' };
}

export function doubleValue(double: number): SqlValue {
  // JSON tells a double from an integer only by its spelling.
  const digits = Object.is(double, -0) ? '-0' : Math.abs(double) < 1e15 ? String(double) : double.toExponential();
  return {
    text: digits.replace(/^-?\d+$/, '$&.0'),
    sort: Number.isFinite(double) ? SORT.literal : SORT.loose,
    type: 'double',
  };
}

/** The shortest decimal that names a 32-bit float: 0.1, and not 0.10000000149011612. */
export function shortestSingle(single: number): number {
  for (let digits = 1; digits < 9 && single !== 0; digits++) {
    const shorter = Number(single.toPrecision(digits));
    if (Math.fround(shorter) === single) return shorter;
  }
  return single && Number(single.toPrecision(9));
}

export function decimalValue(padded: string): SqlValue {
  const text = padded.replace(/^0+(?=\d)/, '');
  if (!/\d/.test(text)) return doubleValue(Number(text));
  if (!text.includes('.')) return integerValue(text);
  const digits = text.replace(/0+$/, '').replace(/\D/g, '').replace(/^0+/, '');
  return { text, sort: SORT.literal, type: digits.length <= SAFE_DIGITS ? 'double' : undefined };
}

/** Zero dates, infinities and years that Datastore does not have are not timestamps. */
export function timeValue(text: string): SqlValue {
  return { text, sort: SORT.loose, type: TIME.test(text) ? 'timestamp' : undefined };
}

export const blobValue = (bytes: Buffer): SqlValue => ({
  text: bytes.toString('base64'),
  sort: SORT.loose,
  type: 'blob',
});

/** A value in Datastore's own JSON. */
export function typedJson(text: string, type: PropertyType = 'string'): object {
  if (type === 'boolean') return { booleanValue: text === 'true' || text === '1' };
  const size = Buffer.byteLength(text, type === 'blob' ? 'base64' : 'utf8');
  return {
    [`${type}Value`]: type === 'integer' ? text.replace(/\.0+$/, '') : text,
    ...(size > MAX_INDEXED_BYTES && { excludeFromIndexes: true }),
  };
}

/** For what no plain cell of its column could say. */
export const exactValue = (json: object, type?: PropertyType): SqlValue => ({
  text: JSON.stringify(json),
  sort: SORT.exact,
  type,
});

/** On one line. */
export function jsonOf(value: SqlValue | null): string {
  if (!value) return 'null';
  const isJson = value.sort === SORT.literal || value.sort === SORT.exact;
  return isJson ? value.text.replace(/[\r\n]/g, ' ') : JSON.stringify(value.text);
}

export type Elements = readonly (SqlValue | null | Elements)[];

const isList = (element: Elements[number]): element is Elements => Array.isArray(element);
const listText = (elements: Elements): string =>
  `[${elements.map((element) => (isList(element) ? listText(element) : jsonOf(element))).join()}]`;

/** JSON has no times, bytes or NaN, so an array with those is given in Datastore's own. */
export function arrayValue(elements: Elements): SqlValue {
  const flat = elements.filter((element): element is SqlValue | null => !isList(element));
  const isPlain = flat.length < elements.length || !flat.some((each) => each?.sort === SORT.loose && each.type);
  if (isPlain) return jsonValue(listText(elements));
  const values = flat.map((each) => (each ? typedJson(each.text, each.type) : { nullValue: null }));
  return exactValue({ arrayValue: { values } }, 'json');
}
