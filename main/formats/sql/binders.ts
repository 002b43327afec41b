// What each type of column can hold. Databases round, cut and pad without a word, so every value is judged here first.
import type { PropertyType } from '../../../common/mapping.ts';
import { shortestSingle } from './values.ts';

export type Parameter = string | number | bigint | Uint8Array | null;

/** The parameter for a cell that spells this type; undefined if the column would not give the same value back. */
export type Binder = (text: string, type: PropertyType) => Parameter | undefined;

const isNumber = (type: PropertyType): boolean => type === 'integer' || type === 'double';

export function integers(bits: number, isUnsigned = false): Binder {
  const wrapped = (value: bigint): bigint => (isUnsigned ? BigInt.asUintN(bits, value) : BigInt.asIntN(bits, value));
  return (text, type) => {
    if (type === 'boolean') return text === 'true' ? 1n : text === 'false' ? 0n : undefined;
    const digits = type === 'double' ? text.replace(/\.0$/, '') : text;
    if (type === 'blob' || !/^(?:0|-?[1-9]\d{0,19})$/.test(digits)) return undefined;
    const value = BigInt(digits);
    return wrapped(value) === value ? value : undefined;
  };
}

/** With no precision, any number of digits. */
export function decimals(precision?: number, scale = 0): Binder {
  return (text, type) => {
    const [, whole, fraction = '', shift = 0] = /^-?(\d+)(?:\.(?:0|(\d+)))?(?:e-(\d+))?$/.exec(text) ?? [];
    if (!isNumber(type) || whole === undefined || text === '-0.0') return undefined;
    const wholeDigits = whole === '0' || shift ? 0 : whole.length;
    const fits = !precision || (wholeDigits <= precision - scale && fraction.length + Number(shift) <= scale);
    return fits ? text : undefined;
  };
}

/** Only PostgreSQL `holdsAll`, which is to say NaN, the infinities and -0. */
export function floats(bits: 32 | 64, holdsAll = false): Binder {
  return (text, type) => {
    const value = Number(text);
    if (!isNumber(type) || (Number.isNaN(value) && text !== 'NaN')) return undefined;
    if (!Number.isFinite(value) || Object.is(value, -0)) return holdsAll ? text : undefined;
    if (type === 'integer' && Math.abs(value) >= 1e15) return undefined;
    return bits === 64 || shortestSingle(Math.fround(value)) === value ? value : undefined;
  };
}

export const booleans: Binder = (text, type) =>
  type === 'boolean' && /^(?:true|false)$/.test(text) ? text : undefined;

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?Z?)?$/;

/** Always in UTC. `digits` are those kept of a second, and years before `firstYear` are not held. */
export function times(digits: number, firstYear = 1): Binder {
  return (text, type) => {
    const [, date, time = '00:00:00', fraction = ''] = TIME.exec(text) ?? [];
    if (type !== 'timestamp' || !date || parseInt(date) < firstYear) return undefined;
    return /[1-9]/.test(fraction.slice(digits)) ? undefined : `${date} ${time}${fraction && `.${fraction}`}`;
  };
}

export const dates: Binder = (text, type) => {
  const [, date, time = '', fraction = ''] = TIME.exec(text) ?? [];
  return (type === 'timestamp' ? !/[1-9]/.test(time + fraction) : text === date) ? date : undefined;
};

export const textsWhere =
  (fits: (text: string) => boolean): Binder =>
  (text) =>
    fits(text) ? text : undefined;

export const anyText = textsWhere(() => true);
export const uuids = textsWhere((text) => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(text));

/** Databases count code points. */
export const lengthOf = (text: string): number => text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);

export function blobs(most = Infinity, fewest = 0): Binder {
  return (text, type) => {
    const bytes = type === 'blob' ? Buffer.from(text, 'base64') : undefined;
    return bytes && bytes.length <= most && bytes.length >= fewest ? bytes : undefined;
  };
}

export const jsonAsWritten: Binder = (text, type) => (type === 'json' ? text : undefined);

/** A column that parses JSON respells exponents and -0, and has no NUL. */
export const jsonAsParsed: Binder = (text, type) =>
  type === 'json' && !text.includes('\\u0000') && !/\de|-0\.0\b/.test(text.replace(/"(?:[^"\\]|\\.)*"/g, ''))
    ? text
    : undefined;
