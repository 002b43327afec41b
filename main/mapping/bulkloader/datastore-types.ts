// The classes of App Engine's `db`, `datastore` and `users` modules.
import { type Int64, toInt64 } from '../../../common/int64.ts';
import type { PathElement } from '../../../common/key-path.ts';
import type { PropertyType } from '../../../common/mapping.ts';
import { exceedsBytes, LIMITS } from '../../datastore/limits.ts';
import { parseUrlsafeKey } from '../../datastore/urlsafe-key.ts';
import { makeValue, type Value } from '../../datastore/values.ts';
import { toFloat, toInteger } from '../python/builtins.ts';
import { define } from '../python/functions.ts';
import { KEY_METHODS, keyIn } from '../python/members.ts';
import { bytesIn, decode } from '../python/text-methods.ts';
import { fail, textOf, USER_MEANING } from '../python/text.ts';
import { plain, type Py, PyObject, Stored } from '../python/values.ts';
import { storedKey, type Surroundings } from './storing.ts';

/** The numbers by which Datastore remembers the old types. */
export const MEANINGS = {
  Category: 1,
  Link: 2,
  Email: 8,
  IM: 10,
  PhoneNumber: 11,
  PostalAddress: 12,
  Rating: 13,
  Text: 15,
  BlobKey: 17,
} as const;

const MAX_LINK_BYTES = 2083;
const URL_START = /^(?:[a-z][a-z\d+.-]*:\/\/[^/?#]|file:.)/i;

function type(signature: string, gives: PropertyType, make: (...args: never[]) => Value, indexed = true): PyObject {
  return define(signature, (...args) => new Stored(make(...args)), {
    gives: { type: gives, ...(!indexed && { indexed }) },
  });
}

function textType(name: keyof typeof MEANINGS, isValid = (_: string): boolean => true): PyObject {
  const limit = name === 'Link' ? MAX_LINK_BYTES : LIMITS.indexedValue;
  return type(`db.${name}(value)`, 'string', (given: Py) => {
    const text = textOf(given, `db.${name}`);
    if (text === '' || exceedsBytes(text, limit) || !isValid(text)) return fail(`db.${name}`, given);
    return makeValue('string', text, true, MEANINGS[name]);
  });
}

const isImAddress = (text: string): boolean =>
  /^\S+ ./s.test(text) && (/^(?:sip|xmpp|unknown) /.test(text) || URL_START.test(text));

function rating(given: Py): Value {
  const value = toInteger(given, 10n, 'db.Rating');
  return value >= 0 && value <= 100
    ? makeValue('integer', Number(value), true, MEANINGS.Rating)
    : fail('db.Rating', given);
}

function point(first: Py, second: Py = null): Value {
  const parts = second === null ? textOf(first, 'db.GeoPt').split(',') : [first, second];
  const [latitude = NaN, longitude = NaN] = parts.length === 2 ? parts.map(toFloat) : [];
  const isOnEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return isOnEarth ? makeValue('geo', { latitude, longitude }) : fail('db.GeoPt', ...parts);
}

/** An integer is an ID and text is a name. */
export function identifierOf(given: Py, operation: string): Int64 | string {
  const value = plain(given);
  if (typeof value !== 'bigint') return textOf(value, operation) || fail(operation, value);
  return value > 0 && BigInt.asIntN(64, value) === value ? toInt64(value) : fail(operation, value);
}

export function keyClass({ home, prefix }: Surroundings): PyObject {
  const fromPath = new PyObject('Key.from_path', {
    call(args, keywords) {
      const { parent = null, namespace = null, ...unknown } = Object.fromEntries(keywords);
      if (args.length === 0 || args.length % 2 === 1 || Object.keys(unknown).length > 0)
        return fail('Key.from_path', ...args);
      const above = parent === null ? undefined : keyIn(parent, 'Key.from_path');
      const path: PathElement[] = [...(above?.path ?? [])];
      for (let at = 0; at < args.length; at += 2)
        path.push({ kind: textOf(args[at], 'Key.from_path'), id: identifierOf(args[at + 1]!, 'Key.from_path') });
      if (above) return storedKey({ partition: above.partition, path });
      const partition = namespace === null ? home : { ...home, namespace: textOf(namespace, 'Key.from_path') };
      return storedKey({ partition, path }, prefix);
    },
  });
  const decoded = (given: Py): Py => storedKey(parseUrlsafeKey(textOf(given, 'db.Key')) ?? fail('db.Key', given));
  return define('db.Key(encoded)', decoded, {
    members: { ...KEY_METHODS, from_path: fromPath },
    gives: { type: 'key' },
  });
}

export function userClass({ authDomain }: Surroundings): PyObject {
  return type('users.User(email, _auth_domain?)', 'json', (email: Py, domain: Py = authDomain) => {
    const fields = {
      email: textOf(email, 'users.User') || fail('users.User', email),
      auth_domain: textOf(domain, 'users.User'),
    };
    const properties = new Map(Object.entries(fields).map(([name, text]) => [name, makeValue('string', text, false)]));
    return makeValue('entity', { key: undefined, properties }, true, USER_MEANING);
  });
}

const blobType = (name: string, indexed: boolean): PyObject =>
  type(`db.${name}(arg?)`, 'blob', (given: Py = null) => makeValue('blob', bytesIn(given ?? ''), indexed), indexed);

export const DATASTORE_TYPES = {
  Text: type(
    'db.Text(arg?, encoding?)',
    'string',
    (given: Py = null, codec: Py = null) =>
      makeValue(
        'string',
        textOf(codec === null ? (given ?? '') : decode(given, codec), 'db.Text'),
        false,
        MEANINGS.Text,
      ),
    false,
  ),
  Blob: blobType('Blob', false),
  ByteString: blobType('ByteString', true),
  Category: textType('Category'),
  Link: textType('Link', (text) => URL_START.test(text)),
  Email: textType('Email'),
  IM: textType('IM', isImAddress),
  PhoneNumber: textType('PhoneNumber'),
  PostalAddress: textType('PostalAddress'),
  BlobKey: textType('BlobKey'),
  Rating: type('db.Rating(rating)', 'integer', rating),
  GeoPt: type('db.GeoPt(lat, lon?)', 'geo', point),
};
