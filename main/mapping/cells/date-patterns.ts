import { Failure } from '../../../common/problems.ts';
import { type ClockTime, clockTime, MERIDIEM, monthNamed, ZONE } from './clock-time.ts';

/** The letters of Unicode's date patterns, as Java and spreadsheets use them. */
const FIELDS: readonly (readonly [token: RegExp, capture: string])[] = [
  [/^(?:yyyy|uuuu)$/, String.raw`(?<year>\d{4})`],
  [/^yy$/, String.raw`(?<shortYear>\d\d)`],
  [/^MM?$/, String.raw`(?<month>\d\d?)`],
  [/^MMMM?$/, '(?<monthName>[a-z]{3,9})'],
  [/^dd?$/, String.raw`(?<day>\d\d?)`],
  [/^(?:HH?|hh?)$/, String.raw`(?<hour>\d\d?)`],
  [/^mm?$/, String.raw`(?<minute>\d\d?)`],
  [/^ss?$/, String.raw`(?<second>\d\d?)`],
  [/^S+$/, String.raw`(?<fraction>\d{1,9})`],
  [/^a$/, `(?<meridiem>${MERIDIEM})`],
  [/^(?:X+|Z+)$/, `(?<zone>${ZONE})`],
  [/^E+$/, '[a-z]{3,9}'],
];

/** Quoted text, a run of one letter, or any other character. */
export const DATE_TOKEN = /'([^']*)'|([A-Za-z])\2*|[^]/g;

/** As in POSIX: 69 is 1969 and 68 is 2068. */
const fullYear = (short: number): number => short + (short < 69 ? 2000 : 1900);

export function compileDatePattern(pattern: string): (text: string) => ClockTime | undefined {
  const invalid = new Failure({ code: 'badDatePattern', pattern });
  const source = pattern.replace(DATE_TOKEN, (token, quoted?: string, letter?: string) => {
    if (!letter) return RegExp.escape(quoted === undefined ? token : quoted || "'");
    const field = FIELDS.find(([known]) => known.test(token));
    if (!field) throw invalid;
    return field[1];
  });
  const captured = [...source.matchAll(/\(\?<(\w+)>/g)].map(([, name]) => name);
  const lacksYear = !captured.includes('year') && !captured.includes('shortYear');
  const skipsMonth = captured.includes('day') && !captured.includes('month') && !captured.includes('monthName');
  if (lacksYear || skipsMonth || new Set(captured).size < captured.length) throw invalid;

  const expression = new RegExp(`^${source}$`, 'i');
  return (text) => {
    const fields = expression.exec(text)?.groups;
    if (!fields) return undefined;
    const year = fields.year ? Number(fields.year) : fullYear(Number(fields.shortYear));
    const month = fields.monthName ? monthNamed(fields.monthName) : Number(fields.month ?? 1);
    return clockTime(year, month, Number(fields.day ?? 1), fields);
  };
}

/** Reads a count of seconds or milliseconds since 1970. */
export function readUnixTime(text: string, unitDigits: 0 | 3): ClockTime | undefined {
  const [, whole, fraction = ''] = /^(-?\d{1,15})(?:\.(\d{1,6}))?$/.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const nanos = BigInt(whole + fraction.padEnd(9 - unitDigits, '0'));
  const rest = ((nanos % 1_000_000_000n) + 1_000_000_000n) % 1_000_000_000n;
  return { wallSeconds: Number((nanos - rest) / 1_000_000_000n), nanos: Number(rest), offset: 0 };
}
