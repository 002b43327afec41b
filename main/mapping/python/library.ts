// The parts of Python's standard library that configs use. None of them touches a file, the network or the process.
import { hash } from 'node:crypto';
import { parse } from 'lossless-json';
import { excerpt, Failure } from '../../../common/problems.ts';
import { makeValue, type Timestamp } from '../../datastore/values.ts';
import { clockTime } from '../cells/clock-time.ts';
import { deeper, spend, STEP } from './budget.ts';
import { literalEval, toFloat, toInteger } from './builtins.ts';
import { define, defineAll } from './functions.ts';
import { bytesIn, fromBase64, text, TEXT_METHODS } from './text-methods.ts';
import { order } from './operators.ts';
import { re } from './patterns.ts';
import { fail, floatText, indexOf, itemsOf, str } from './text.ts';
import { TIME_PARTS, timeReader } from './time.ts';
import { isDict, isList, isTrue, moduleOf, plain, type Py, type PyObject, Stored } from './values.ts';

export const storedTime = (time: Timestamp): Stored => new Stored(makeValue('timestamp', time));

function fromJson(json: unknown): Py {
  if (json === null || typeof json !== 'object') return json as Py;
  return deeper(() =>
    Array.isArray(json)
      ? json.map(fromJson)
      : new Map(Object.entries(json).map(([name, item]) => [name, fromJson(item)])),
  );
}

function loads(source: Py): Py {
  let json: unknown;
  try {
    json = parse(text(source), null, (digits) => (/^-?\d+$/.test(digits) ? toInteger(digits) : Number(digits)));
  } catch {
    throw new Failure({ code: 'notJson', value: excerpt(text(source)) });
  }
  return fromJson(json);
}

function dumps(whole: Py, asciiOnly: Py = true, separators: Py = [', ', ': '], sortKeys: Py = false): string {
  const [comma = '', colon = ''] = itemsOf(separators, 'dumps').map(text);
  const paidFor = (piece: string): string => (spend(STEP + piece.length + comma.length + colon.length), piece);
  const write = (given: Py): string => {
    const value = plain(given);
    if (isList(value)) return paidFor(deeper(() => `[${value.map(write).join(comma)}]`));
    if (isDict(value)) {
      const pairs = isTrue(sortKeys) ? [...value].sort(([a], [b]) => order(a, b)) : [...value];
      const member = ([name, item]: [Py, Py]): string =>
        write(typeof name === 'string' ? name : write(name)) + colon + write(item);
      return paidFor(deeper(() => `{${pairs.map(member).join(comma)}}`));
    }
    if (typeof value === 'number') return paidFor(Number.isFinite(value) ? floatText(value) : String(value));
    if (value === null || typeof value === 'boolean' || typeof value === 'bigint') return paidFor(String(value));
    if (value instanceof Stored) return fail('json.dumps', value);
    const quoted = JSON.stringify(text(value));
    const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return paidFor(isTrue(asciiOnly) ? quoted.replace(/[^ -~]/g, escaped) : quoted);
  };
  return write(whole);
}

function fromTimestamp(given: Py): Py {
  const micros = Math.round(toFloat(typeof given === 'string' ? fail('utcfromtimestamp', given) : given) * 1e6);
  const seconds = Math.floor(micros / 1e6);
  const year = new Date(seconds * 1000).getUTCFullYear();
  return year >= 1 && year <= 9999
    ? storedTime({ seconds, nanos: (micros - seconds * 1e6) * 1000 })
    : fail('utcfromtimestamp', given);
}

function datetime(...parts: (Py | undefined)[]): Py {
  const [year = 0, month = 0, day = 0, ...clock] = TIME_PARTS.map((_, at) => indexOf(parts[at] ?? 0n, 'datetime'));
  const [hour, minute, second, micros] = clock.map(String);
  const isInRange = year <= 9999 && clock.every((part) => part >= 0 && part < 1e6);
  const time = isInRange && clockTime(year, month, day, { hour, minute, second, fraction: micros!.padStart(6, '0') });
  return time
    ? storedTime({ seconds: time.wallSeconds, nanos: time.nanos })
    : fail('datetime', ...parts.map((part) => part ?? 0n));
}

const json = moduleOf(
  'json',
  defineAll({ 'loads(s)': loads, 'dumps(obj, ensure_ascii?, separators?, sort_keys?)': dumps }),
);

const digest = (algorithm: string): PyObject =>
  define(`${algorithm}(string)`, (given: Py) => {
    const bytes = hash(algorithm, bytesIn(given), 'buffer');
    return moduleOf(algorithm, defineAll({ 'digest()': () => bytes, 'hexdigest()': () => bytes.toString('hex') }));
  });

/** A missing blob is written as an empty cell, where Python would have ended the run. */
const toBase64 = (given: Py): string => (given === null ? '' : bytesIn(given).toString('base64'));

export const LIBRARY: Readonly<Record<string, PyObject>> = {
  re,
  json,
  simplejson: json,
  'django.utils.simplejson': json,
  ast: moduleOf('ast', { literal_eval: literalEval }),
  string: moduleOf('string', TEXT_METHODS),
  hashlib: moduleOf('hashlib', { md5: digest('md5'), sha1: digest('sha1'), sha256: digest('sha256') }),
  base64: moduleOf(
    'base64',
    defineAll({
      'b64encode(s)': toBase64,
      'b64decode(s)': fromBase64,
      'urlsafe_b64encode(s)': (given: Py) => toBase64(given).replaceAll('+', '-').replaceAll('/', '_'),
      'urlsafe_b64decode(s)': (given: Py) => fromBase64(str(given).replaceAll('-', '+').replaceAll('_', '/')),
    }),
  ),
  datetime: moduleOf('datetime', {
    datetime: define('datetime(year, month, day, hour?, minute?, second?, microsecond?)', datetime, {
      members: defineAll({
        'strptime(string, format)'(given: Py, format: Py) {
          spend(text(format).length * STEP * STEP);
          return storedTime(timeReader(text(format))(text(given)));
        },
        'utcfromtimestamp(timestamp)': fromTimestamp,
        'fromtimestamp(timestamp)': fromTimestamp,
      }),
    }),
  }),
};
