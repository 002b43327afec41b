import { type ClockTime, clockTime, MERIDIEM, monthNamed, type TimeFields, ZONE } from './clock-time.ts';
import { valueOfDigits } from './numbers.ts';

export type DayOrder = 'day-first' | 'month-first';

const TIME = String.raw`(?:(?:T|,?\s+|(?<=[日号일]))(${MERIDIEM})?\s*(\d\d?)[:：时時点](\d\d?)(?:[:：分](\d\d?)(?:[.,](\d{1,9}))?秒?|分)?\s*(${MERIDIEM})?\s*(${ZONE})?)?$`;
const WEEKDAY = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?`;
const ORDINAL = '(?:st|nd|rd|th)?';
const spelling = (date: string): RegExp => new RegExp(`^${date}${TIME}`, 'i');

// Each captures the date's three parts and then the time's. Mixed marks, as in 1-2/2024, are not a date.
const YEAR_FIRST = spelling(
  String.raw`(?=\d{4}(?:-\d+-|/\d+/|\.\s?\d+\.|\s?[年년]))(\d{4})\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?:\s?[日号일])?`,
);
const YEAR_LAST = spelling(String.raw`(?=\d+(?:-\d+-|/\d+/|\.\d+\.))(\d\d?)[-/.](\d\d?)[-/.](\d{4})`);
const DAY_THEN_NAME = spelling(String.raw`${WEEKDAY}(\d\d?)${ORDINAL}[-\s/]([a-z]{3,9})\.?,?[-\s/](\d{4})`);
const NAME_THEN_DAY = spelling(String.raw`${WEEKDAY}([a-z]{3,9})\.?\s(\d\d?)${ORDINAL},?\s(\d{4})`);

/** A date with a two-digit year, which could be in any of several orders and centuries. */
export const SHORT_YEAR = spelling(String.raw`\d\d?(?:/\d\d?/|-\d\d?-|\.\d\d\.|[- ][a-z]{3}[- ])\d\d`);

const timeIn = (match: RegExpExecArray): TimeFields => ({
  meridiem: match[4] ?? match[9],
  hour: match[5],
  minute: match[6],
  second: match[7],
  fraction: match[8],
  zone: match[10],
});

/** Reads the spellings that mean the same everywhere. */
export function readEvidentDate(text: string): ClockTime | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return clockTime(valueOfDigits(match[1]), valueOfDigits(match[2]), valueOfDigits(match[3]), timeIn(match));
  match = DAY_THEN_NAME.exec(text);
  if (match) return clockTime(valueOfDigits(match[3]), monthNamed(match[2]!), valueOfDigits(match[1]), timeIn(match));
  match = NAME_THEN_DAY.exec(text);
  return match
    ? clockTime(valueOfDigits(match[3]), monthNamed(match[1]!), valueOfDigits(match[2]), timeIn(match))
    : undefined;
}

/** Reads a date such as 03/04/2021 in the given order. */
export function readYearLastDate(text: string, order: DayOrder): ClockTime | undefined {
  const match = YEAR_LAST.exec(text);
  if (!match) return undefined;
  const [month, day] = order === 'month-first' ? [match[1], match[2]] : [match[2], match[1]];
  return clockTime(valueOfDigits(match[3]), valueOfDigits(month), valueOfDigits(day), timeIn(match));
}
