// The methods of text and bytes.
import { encodingNamed, outputEncodingNamed } from '../../../common/encodings.ts';
import { decodeStrictly, encodeLoosely, firstUnencodable } from '../../formats/text.ts';
import { spend } from './budget.ts';
import { braceFormat } from './formatting.ts';
import { defineAll } from './functions.ts';
import { fail, indexOf, itemsOf, textOf } from './text.ts';
import { bytesOf, isBytes, isList, plain, type Py, PyObject, tuple } from './values.ts';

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
