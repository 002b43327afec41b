// What follows a dot: the methods of lists and dicts, and the attributes of Datastore's types.
import { Failure } from '../../../common/problems.ts';
import { makeValue, type Key } from '../../datastore/values.ts';
import { spend, STEP } from './budget.ts';
import { absent } from './formatting.ts';
import { defineAll, invoke } from './functions.ts';
import { dictIn, dictKey } from './operators.ts';
import { emailOf, fail, isoText, shown } from './text.ts';
import { text, TEXT_METHODS } from './text-methods.ts';
import { strftime, TIME_PARTS } from './time.ts';
import { equal, isBytes, isList, own, plain, type Py, PyObject, Stored, tuple } from './values.ts';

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
