import type { Int64 } from '../../../common/int64.ts';
import { parseKeyPath } from '../../../common/key-path.ts';
import type { PropertyRule, PropertyType } from '../../../common/mapping.ts';
import { excerpt, type Problem } from '../../../common/problems.ts';
import type { DecimalMark } from '../../../common/reading.ts';
import { checkValue } from '../../datastore/limits.ts';
import { makeValue, type Partition, type Value } from '../../datastore/values.ts';
import type { ClockTime } from './clock-time.ts';
import { compileDatePattern, readUnixTime } from './date-patterns.ts';
import { readEvidentDate, readYearLastDate } from './date-spellings.ts';
import { readPair } from './geo.ts';
import { readJson } from './json.ts';
import { dependsOnMark, doubleOf, integerOf, plainNumber, specialDouble } from './numbers.ts';
import { zoneNamed } from './zones.ts';

/** What a file says about how its cells are written, for rules that do not say themselves. */
export interface Habits {
  /** The mark that the user fixed. */
  readonly decimal: DecimalMark | undefined;
  /** How to read "1.395" and "1,395" otherwise; undefined where that would be a guess. */
  readonly threeDigitsAfter: { readonly '.': DecimalMark | undefined; readonly ',': DecimalMark | undefined };
  readonly dateFormat: string | undefined;
  readonly zone: string;
}

export interface CellContext extends Habits {
  readonly partition: Partition;
  /** Called when a timestamp loses its nanoseconds. */
  readonly onTimeCut: () => void;
}

/** Converts a cell that is not empty. */
export type CellConverter = (text: string) => Value | Problem;

type Rule = Omit<PropertyRule, 'name'> & { readonly indexed: boolean };

const FIRST_SECOND = -62_135_596_800;
const LAST_SECOND = 253_402_300_799;
const BOOLEANS = new Map([
  ...['true', 't', 'yes', 'y', '1', '是'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0', '否'].map((word) => [word, false] as const),
]);

const misfit = (type: PropertyType, text: string): Problem => ({ code: 'doesNotFit', type, value: excerpt(text) });
const checked = (value: Value): Value | Problem => checkValue(value) ?? value;

/** With no mark fixed, a cell is read by whichever mark makes it a number. */
function numberReader(
  type: 'integer' | 'double',
  rule: Pick<Rule, 'decimal'>,
  habits: Habits,
): (text: string) => string | Problem {
  const fixed = rule.decimal ?? habits.decimal;
  return (text) => {
    let mark = fixed;
    if (!mark && dependsOnMark(text)) {
      mark = habits.threeDigitsAfter[text.at(-4) as '.' | ','];
      if (!mark) return { code: 'ambiguousNumber', value: text };
    }
    const plain = plainNumber(text, mark ?? 'point') ?? (mark ? undefined : plainNumber(text, 'comma'));
    return plain ?? (/^-?0\d+$/.test(text) ? { code: 'leadingZero', value: excerpt(text) } : misfit(type, text));
  };
}

export function doubleReader(rule: Pick<Rule, 'decimal'>, habits: Habits): (text: string) => number | Problem {
  const read = numberReader('double', rule, habits);
  return (text) => {
    const plain = read(text);
    if (typeof plain !== 'string') return specialDouble(text) ?? plain;
    return doubleOf(plain) ?? { code: 'tooManyDigits', value: excerpt(text) };
  };
}

export function readId(text: string): Int64 | Problem {
  const digits = text.trim();
  const id = /^[1-9]\d*$/.test(digits) ? integerOf(digits) : undefined;
  return id ?? { code: 'notAnId', value: excerpt(text) };
}

function clockReader(
  format: string | undefined,
  fileFormat?: string,
): (text: string) => ClockTime | Problem | undefined {
  if (!format && fileFormat) {
    // A format for the whole file leaves its other date columns readable.
    const read = clockReader(fileFormat);
    return (text) => read(text) ?? readEvidentDate(text);
  }
  if (format === 'unix-seconds' || format === 'unix-millis') {
    return (text) => readUnixTime(text, format === 'unix-millis' ? 3 : 0) ?? readEvidentDate(text);
  }
  if (format === 'day-first' || format === 'month-first') {
    return (text) => readYearLastDate(text, format) ?? readEvidentDate(text);
  }
  if (format) {
    const read = compileDatePattern(format);
    // A download writes RFC 3339 whatever the pattern, and must be read back by the same mapping.
    return (text) => read(text) ?? (text.endsWith('Z') ? readEvidentDate(text) : undefined);
  }
  return (text) => {
    const evident = readEvidentDate(text);
    if (evident) return evident;
    const dayFirst = readYearLastDate(text, 'day-first');
    const monthFirst = readYearLastDate(text, 'month-first');
    const ambiguous = dayFirst && monthFirst && dayFirst.wallSeconds !== monthFirst.wallSeconds;
    return ambiguous ? { code: 'ambiguousDate', value: text } : (dayFirst ?? monthFirst);
  };
}

function decodeBlob(text: string, encoding: Rule['encoding'] = 'base64'): Buffer | undefined {
  if (encoding === 'text' || encoding === 'file') return Buffer.from(text);
  const digits = text.replace(/\s/g, '');
  const bytes = Buffer.from(digits, encoding);
  // Node's decoders pass over what they cannot read, so the result is checked by encoding it again.
  if (encoding === 'hex') return bytes.length * 2 === digits.length ? bytes : undefined;
  const urlSafe = digits
    .replace(/={1,2}$/, '')
    .replaceAll('+', '-')
    .replaceAll('/', '_');
  return bytes.toString('base64url') === urlSafe ? bytes : undefined;
}

const CONVERTERS: Record<PropertyType, (rule: Rule, context: CellContext) => CellConverter> = {
  string:
    ({ indexed }) =>
    (text) =>
      checked(makeValue('string', text, indexed)),

  integer(rule, context) {
    const read = numberReader('integer', rule, context);
    return (text) => {
      const plain = read(text.trim());
      if (typeof plain !== 'string') return plain;
      const integer = integerOf(plain);
      if (integer !== undefined) return makeValue('integer', integer, rule.indexed);
      if (/e/i.test(plain)) return { code: 'roundedBySpreadsheet', value: excerpt(text) };
      return /^-?\d{19,}$/.test(plain) ? { code: 'tooManyDigits', value: excerpt(text) } : misfit('integer', text);
    };
  },

  double(rule, context) {
    const read = doubleReader(rule, context);
    return (text) => {
      const double = read(text.trim());
      return typeof double === 'number' ? makeValue('double', double, rule.indexed) : double;
    };
  },

  boolean:
    ({ indexed }) =>
    (text) => {
      const boolean = BOOLEANS.get(text) ?? BOOLEANS.get(text.trim().toLowerCase());
      return boolean === undefined ? misfit('boolean', text) : makeValue('boolean', boolean, indexed);
    },

  timestamp(rule, context) {
    const read = clockReader(rule.format, context.dateFormat);
    const zoneName = rule.zone ?? context.zone;
    const zone = zoneNamed(zoneName);
    return (text) => {
      const time = read(text.trim()) ?? misfit('timestamp', text);
      if ('code' in time) return time;
      const seconds = time.offset === undefined ? zone(time.wallSeconds) : time.wallSeconds - time.offset;
      if (seconds === undefined) return { code: 'skippedTime', value: text, zone: zoneName };
      if (seconds < FIRST_SECOND || seconds > LAST_SECOND) return misfit('timestamp', text);
      if (time.nanos % 1000 !== 0) context.onTimeCut();
      return makeValue('timestamp', { seconds, nanos: time.nanos - (time.nanos % 1000) }, rule.indexed);
    };
  },

  geo:
    ({ indexed, order }) =>
    (text) => {
      const pair = readPair(text.trim());
      if (!pair) return misfit('geo', text);
      if (order === 'longitude-first') pair.reverse();
      return checked(makeValue('geo', { latitude: pair[0], longitude: pair[1] }, indexed));
    },

  key:
    ({ indexed, kind, by }, { partition }) =>
    (text) => {
      const id = by === 'id' ? readId(text) : text;
      if (typeof id === 'object') return id;
      const path = kind ? [{ kind, id }] : parseKeyPath(text.trim());
      return path ? checked(makeValue('key', { partition, path }, indexed)) : misfit('key', text);
    },

  blob:
    ({ indexed, encoding }) =>
    (text) => {
      const bytes = decodeBlob(text, encoding);
      return bytes ? checked(makeValue('blob', bytes, indexed)) : misfit('blob', text);
    },

  json:
    ({ indexed }) =>
    (text) =>
      readJson(text, indexed),
};

export function cellConverter(rule: Rule, context: CellContext): CellConverter {
  const { type, meaning } = rule;
  const convert = CONVERTERS[type](rule, context);
  if (meaning === undefined || type === 'json') return convert;
  return (text) => {
    const value = convert(text);
    return 'code' in value ? value : makeValue(value.type, value.value, value.indexed, meaning);
  };
}
