// The hooks that are called for each record. Whatever one throws is that record's problem.
import { formatKeyPath } from '../../../common/key-path.ts';
import type { PropertyRule } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import type * as Hook from '../../../hooks.d.ts';
import { checkEntity, checkValue } from '../../datastore/limits.ts';
import { type Entity, makeValue, type Partition, type Value } from '../../datastore/values.ts';
import { lastBegun } from '../conversions/time-limit.ts';
import { hookProblem, type HooksFile, sessionOf } from './session.ts';
import { entityFromHook, entityToHook, valueFromHook, valueToHook } from './values.ts';

type Cells = readonly string[];

function caller(described: HooksFile | undefined, name: string) {
  if (!described) throw new Failure({ code: 'hooksNeeded', name });
  if (!described.names.includes(name)) throw new Failure({ code: 'noSuchHook', name, file: described.file });
  return <Result>(
    subject: string,
    call: (hooks: Hook.Hooks) => unknown,
    read: (given: unknown) => Result,
  ): Result | Problem => {
    const { hooks } = sessionOf(described);
    lastBegun.name = name;
    lastBegun.text = subject;
    let given: unknown;
    try {
      given = call(hooks);
      if (!(given instanceof Promise)) return read(given);
    } catch (error) {
      return error instanceof Failure ? error.problem : hookProblem(name, error, described.file);
    }
    given.catch(() => undefined);
    throw new Failure({ code: 'hookIsAsync', name });
  };
}

export const rowOf = (columns: readonly string[], cells: Cells): Hook.Row =>
  Object.fromEntries(columns.map((column, at) => [column, cells[at]!]));

/** A string is handed back to be read as the rule's type. */
export function converterHook(
  described: HooksFile | undefined,
  { hook, type, indexed = true }: PropertyRule,
  home: Partition,
): (text: string, row: Hook.Row) => string | Value | Problem | undefined {
  const call = caller(described, `converters.${hook!}`);
  const slot = { home, indexed, was: type === 'double' ? makeValue('double', 0, indexed) : undefined };
  const read = (given: unknown): string | Value | Problem | undefined => {
    if (given === undefined || typeof given === 'string')
      return given?.isWellFormed() === false ? { code: 'brokenCharacter' } : given;
    const value = valueFromHook(
      given,
      Array.isArray(given) && slot.was ? { ...slot, was: makeValue('array', [slot.was]) } : slot,
    );
    return checkValue(value) ?? value;
  };
  return (text, row) => call(text, (hooks) => hooks.converters![hook!]!(text, row), read);
}

export function formatterHook(
  described: HooksFile | undefined,
  name: string,
  home: Partition,
): (value: Value | undefined, entity: Entity) => Value | Problem | undefined {
  const call = caller(described, `formatters.${name}`);
  return (value, entity) =>
    call(
      formatKeyPath(entity.key!.path),
      (hooks) => hooks.formatters![name]!(value && valueToHook(value, home), entityToHook(entity, home)),
      (given) => (given === undefined ? undefined : valueFromHook(given, { home, indexed: true, was: value })),
    );
}

/** Undefined if the file has no such hook. */
export function recordHook(
  described: HooksFile | undefined,
  name: 'record' | 'downloadRecord',
  home: Partition,
): ((entity: Entity, row: Hook.Row) => Entity[] | Problem) | undefined {
  if (!described?.names.includes(name)) return undefined;
  const call = caller(described, name);
  const check = (entity: Entity): Problem | undefined => {
    if (name === 'record') return checkEntity(entity);
    const { path } = entity.key!;
    return path.at(-1)!.id === undefined ? { code: 'hookEntity', value: formatKeyPath(path) } : undefined;
  };
  return (entity, row) =>
    call(
      formatKeyPath(entity.key!.path),
      (hooks) => hooks[name]!(entityToHook(entity, home), row),
      (given) => {
        // Undefined is not "none": a forgotten return would skip every record unseen.
        const entities = (given === null ? [] : [given].flat()).map((each) => entityFromHook(each, entity, home));
        return entities.map(check).find(Boolean) ?? entities;
      },
    );
}
