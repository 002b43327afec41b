import { Failure } from '../../../common/problems.ts';
import type { Timestamp } from '../../datastore/values.ts';
import { MONTHS } from '../cells/clock-time.ts';
import { DATE_TOKEN } from '../cells/date-patterns.ts';
import { offsetsIn } from '../cells/zones.ts';

const DAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');

/** `wall` shows the zone's clock in its UTC fields. */
type Field = (wall: Date, nanos: number, offset: number) => string;

const padded = (number: number, width: number): string => String(number).padStart(width, '0');
const named = (word: string, isFull: boolean): string => word[0]!.toUpperCase() + word.slice(1, isFull ? undefined : 3);

function offsetText(offset: number, separator: string): string {
  const minutes = Math.floor(Math.abs(offset) / 60);
  return `${offset < 0 ? '-' : '+'}${padded(Math.floor(minutes / 60), 2)}${separator}${padded(minutes % 60, 2)}`;
}

function fieldOf(token: string): Field | undefined {
  const { length } = token;
  if (/^(?:yyyy|uuuu)$/.test(token)) return (wall) => padded(wall.getUTCFullYear(), 4);
  if (token === 'yy') return (wall) => padded(wall.getUTCFullYear() % 100, 2);
  if (/^MM?$/.test(token)) return (wall) => padded(wall.getUTCMonth() + 1, length);
  if (/^MMMM?$/.test(token)) return (wall) => named(MONTHS[wall.getUTCMonth()]!, length === 4);
  if (/^dd?$/.test(token)) return (wall) => padded(wall.getUTCDate(), length);
  if (/^HH?$/.test(token)) return (wall) => padded(wall.getUTCHours(), length);
  if (/^hh?$/.test(token)) return (wall) => padded(wall.getUTCHours() % 12 || 12, length);
  if (/^mm?$/.test(token)) return (wall) => padded(wall.getUTCMinutes(), length);
  if (/^ss?$/.test(token)) return (wall) => padded(wall.getUTCSeconds(), length);
  if (/^S{1,9}$/.test(token)) return (_, nanos) => padded(nanos, 9).slice(0, length);
  if (token === 'a') return (wall) => (wall.getUTCHours() < 12 ? 'AM' : 'PM');
  if (/^E+$/.test(token)) return (wall) => named(DAYS[wall.getUTCDay()]!, length > 3);
  if (/^X+$/.test(token)) return (_, __, offset) => (offset === 0 ? 'Z' : offsetText(offset, length > 2 ? ':' : ''));
  return /^Z+$/.test(token) ? (_, __, offset) => offsetText(offset, '') : undefined;
}

function unixText({ seconds, nanos }: Timestamp, decimals: number): string {
  const micros = BigInt(seconds) * 1_000_000n + BigInt(Math.floor(nanos / 1000));
  const digits = String(micros < 0 ? -micros : micros).padStart(decimals + 1, '0');
  return `${micros < 0 ? '-' : ''}${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`.replace(/\.?0*$/, '');
}

/** The patterns that dates are read by, run backwards. */
export function compileDateFormat(pattern: string, zone = 'UTC'): (time: Timestamp) => string {
  if (pattern === 'unix-seconds' || pattern === 'unix-millis')
    return (time) => unixText(time, pattern === 'unix-seconds' ? 6 : 3);
  const parts = Array.from(pattern.matchAll(DATE_TOKEN), ([token, quoted, letter]): Field => {
    const field = letter ? fieldOf(token) : () => (quoted === undefined ? token : quoted || "'");
    if (!field) throw new Failure({ code: 'badOutputFormat', pattern });
    return field;
  });
  const offsetAt = offsetsIn(zone);
  // An offset is written in whole minutes, so the clock beside it must be too. Some before 1972 were not.
  const showsOffset = /[XZ]/.test(pattern.replace(/'[^']*'/g, ''));
  return ({ seconds, nanos }) => {
    const offset = showsOffset ? Math.trunc(offsetAt(seconds) / 60) * 60 : offsetAt(seconds);
    const wall = new Date((seconds + offset) * 1000);
    return parts.map((part) => part(wall, nanos, offset)).join('');
  };
}
