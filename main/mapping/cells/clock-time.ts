import { valueOfDigits } from './numbers.ts';

/** A date and time as written, before any zone is applied. */
export interface ClockTime {
  /** Seconds since 1970 on the writer's own clock. */
  readonly wallSeconds: number;
  readonly nanos: number;
  /** Seconds ahead of UTC, where the text says. */
  readonly offset: number | undefined;
}

export interface TimeFields {
  hour?: string | undefined;
  minute?: string | undefined;
  second?: string | undefined;
  fraction?: string | undefined;
  meridiem?: string | undefined;
  zone?: string | undefined;
}

export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const DAYS_BEFORE_1970 = 719_162;

export const MERIDIEM = String.raw`[ap]\.?m\.?|[上下]午|午[前後]|오[전후]`;
export const ZONE = String.raw`Z|(?:UTC|GMT)(?:[-+]\d\d?(?::?\d\d)?)?|[-+]\d\d(?::?\d\d)?`;

/** 1 to 12, or 0 for a word that is no month. */
export function monthNamed(word: string): number {
  const lower = word.toLowerCase();
  return MONTHS.findIndex((month) => month === lower || (lower.length <= 4 && month.startsWith(lower))) + 1;
}

function offsetOf(zone: string): number {
  if (zone.length === 1) return 0;
  const [, sign, hours = 0, minutes = 0] = /([-+])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
  const valid = Number(hours) <= 18 && Number(minutes) < 60;
  return valid ? (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60) : NaN;
}

/** Undefined for a date or time that does not exist, such as 30 February. */
export function clockTime(year: number, month: number, day: number, time: TimeFields): ClockTime | undefined {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (year < 1 || day < 1 || day > (month === 2 && !isLeap ? 28 : (DAYS_IN_MONTH[month - 1] ?? 0))) return undefined;
  let hour = valueOfDigits(time.hour);
  if (time.meridiem) {
    if (hour < 1 || hour > 12) return undefined;
    hour = (hour % 12) + (/[p下後후]/i.test(time.meridiem) ? 12 : 0);
  }
  const minute = valueOfDigits(time.minute);
  const second = valueOfDigits(time.second);
  const offset = time.zone === undefined ? undefined : offsetOf(time.zone);
  if (hour > 23 || minute > 59 || second > 59 || Number.isNaN(offset)) return undefined;
  const years = year - 1;
  const leapDays =
    Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400) + (isLeap && month > 2 ? 1 : 0);
  const days = years * 365 + leapDays + DAYS_BEFORE_MONTH[month - 1]! + day - 1 - DAYS_BEFORE_1970;
  return {
    wallSeconds: days * 86_400 + hour * 3600 + minute * 60 + second,
    nanos: time.fraction ? valueOfDigits(time.fraction) * 10 ** (9 - time.fraction.length) : 0,
    offset,
  };
}
