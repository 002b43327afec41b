// Python's str() and repr(), and the checks that quote a value when it does not suit.
import { isUtf8 } from 'node:buffer';
import { formatKeyPath } from '../../../common/key-path.ts';
import { excerpt, Failure } from '../../../common/problems.ts';
import { urlsafeKey } from '../../datastore/urlsafe-key.ts';
import { timestampText } from '../../datastore/value-text.ts';
import type { Timestamp, Value } from '../../datastore/values.ts';
import { deeper, spend, STEP } from './budget.ts';
import { isBytes, isDict, isList, plain, type Py, PyObject, Stored } from './values.ts';

export const USER_MEANING = 20;

/** As few digits as give the number back, where Python 2's str() kept twelve. */
export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value < 0 ? '-inf' : 'inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) >= 1e16 || Math.abs(value) < 1e-4) return withLongExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export const withLongExponent = (text: string): string => text.replace(/(?<=e[-+])\d$/, '0$&');

export function isoText(time: Timestamp, separator: string): string {
  const fraction = time.nanos < 1000 ? '' : `.${String(Math.floor(time.nanos / 1000)).padStart(6, '0')}`;
  return (
    timestampText(time)
      .slice(0, 19)
      .replace('T', () => separator) + fraction
  );
}

export function emailOf({ type, value, meaning }: Value): string | undefined {
  const email = type === 'entity' && meaning === USER_MEANING ? value.properties.get('email') : undefined;
  return email?.type === 'string' ? email.value : undefined;
}

export function str(given: Py): string {
  const value = plain(given);
  if (typeof value === 'string' || isBytes(value)) return textOf(value, 'str');
  if (typeof value === 'bigint') return String(value);
  if (!(value instanceof Stored)) return repr(value);
  const { type, value: content } = value.value;
  if (type === 'timestamp') return isoText(content, ' ');
  if (type === 'key') return urlsafeKey(content);
  if (type === 'geo') return `${floatText(content.latitude)},${floatText(content.longitude)}`;
  return emailOf(value.value) ?? fail('str', value);
}

const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };

function quoted(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(quote === '"' ? /[^ -~]|\\/gu : /[^ -~]|['\\]/gu, (character) => {
    spend(STEP);
    const code = character.codePointAt(0)!;
    if (/[ -~\n\r\t]/.test(character)) return `\\${ESCAPES[character] ?? character}`;
    const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${letter}${code.toString(16).padStart(width, '0')}`;
  });
  spend(escaped.length);
  return quote + escaped + quote;
}

/** As values from Datastore were shown: text is `u'a'` and an integer is `1L`. */
export function repr(given: Py): string {
  const value = plain(given);
  spend(STEP);
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return floatText(value);
  if (typeof value === 'string') return `u${quoted(value)}`;
  if (isBytes(value)) return quoted(value.toString('latin1'));
  if (value instanceof PyObject) return value.name;
  if (value instanceof Stored) return storedRepr(value);
  const text =
    typeof value === 'bigint'
      ? `${value}L`
      : deeper(() => {
          if (isDict(value)) return `{${[...value].map((pair) => pair.map(repr).join(': ')).join(', ')}}`;
          const items = value.map(repr).join(', ');
          return Object.isFrozen(value) ? `(${items}${value.length === 1 ? ',' : ''})` : `[${items}]`;
        });
  spend(text.length);
  return text;
}

function storedRepr(stored: Stored): string {
  const { type, value } = stored.value;
  if (type === 'geo') return `datastore_types.GeoPt(${floatText(value.latitude)}, ${floatText(value.longitude)})`;
  if (type === 'key') {
    const path = value.path.flatMap(({ kind, id }) => [kind, typeof id === 'string' ? id : BigInt(id ?? 0)]);
    const { project, namespace } = value.partition;
    const place = `_app=${repr(project)}${namespace && `, namespace=${repr(namespace)}`}`;
    return `datastore_types.Key.from_path(${path.map(repr).join(', ')}, ${place})`;
  }
  if (type !== 'timestamp') return `users.User(email=${quoted(str(stored))})`;
  const parts = isoText(value, ' ').split(/\D/).map(Number);
  return `datetime.datetime(${(parts.length === 6 && parts[5] === 0 ? parts.slice(0, 5) : parts).join(', ')})`;
}

/** A value as a message quotes it. */
export function shown(given: Py): string {
  const value = plain(given);
  if (typeof value === 'string') return `"${excerpt(value)}"`;
  if (typeof value === 'bigint') return excerpt(String(value));
  if (isBytes(value)) return excerpt(repr(value.subarray(0, 100)));
  if (isList(value)) return value.length === 0 ? '[]' : '[…]';
  if (isDict(value)) return '{…}';
  if (value instanceof Stored && value.value.type === 'entity') return emailOf(value.value) ?? '{…}';
  if (value instanceof Stored && value.value.type === 'key') return excerpt(formatKeyPath(value.value.value.path));
  return excerpt(str(value));
}

/** Where Python would raise a TypeError or a ValueError. */
export function fail(operation: string, ...values: readonly Py[]): never {
  throw new Failure({ code: 'pythonRefuses', operation, values: values.slice(0, 6).map(shown).join(', ') });
}

export function textOf(given: Py | undefined, operation: string): string {
  const value = plain(given ?? null);
  if (typeof value === 'string') return value;
  return isBytes(value) && isUtf8(value) ? value.toString() : fail(operation, value);
}

export function indexOf(given: Py | undefined, operation: string): number {
  const value = plain(given ?? null);
  return typeof value === 'bigint' || typeof value === 'boolean' ? Number(value) : fail(operation, value);
}

export function itemsOf(given: Py, operation: string): readonly Py[] {
  const value = plain(given);
  if (isList(value)) return value;
  const dict = value instanceof PyObject ? value.has.items : value;
  if (isDict(dict)) {
    spend(dict.size * STEP);
    return [...dict.keys()];
  }
  const text = textOf(value, operation);
  spend(text.length * STEP);
  return Array.from(text);
}
