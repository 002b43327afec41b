import type { Timestamp } from './values.ts';

const TWO_DIGITS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, '0'));

/** RFC 3339 in UTC, with as many groups of three decimals as it needs. */
export function timestampText({ seconds, nanos }: Timestamp): string {
  const fraction =
    nanos === 0
      ? ''
      : `.${String(nanos)
          .padStart(9, '0')
          .replace(/(000)+$/, '')}`;
  // Several times quicker than toISOString.
  const at = new Date(seconds * 1000);
  const date = `${String(at.getUTCFullYear()).padStart(4, '0')}-${TWO_DIGITS[at.getUTCMonth() + 1]!}-${TWO_DIGITS[at.getUTCDate()]!}`;
  return `${date}T${TWO_DIGITS[at.getUTCHours()]!}:${TWO_DIGITS[at.getUTCMinutes()]!}:${TWO_DIGITS[at.getUTCSeconds()]!}${fraction}Z`;
}

/** RFC 3339, or a date alone. Cut to microseconds, as Datastore does. */
export function timestampFromText(text: string): Timestamp | undefined {
  const [, date, time = '00:00:00', fraction = '', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[-+]\d\d:\d\d)?)?$/i.exec(text) ?? [];
  const seconds = Date.parse(`${date}T${time}${zone.toUpperCase()}`) / 1000;
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(seconds) || !new Date(`${date}T00:00Z`).toISOString().startsWith(date!) || date!.startsWith('0000'))
    return undefined;
  return { seconds, nanos: Number(fraction.padEnd(6, '0').slice(0, 6)) * 1000 };
}

/** As `String`, but several times quicker for numbers that seldom recur, each of which that would keep in a cache. */
export const numberText = (value: number | bigint): string =>
  Number.isFinite(value) ? JSON.stringify(value) : String(value);

/** The shortest text that gives the double back, and that nothing could take for an integer. */
export function doubleText(value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  return Number.isInteger(value) && Math.abs(value) < 1e21
    ? Math.abs(value) < 1e15
      ? `${numberText(value)}.0`
      : value.toExponential()
    : numberText(value);
}
