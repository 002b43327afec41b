// What follows a dot: the methods of text, lists and dicts, and the attributes of Datastore's types.
import { encodingNamed, outputEncodingNamed } from '../../../common/encodings.ts';
import { Failure } from '../../../common/problems.ts';
import { makeValue, type Key } from '../../datastore/values.ts';
import { decodeStrictly, encodeLoosely, firstUnencodable } from '../../formats/text.ts';
import { spend, STEP } from './budget.ts';
import { absent, braceFormat } from './formatting.ts';
import { defineAll, invoke } from './functions.ts';
import { dictIn, dictKey } from './operators.ts';
import { emailOf, fail, indexOf, isoText, itemsOf, shown, textOf } from './text.ts';
import { strftime, TIME_PARTS } from './time.ts';
import { bytesOf, equal, isBytes, isList, own, plain, type Py, PyObject, Stored, tuple } from './values.ts';

const SPACE =
  '\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u180e\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';
const WORD = new RegExp(`[^${SPACE}]+`, 'g');

export const text = (value: Py | undefined): string => textOf(value, 'str');
export const bytesIn = (value: Py): Buffer => (isBytes(plain(value)) ? (plain(value) as Buffer) : bytesOf(text(value)));

export function stripped(self: Py, characters: Py = null, sides = 'lr'): string {
  const [whole, unwanted] = [text(self), characters === null ? SPACE : text(characters)];
  let [start, end] = [0, whole.length];
  const set = new Set(unwanted);
  const first = (): string => String.fromCodePoint(whole.codePointAt(start)!);
  const last = (): string => whole.slice(end - (whole.codePointAt(end - 2)! > 0xffff ? 2 : 1), end);
  while (sides.includes('l') && start < end && set.has(first())) start += first().length;
  while (sides.includes('r') && start < end && set.has(last())) end -= last().length;
  return whole.slice(start, end);
}

export function split(self: Py, separator: Py = null, limit: Py = -1n): string[] {
  const whole = text(self);
  const most = indexOf(limit, 'split') < 0 ? Infinity : indexOf(limit, 'split');
  if (separator === null) {
    const words = [...whole.matchAll(WORD)];
    return words.slice(0, most + 1).map((word, at) => (at === most ? whole.slice(word.index) : word[0]));
  }
  const parts = whole.split(text(separator) || fail('split', separator));
  return parts.length > most ? [...parts.slice(0, most), parts.slice(most).join(text(separator))] : parts;
}

export function join(separator: Py, items: Py): string {
  const parts = itemsOf(items, 'join').map((item) => textOf(item, 'join'));
  spend(parts.reduce((size, part) => size + part.length + text(separator).length, 0));
  return parts.join(text(separator));
}

/** Characters outside the alphabet are dropped, and the padding must be there. */
export function fromBase64(value: Py): Buffer {
  const digits = text(value).replace(/[^A-Za-z\d+/=]/g, '');
  const [, body = '', padding = ''] = /^([^=]*)(=*)$/.exec(digits) ?? fail('base64', value);
  const needed = (4 - (body.length % 4)) % 4;
  return needed === 3 || padding.length < needed ? fail('base64', value) : Buffer.from(body, 'base64');
}

function encode(self: Py, codec: Py = 'ascii', errors: Py = 'strict'): Py {
  if (codec === 'base64')
    return bytesIn(self)
      .toString('base64')
      .replace(/.{1,76}/g, '$&\n');
  if (codec === 'hex') return bytesIn(self).toString('hex');
  const encoding = outputEncodingNamed(text(codec)) ?? fail('encode', codec);
  if (firstUnencodable(text(self), encoding) === undefined) return Buffer.from(encodeLoosely(text(self), encoding));
  if (errors !== 'ignore' && errors !== 'replace') return fail('encode', self, codec);
  const kept = (itemsOf(self, 'encode') as string[]).map((character) =>
    firstUnencodable(character, encoding) ? (errors === 'ignore' ? '' : '?') : character,
  );
  return Buffer.from(encodeLoosely(kept.join(''), encoding));
}

export function decode(self: Py, codec: Py = 'utf-8'): Py {
  if (codec === 'base64') return fromBase64(self);
  if (codec === 'hex')
    return /^(?:[\da-f]{2})*$/i.test(text(self)) ? Buffer.from(text(self), 'hex') : fail('hex', self);
  const [value, encoding] = [plain(self), encodingNamed(text(codec)) ?? fail('decode', codec)];
  // A cell has been decoded already.
  if (!isBytes(value)) return text(value);
  if (outputEncodingNamed(text(codec)) === 'iso-8859-1') return value.toString('latin1');
  return decodeStrictly(value, encoding) ?? fail('decode', self, codec);
}

/** Python 2 changes case a character at a time, and leaves one that would become two. */
function recased(self: Py, change: (character: string) => string): string {
  if (/^[\0-\x7f]*$/.test(text(self))) return change(text(self));
  return text(self).replace(/[^]/gu, (character) =>
    change(character).length === character.length ? change(character) : character === 'İ' ? 'i' : character,
  );
}
const lower = (self: Py): string => recased(self, (some) => some.toLowerCase());
const upper = (self: Py): string => recased(self, (some) => some.toUpperCase());
const capitalize = (self: Py): string => lower(self).replace(/^[^]/u, upper);
const reversed = (self: Py): string => Array.from(text(self)).reverse().join('');
const affixes = (given: Py): string[] =>
  (isList(given) ? given : [given]).map((each) => (spend(text(each).length), text(each)));
const place = (self: Py, at: number): bigint => BigInt(at < 0 ? -1 : Array.from(text(self).slice(0, at)).length);

function padding(self: Py, width: Py, fill: Py): string {
  const count = Math.max(0, indexOf(width, 'str') - Array.from(text(self)).length);
  spend(count * text(fill).length);
  return text(fill).repeat(count);
}

function partition(self: Py, separator: Py, at: number, whenAbsent: Py[]): Py {
  const [whole, mark] = [text(self), text(separator)];
  return tuple(at < 0 ? whenAbsent : [whole.slice(0, at), mark, whole.slice(at + mark.length)]);
}

export const TEXT_METHODS: Record<string, PyObject> = {
  ...defineAll({
    'lower(self)': lower,
    'upper(self)': upper,
    'capitalize(self)': capitalize,
    'title(self)': (self: Py) => text(self).replace(/\p{LC}+/gu, capitalize),
    'strip(self, chars?)': stripped,
    'lstrip(self, chars?)': (self: Py, characters?: Py) => stripped(self, characters, 'l'),
    'rstrip(self, chars?)': (self: Py, characters?: Py) => stripped(self, characters, 'r'),
    'split(self, sep?, maxsplit?)': split,
    'rsplit(self, sep?, maxsplit?)': (self: Py, separator: Py = null, limit?: Py) =>
      split(reversed(self), separator === null ? null : reversed(separator), limit)
        .map(reversed)
        .reverse(),
    'splitlines(self)': (self: Py) =>
      text(self)
        .split(/\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/)
        .filter((line, at, all) => line !== '' || at < all.length - 1),
    'partition(self, sep)': (self: Py, separator: Py) =>
      partition(self, separator, text(self).indexOf(text(separator)), [self, '', '']),
    'rpartition(self, sep)': (self: Py, separator: Py) =>
      partition(self, separator, text(self).lastIndexOf(text(separator)), ['', '', self]),
    'join(self, iterable)': join,
    'replace(self, old, new, count?)': (self: Py, old: Py, fresh: Py, count?: Py) =>
      join(fresh, old === '' && count === undefined ? ['', ...itemsOf(self, 'replace'), ''] : split(self, old, count)),
    'startswith(self, prefix)': (self: Py, prefix: Py) => affixes(prefix).some((each) => text(self).startsWith(each)),
    'endswith(self, suffix)': (self: Py, suffix: Py) => affixes(suffix).some((each) => text(self).endsWith(each)),
    'find(self, sub)': (self: Py, part: Py) => place(self, text(self).indexOf(text(part))),
    'rfind(self, sub)': (self: Py, part: Py) => place(self, text(self).lastIndexOf(text(part))),
    'index(self, sub)': (self: Py, part: Py) =>
      text(self).includes(text(part)) ? place(self, text(self).indexOf(text(part))) : fail('index', self, part),
    'count(self, sub)': (self: Py, part: Py) => BigInt(split(self, part).length - 1),
    'isdigit(self)': (self: Py) => /^\p{Nd}+$/u.test(text(self)),
    'isalpha(self)': (self: Py) => /^\p{L}+$/u.test(text(self)),
    'isalnum(self)': (self: Py) => /^[\p{L}\p{N}]+$/u.test(text(self)),
    'isspace(self)': (self: Py) => text(self) !== '' && stripped(self) === '',
    'zfill(self, width)': (self: Py, width: Py) => text(self).replace(/^[-+]?/, `$&${padding(self, width, '0')}`),
    'ljust(self, width, fillchar?)': (self: Py, width: Py, fill: Py = ' ') => text(self) + padding(self, width, fill),
    'rjust(self, width, fillchar?)': (self: Py, width: Py, fill: Py = ' ') => padding(self, width, fill) + text(self),
    'encode(self, encoding?, errors?)': encode,
    'decode(self, encoding?, errors?)': decode,
  }),
  format: new PyObject('format', { call: ([self, ...args], keywords) => braceFormat(text(self), args, keywords) }),
};

const entries = (self: Py): [Py, Py][] => (spend(dictIn(self)!.size * STEP), [...dictIn(self)!]);

const DICT_METHODS = defineAll({
  'get(self, key, default?)': (self: Py, key: Py, fallback: Py = null) =>
    dictIn(self)!.has(dictKey(key)) ? dictIn(self)!.get(dictKey(key))! : fallback,
  'has_key(self, key)': (self: Py, key: Py) => dictIn(self)!.has(dictKey(key)),
  'keys(self)': (self: Py) => entries(self).map(([key]) => key),
  'values(self)': (self: Py) => entries(self).map(([, value]) => value),
  'items(self)': (self: Py) => entries(self).map(tuple),
});

const LIST_METHODS = defineAll({
  'count(self, item)': (self: Py[], item: Py) => BigInt(self.filter((each) => equal(each, item)).length),
  'index(self, item)'(self: Py[], item: Py) {
    const at = self.findIndex((each) => equal(each, item));
    if (at < 0) throw absent(item);
    return BigInt(at);
  },
});

export const keyIn = (value: Py, operation: string): Key =>
  value instanceof Stored && value.value.type === 'key' ? value.value.value : fail(operation, value);

function identifier(self: Py, wanted?: 'id' | 'name'): Py {
  const { id } = keyIn(self, wanted ?? 'id_or_name').path.at(-1)!;
  if (typeof id === 'string') return wanted === 'id' ? null : id;
  return wanted === 'name' || id === undefined ? null : BigInt(id);
}

export const KEY_METHODS = defineAll({
  'id(self)': (self: Py) => identifier(self, 'id'),
  'name(self)': (self: Py) => identifier(self, 'name'),
  'id_or_name(self)': identifier,
  'kind(self)': (self: Py) => keyIn(self, 'kind').path.at(-1)!.kind,
  'app(self)': (self: Py) => keyIn(self, 'app').partition.project,
  'namespace(self)': (self: Py) => keyIn(self, 'namespace').partition.namespace,
  'to_path(self)': (self: Py) =>
    keyIn(self, 'to_path').path.flatMap(({ kind, id }) => [kind, typeof id === 'string' ? id : BigInt(id ?? 0)]),
  'parent(self)'(self: Py) {
    const { partition: home, path } = keyIn(self, 'parent');
    return path.length > 1 ? new Stored(makeValue('key', { partition: home, path: path.slice(0, -1) })) : null;
  },
});

function storedMember(stored: Stored, name: string): Py | undefined {
  const { type, value } = stored.value;
  if (type === 'geo') return own({ lat: value.latitude, lon: value.longitude }, name);
  if (type === 'timestamp') {
    const part = TIME_PARTS.indexOf(name);
    if (part >= 0) return BigInt(isoText(value, ' ').split(/\D/)[part] ?? 0);
    const methods = defineAll({
      'strftime(format)': (format: Py) => strftime(value, text(format)),
      'isoformat(sep?)': (separator: Py = 'T') => isoText(value, text(separator)),
    });
    return own(methods, name);
  }
  const email = emailOf(stored.value);
  return email === undefined ? undefined : own(defineAll({ 'email()': () => email, 'nickname()': () => email }), name);
}

function methodsOf(owner: Py): Record<string, PyObject> | undefined {
  if (typeof owner === 'string' || isBytes(owner)) return TEXT_METHODS;
  if (isList(owner)) return LIST_METHODS;
  if (owner instanceof Stored) return owner.value.type === 'key' ? KEY_METHODS : undefined;
  return dictIn(owner) && DICT_METHODS;
}

export function memberOf(given: Py, name: string): Py {
  const owner = plain(given);
  const method = own(methodsOf(owner), name);
  if (method) return new PyObject(name, { call: (args, keywords) => invoke(method, [owner, ...args], keywords) });
  const member =
    owner instanceof Stored
      ? storedMember(owner, name)
      : owner instanceof PyObject
        ? own(owner.has.members, name)
        : undefined;
  if (member === undefined) throw new Failure({ code: 'pythonMember', value: shown(owner), name });
  return member;
}
