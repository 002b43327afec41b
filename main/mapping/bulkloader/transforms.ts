// App Engine's `transform` module.
import { Failure } from '../../../common/problems.ts';
import { spend } from '../python/budget.ts';
import { toInteger } from '../python/builtins.ts';
import { define, defineAll, invoke } from '../python/functions.ts';
import { storedTime } from '../python/library.ts';
import { keyIn, memberOf } from '../python/members.ts';
import { fromBase64, join, split, text } from '../python/text-methods.ts';
import { itemAt } from '../python/operators.ts';
import { compiledPattern, findAll, matchesStart, re } from '../python/patterns.ts';
import { fail, indexOf, itemsOf } from '../python/text.ts';
import { strftime, timeReader } from '../python/time.ts';
import { isDict, isList, isTrue, moduleOf, plain, type Py, PyObject, Stored, tuple } from '../python/values.ts';
import { DATASTORE_TYPES, identifierOf } from './datastore-types.ts';
import { applyTransform, asTransform, fieldIn, NODE, recordIn } from './state.ts';
import { storedKey, type Surroundings } from './storing.ts';

const isEmpty = (value: Py): boolean => value === null || plain(value) === '' || (isList(value) && value.length === 0);

type Extras = Parameters<typeof define>[2];

/** A function of a value alone, which gives `whenEmpty` for null and the empty string. */
const unlessEmpty = (name: string, whenEmpty: Py, body: (value: Py) => Py, extras?: Extras): PyObject =>
  define(`${name}(value)`, (value: Py) => (value === null || value === '' ? whenEmpty : body(value)), extras);

function guarded(name: string, given: Py, skips: (value: Py) => boolean, otherwise: Py): PyObject {
  const inner = asTransform(given);
  const { wantsState = false, gives, asOutput } = inner.has;
  const body = (value: Py, state: Py = null): Py => (skips(value) ? otherwise : applyTransform(inner, value, state));
  return define(`${name}(value, bulkload_state?)`, body, {
    wantsState,
    gives: gives && { type: gives.type },
    asOutput,
  });
}

function keyPart(part: 'id' | 'type' | 'kind', index: Py): PyObject {
  const depth = indexOf(index, 'key');
  const read = (key: Py): Py => {
    const { kind, id } = keyIn(key, 'key').path.at(depth) ?? fail('key', key, index);
    if (part === 'type') return typeof id === 'string' ? 'name' : 'ID';
    return part === 'kind' ? kind : String(id);
  };
  return unlessEmpty('key', '', read, { asOutput: part === 'id' && depth === -1 ? { part } : undefined });
}

const fromBase64As = (type: PyObject): PyObject =>
  unlessEmpty('base64', null, (value) => invoke(type, [fromBase64(value)]), { gives: { type: 'blob' } });

/** Files are written by the download itself, so this does nothing but say how they are named. */
function blobToFile(hint: Py = null, folder: Py = ''): PyObject {
  const folders = text(folder)
    .split(/[\\/]/)
    .filter((step) => step !== '' && step !== '.');
  const steps = folders.map((step) => step.replace(/[{}]/g, '$&$&'));
  const fileName = [...steps, hint === null ? 'blob_{__sha1__}' : `{${text(hint)}}`].join('/');
  const refuse = (): Py => {
    throw new Failure({ code: 'pythonNotInside', name: 'transform.blob_to_file' });
  };
  return define('blob_to_file(value)', refuse, { asOutput: { encoding: 'file', fileName } });
}

/** A path of ElementTree's, as a test of a column's path. Predicates need the tree itself, and are refused. */
function pathTest(given: Py): (column: string) => boolean {
  const path = text(given)
    .replace(/\{[^}]*\}/g, '')
    .replace(/^\.\/(?!\/)/, '');
  if (/[[\]@]|\.\.|^\/|\/$/.test(path)) return fail('list_from_child_node', given);
  const steps = path.replace(/^\.\//, '').split('/');
  const source = steps.map((step) =>
    step === '' ? '(?:[^/]+/)*' : `${step === '*' ? '[^/@#]+' : RegExp.escape(step)}/`,
  );
  const pattern = new RegExp(`^${source.join('')}$`);
  return (column) => pattern.test(`${column}/`);
}

function listFromChildNode(path: Py, suppressBlank: Py = false): PyObject {
  const isWanted = pathTest(path);
  return define('list_from_child_node(value, bulkload_state)', (_: Py, state: Py) => {
    const node = fieldIn(state, NODE);
    const columns = node instanceof PyObject && isDict(node.has.items) ? [...node.has.items] : [];
    const texts = columns.flatMap(([column, items]) => (isWanted(text(column)) ? itemsOf(items, NODE) : []));
    return isTrue(suppressBlank) ? texts.filter(isTrue) : texts;
  });
}

function keyMakers({ home, prefix }: Surroundings): Record<string, PyObject> {
  const element = (kind: Py, value: Py, isId: Py): { kind: string; id: ReturnType<typeof identifierOf> } => ({
    kind: text(kind),
    id: identifierOf(isTrue(isId) ? toInteger(value) : value, 'Key.from_path'),
  });
  const gives = { type: 'key' } as const;
  return {
    create_foreign_key: define('create_foreign_key(kind, key_is_id?)', (kind: Py, isId: Py = false) =>
      define(
        'create_foreign_key(value)',
        (value: Py) => storedKey({ partition: home, path: [element(kind, value, isId)] }, prefix),
        { gives },
      ),
    ),
    create_deep_key: new PyObject('create_deep_key', {
      call(given) {
        const steps = given.map((step) =>
          isList(step) && [2, 3].includes(step.length) ? step : fail('create_deep_key', step),
        );
        const make = (value: Py, state: Py): Py => {
          const path = steps.map(([kind, field = null, isId = false]) =>
            element(kind!, field === null ? value : fieldIn(state, text(field)), isId),
          );
          return path.length > 0 ? storedKey({ partition: home, path }, prefix) : fail('create_deep_key');
        };
        return define('create_deep_key(value, bulkload_state)', make, { gives });
      },
    }),
  };
}

const FACTORIES = defineAll({
  'none_if_empty(fn)': (inner: Py) => guarded('none_if_empty', inner, isEmpty, null),
  'empty_if_none(fn)': (inner: Py) => guarded('empty_if_none', inner, (value) => value === null, ''),
  'key_id_or_name_as_string_n(index)': (index: Py) => keyPart('id', index),
  'key_type_n(index)': (index: Py) => keyPart('type', index),
  'key_kind_n(index)': (index: Py) => keyPart('kind', index),
  'blob_to_file(filename_hint_propertyname?, directory_hint?)': blobToFile,
  'list_from_child_node(xpath, suppress_blank?)': listFromChildNode,

  'import_date_time(format)'(format: Py) {
    const read = timeReader(text(format));
    return unlessEmpty('import_date_time', null, (value) => storedTime(read(text(value))), {
      gives: { type: 'timestamp' },
    });
  },
  'export_date_time(format)': (format: Py) =>
    unlessEmpty('export_date_time', '', (time) =>
      time instanceof Stored && time.value.type === 'timestamp'
        ? strftime(time.value.value, text(format))
        : fail('export_date_time', time),
    ),

  'regexp_extract(pattern, method?, group?)'(pattern: Py, method: Py = memberOf(re, 'match'), group: Py = 1n) {
    compiledPattern(pattern);
    return unlessEmpty('regexp_extract', null, (value) => {
      const match = invoke(method, [pattern, value]);
      return match === null ? null : invoke(memberOf(match, 'group'), [group]);
    });
  },
  'regexp_to_list(pattern)'(pattern: Py) {
    compiledPattern(pattern);
    return unlessEmpty('regexp_to_list', null, (value) => {
      const found = findAll(pattern, value);
      return found.length > 0 ? found : null;
    });
  },
  'regexp_bool(regexp, flags?)'(pattern: Py, flags: Py = 0n) {
    compiledPattern(pattern, flags);
    return define('regexp_bool(value)', (value: Py) => matchesStart(pattern, value, flags), {
      gives: { type: 'boolean' },
    });
  },

  'split_string(delimiter?, delimeter?)': (given?: Py, misspelled: Py = null) =>
    define('split_string(value)', (value: Py) => split(value, given ?? misspelled)),
  'join_list(delimiter?, delimeter?)': (given?: Py, misspelled: Py = null) =>
    unlessEmpty('join_list', '', (value) => join(given ?? misspelled, value)),
  'property_from_list(index)': (index: Py) =>
    unlessEmpty('property_from_list', '', (list) =>
      itemsOf(list, 'property_from_list').length > indexOf(index, 'property_from_list') ? itemAt(list, index) : '',
    ),
  'child_node_from_list(child_node_name)': (tag: Py) =>
    unlessEmpty('child_node_from_list', [], (list) =>
      itemsOf(list, 'child_node_from_list').map((item) => tuple([tag, item])),
    ),
});

const listFromMultiproperty = new PyObject('list_from_multiproperty', {
  call: (fields) =>
    define('list_from_multiproperty(value, bulkload_state)', (_: Py, state: Py) => {
      spend(fields.length);
      const record = recordIn(state);
      return fields.map((field) => record.get(field) ?? record.get(text(field).trim()) ?? null).filter(isTrue);
    }),
});

export const transformModule = (surroundings: Surroundings): PyObject =>
  moduleOf('transform', {
    ...FACTORIES,
    ...keyMakers(surroundings),
    list_from_multiproperty: listFromMultiproperty,
    key_id_or_name_as_string: keyPart('id', -1n),
    key_type: keyPart('type', -1n),
    key_kind: keyPart('kind', -1n),
    blobproperty_from_base64: fromBase64As(DATASTORE_TYPES.Blob),
    bytestring_from_base64: fromBase64As(DATASTORE_TYPES.ByteString),
    CURRENT_PROPERTY: null,
    KEY_TYPE_ID: 'ID',
    KEY_TYPE_NAME: 'name',
  });
