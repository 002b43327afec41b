import { isDatabaseUrl } from '../formats.ts';

let locale = 'en-US';
const formats = new Map<string, Intl.NumberFormat>();

export function setLocale(tag: string): void {
  locale = tag;
  formats.clear();
}

export const isChinese = (): boolean => /^zh\b/i.test(locale);

const SCRIPTS_MEET = /^(\p{sc=Han}[!-~]|[!-~]\p{sc=Han})$/u;

/** Joins with a space only where Chinese meets Latin, and leaves each piece as it is. */
export function joinSpaced(pieces: readonly string[]): string {
  return pieces.reduce(
    (text, next) => `${text}${SCRIPTS_MEET.test(text.slice(-1) + next.charAt(0)) ? ' ' : ''}${next}`,
    '',
  );
}

function joinParts(parts: readonly { value: string }[]): string {
  const pieces = parts.map(({ value }) => value);
  return isChinese() ? joinSpaced(pieces) : pieces.join('');
}

function formatted(value: number, options: Intl.NumberFormatOptions): string {
  const name = JSON.stringify(options);
  return formats.getOrInsertComputed(name, () => new Intl.NumberFormat(locale, options)).format(value);
}

export const number = (value: number): string => formatted(value, { maximumFractionDigits: 0 });
/** Decimal digits, grouped, with none lost. */
export const exact = (digits: string): string => formatted(digits as never, { maximumFractionDigits: 100 });
export const percent = (fraction: number): string => formatted(fraction, { style: 'percent', roundingMode: 'floor' });
export const dollars = (amount: number): string => formatted(amount, { style: 'currency', currency: 'USD' });

/** In powers of 1,000, as network speeds and Google's prices are. */
export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  const scaled = count / 1000 ** power;
  return `${formatted(scaled, { maximumFractionDigits: power > 0 && scaled < 10 ? 1 : 0 })} ${['B', 'KB', 'MB', 'GB', 'TB'][power]!}`;
}

export function distance(metres: number): string {
  const inMetres = Math.round(metres) < 1000;
  const digits = { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: 'morePrecision' } as const;
  return inMetres
    ? `${formatted(metres, { maximumFractionDigits: metres < 10 ? 1 : 0 })} m`
    : `${formatted(metres / 1000, digits)} km`;
}

const UNITS = [
  { unit: 'day', seconds: 86_400, from: 2 * 86_400 },
  { unit: 'hour', seconds: 3600, from: 5400 },
  { unit: 'minute', seconds: 60, from: 90 },
  { unit: 'second', seconds: 1, from: -Infinity },
] as const;

/** A length of time, or a range of them in one unit. */
export function duration(low: number, high = low): string {
  const { unit, seconds } = UNITS.find(({ from }) => high >= from)!;
  const tenths = high / seconds < 10 && unit !== 'second' ? 10 : 1;
  const [from, to] = [low, high].map((each) =>
    Math.max(1 / tenths, Math.round((each / seconds) * tenths) / tenths),
  ) as [number, number];
  const format = new Intl.NumberFormat(locale, { style: 'unit', unit, unitDisplay: 'short' });
  return joinParts(from === to ? format.formatToParts(to) : format.formatRangeToParts(from, to));
}

export function clock(time: number, withSeconds = false): string {
  return new Date(time).toLocaleTimeString(locale, { timeStyle: withSeconds ? 'medium' : 'short' });
}

export function dateAndTime(time: number): string {
  return new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });
}

export function list(items: readonly string[]): string {
  return joinParts(new Intl.ListFormat(locale).formatToParts(items));
}

export const fileName = (file: string): string =>
  isDatabaseUrl(file) ? file.split('?')[0]! : file.split(/[\\/]/).at(-1)!;
