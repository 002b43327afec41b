// strptime and strftime, as Python 2 has them in the C locale. Every time is UTC.
import { excerpt, Failure } from '../../../common/problems.ts';
import type { Timestamp } from '../../datastore/values.ts';
import { clockTime, monthNamed } from '../cells/clock-time.ts';
import { spend, STEP } from './budget.ts';
import { fail, isoText } from './text.ts';

export const TIME_PARTS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond'];

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const DAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const DAY_SECONDS = 86_400;
const short = (name: string): string => name.slice(0, 3);

const SHORTHANDS: Record<string, string> = {
  c: '%a %b %e %H:%M:%S %Y',
  x: '%m/%d/%y',
  D: '%m/%d/%y',
  X: '%H:%M:%S',
  T: '%H:%M:%S',
  R: '%H:%M',
  F: '%Y-%m-%d',
};
const expanded = (format: string): string =>
  format.replace(/%(.)/g, (whole, letter: string) => SHORTHANDS[letter] ?? whole);

const DAY = String.raw`3[01]|[12]\d|0[1-9]|[1-9]| [1-9]`;
const ONE_TO_TWELVE = '1[0-2]|0[1-9]|[1-9]';
const PATTERNS: Record<string, string> = {
  Y: String.raw`\d{4}`,
  y: String.raw`\d\d`,
  m: ONE_TO_TWELVE,
  d: DAY,
  e: DAY,
  j: String.raw`36[0-6]|3[0-5]\d|[12]\d\d|0[1-9]\d|00[1-9]|[1-9]\d|0[1-9]|[1-9]`,
  H: String.raw`2[0-3]|[01]\d|\d`,
  I: ONE_TO_TWELVE,
  M: String.raw`[0-5]\d|\d`,
  S: String.raw`6[01]|[0-5]\d|\d`,
  f: String.raw`\d{1,6}`,
  p: 'AM|PM',
  B: MONTHS.join('|'),
  b: MONTHS.map(short).join('|'),
  A: DAYS.join('|'),
  a: DAYS.map(short).join('|'),
  w: '[0-6]',
  Z: 'UTC|GMT',
};

export function timeReader(format: string): (text: string) => Timestamp {
  const seen = new Set<string>();
  const source = expanded(format).replace(/%([^]?)|\s+|[^]/g, (token, letter?: string) => {
    if (letter === undefined) return token.trim() === '' ? String.raw`\s+` : RegExp.escape(token);
    if (letter === '%') return letter;
    if (!PATTERNS[letter] || seen.size === seen.add(letter).size) return fail('strptime', token);
    return `(?<${letter}>${PATTERNS[letter]})`;
  });
  const pattern = new RegExp(`^${source}`, 'i');
  return (text) => {
    const match = pattern.exec(text);
    const { Y, y, m, B, b = B, e, d = e, j, H, I, p = 'AM', M, S, f } = match?.groups ?? {};
    const year = y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : Number(Y ?? 1900);
    const clock = { hour: I ?? H, meridiem: I && p, minute: M, second: S, fraction: f };
    const [month, day] = j ? [1, 1] : [b ? monthNamed(b) : Number(m ?? 1), Number(d ?? 1)];
    const time = match?.[0] === text ? clockTime(year, month, day, clock) : undefined;
    if (!time) throw new Failure({ code: 'pythonDate', value: excerpt(text), format });
    return { seconds: time.wallSeconds + (Number(j ?? 1) - 1) * DAY_SECONDS, nanos: time.nanos };
  };
}

export function strftime(time: Timestamp, format: string): string {
  spend(format.length * STEP);
  const [Y = '', m = '', d = '', H = '', M = '', S = '', f = '000000'] = isoText(time, ' ').split(/\D/);
  const weekday = new Date(time.seconds * 1000).getUTCDay();
  const [A, B] = [DAYS[weekday]!, MONTHS[Number(m) - 1]!];
  const yearDay = Math.floor((time.seconds - clockTime(Number(Y), 1, 1, {})!.wallSeconds) / DAY_SECONDS);
  const padded = (number: number, width = 2): string => String(number).padStart(width, '0');
  const week = (daysIn: number): string => padded(Math.floor((yearDay + 7 - daysIn) / 7));
  const whole = { Y, m, d, H, M, S, f, A, B, s: String(time.seconds), z: '', Z: '', '%': '%' };
  const shortened = { y: Y.slice(2), a: short(A), b: short(B), e: d.replace(/^0/, ' ') };
  const twelveHour = { I: padded(Number(H) % 12 || 12), p: Number(H) < 12 ? 'AM' : 'PM' };
  const counted = { j: padded(yearDay + 1, 3), w: String(weekday), U: week(weekday), W: week((weekday + 6) % 7) };
  const fields: Record<string, string> = { ...whole, ...shortened, ...twelveHour, ...counted };
  return expanded(format).replace(/%(-?)(.)/g, (token, unpadded: string, letter: string) =>
    unpadded ? (fields[letter]?.replace(/^[0 ]+(?=\d)/, '') ?? token) : (fields[letter] ?? token),
  );
}
