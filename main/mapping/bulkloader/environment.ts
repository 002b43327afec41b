// Every name that an expression can use.
import { z } from 'zod';
import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import { propertyRuleSchema } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Partition } from '../../datastore/values.ts';
import { inTime, ROW_SECONDS } from '../conversions/time-limit.ts';
import { BUILTINS } from '../python/builtins.ts';
import { percentFormat } from '../python/formatting.ts';
import { define, defineAll } from '../python/functions.ts';
import { compileSyntax } from '../python/interpreter.ts';
import { LIBRARY } from '../python/library.ts';
import { text } from '../python/text-methods.ts';
import { dictIn } from '../python/operators.ts';
import { parseExpression } from '../python/syntax.ts';
import { fail } from '../python/text.ts';
import { moduleOf, own, type Py, PyObject, tuple } from '../python/values.ts';
import { DATASTORE_TYPES, keyClass, userClass } from './datastore-types.ts';
import { attempt } from './running.ts';
import { applyTransform, asTransform, recordIn, stateMember } from './state.ts';
import type { Surroundings } from './storing.ts';
import { transformModule } from './transforms.ts';

const MAX_EXPRESSION_LENGTH = 10_000;

function giving(given: Py, changes: Partial<PyObject['has']['gives']>): PyObject {
  const { name, has } = asTransform(given);
  return new PyObject(name, { ...has, gives: { type: 'string', ...has.gives, ...changes } });
}

/** What a property map can say beside a transform, and `cell`, for values that the old functions cannot carry. */
const longshore = moduleOf(
  'longshore',
  defineAll({
    'with_template(template, fn)'(template: Py, given: Py) {
      const inner = asTransform(given);
      const body = (_: Py, state: Py): Py =>
        applyTransform(inner, template === null ? null : percentFormat(text(template), recordIn(state)), state);
      return define('with_template(value, bulkload_state)', body, { gives: inner.has.gives });
    },
    'with_default(name, default, fn)'(name: Py, fallback: Py, given: Py) {
      const inner = asTransform(given);
      const body = (value: Py, state: Py): Py =>
        applyTransform(inner, dictIn(stateMember(state, 'current_entity'))?.has(name) ? value : fallback, state);
      return define('with_default(value, bulkload_state)', body);
    },
    'with_format(format, fn)'(format: Py, given: Py) {
      const inner = asTransform(given);
      const body = (value: Py, state: Py): Py =>
        percentFormat(text(format), tuple([applyTransform(inner, value, state) ?? '']));
      return define('with_format(value, bulkload_state)', body);
    },
    'unindexed(fn)': (given: Py) => giving(given, { indexed: false }),
    'omit_if_empty(fn)': (given: Py) => giving(given, { empty: 'omit' }),
    'cell(type, indexed?, empty?)'(type: Py, indexed?: Py, empty?: Py) {
      const rule = z.safeParse(propertyRuleSchema, {
        type,
        indexed,
        empty,
        typed: true,
        decimal: type === 'double' ? 'point' : undefined,
      });
      const refuse = (): Py => {
        throw new Failure({ code: 'pythonNotInside', name: 'longshore.cell' });
      };
      return define('cell(value)', refuse, {
        asProperty: rule.data ?? fail('longshore.cell', type, indexed ?? true, empty ?? null),
      });
    },
  }),
);

function modulesFor(surroundings: Surroundings): Record<string, PyObject> {
  const types = { ...DATASTORE_TYPES, Key: keyClass(surroundings) };
  return {
    ...LIBRARY,
    longshore,
    'google.appengine.ext.bulkload.transform': transformModule(surroundings),
    'google.appengine.ext.db': moduleOf('db', types),
    'google.appengine.api.datastore': moduleOf('datastore', { Key: types.Key }),
    'google.appengine.api.datastore_types': moduleOf('datastore_types', types),
    'google.appengine.api.users': moduleOf('users', { User: userClass(surroundings) }),
    'google.appengine.ext.blobstore': moduleOf('blobstore', { BlobKey: types.BlobKey }),
    'google.appengine.ext.ndb': moduleOf('ndb', { GeoPt: types.GeoPt, BlobKey: types.BlobKey }),
  };
}

/** A module, or a package that leads to some. */
function moduleAt(modules: Record<string, PyObject>, path: string): PyObject | undefined {
  const below = Object.keys(modules).flatMap((name) =>
    name.startsWith(`${path}.`) ? name.slice(path.length + 1).split('.', 1) : [],
  );
  const members = Object.fromEntries(below.map((name) => [name, moduleAt(modules, `${path}.${name}`)!]));
  return own(modules, path) ?? (below.length > 0 ? moduleOf(path, members) : undefined);
}

/** For reading a config before any target is known. */
export const NOWHERE: Partition = { project: 'app', database: '', namespace: '' };

export type Evaluate = (source: string) => PyObject;

/** Modules need no import. One that is imported under a name hides whatever else has that name. */
export function environment(
  { imports, partition = '', authDomain = 'gmail.com' }: BulkloaderSettings,
  home: Partition,
): Evaluate {
  const modules = modulesFor({ home, prefix: partition, authDomain });
  const global = (name: string): Py | undefined => {
    const imported = own(imports, name);
    if (imported !== undefined) return moduleAt(modules, imported);
    const path = Object.keys(modules).find((each) => each.endsWith(`.${name}`));
    return own(BUILTINS, name) ?? moduleAt(modules, path ?? name);
  };
  return (source) => {
    if (source.length > MAX_EXPRESSION_LENGTH) throw new Failure({ code: 'pythonTooMuch' });
    const evaluate = (): PyObject => asTransform(compileSyntax(parseExpression(source), { locals: [], global })([]));
    const result = inTime(ROW_SECONDS.patterns, () => attempt(source, evaluate));
    if ('code' in result) throw new Failure(result);
    return result;
  };
}

/** Of the names that a preamble binds, those that differ from what `environment` gives unasked. */
export function importsOf(preamble: readonly { import: string; as?: string | undefined }[]): Record<string, string> {
  const known = Object.keys(modulesFor({ home: NOWHERE, prefix: '', authDomain: '' }));
  const lastOf = (path: string): string => path.split('.').at(-1)!;
  const bound = new Map(preamble.map((item) => [item.as ?? lastOf(item.import), item.import]));
  const differs = ([name, path]: [string, string]): boolean =>
    known.includes(path)
      ? name !== lastOf(path)
      : known.some((each) => lastOf(each) === name || each.startsWith(`${path}.`));
  return Object.fromEntries([...bound].filter(differs));
}
