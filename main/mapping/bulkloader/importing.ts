// The rules of a mapping that read a record as the bulk loader did.
import type { KeyPath } from '../../../common/key-path.ts';
import { KEY_COLUMN, type Mapping, type PropertyRule } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { checkKeyPath, checkValue } from '../../datastore/limits.ts';
import { type Partition, samePartition, type Value } from '../../datastore/values.ts';
import { type Cells, SORT, sortAt } from '../../formats/records.ts';
import { nameFinder } from '../columns.ts';
import { compileSteps } from '../conversions/steps.ts';
import { lastBegun } from '../conversions/time-limit.ts';
import type { Misfit } from '../keys.ts';
import { shown } from '../python/text.ts';
import { type Py, PyObject, Stored } from '../python/values.ts';
import { identifierOf } from './datastore-types.ts';
import { environment } from './environment.ts';
import { attempt } from './running.ts';
import { applyTransform, NODE, stateOf } from './state.ts';
import { toValue, withoutPrefix } from './storing.ts';

/** What a rule may say beside `python`, which decides the rest. */
const BESIDE_PYTHON = new Set(['name', 'from', 'type', 'indexed', 'empty', 'steps', 'python']);
const OF_PLAIN_TEXT = new Set(['name', 'from', 'type', 'indexed', 'empty']);

const optionsBeyond = (allowed: ReadonlySet<string>, rule: PropertyRule): string[] =>
  Object.entries(rule).flatMap(([option, value]) => (value === undefined || allowed.has(option) ? [] : [option]));

export interface PythonRules {
  /** The mapping without the rules whose column the file may lack. */
  readonly strict: Mapping;
  readonly key: ((cells: Cells) => KeyPath | Misfit) | undefined;
  /** Undefined for a rule that is not read here. */
  property(
    rule: PropertyRule,
  ): { name: string; column: string; convert: (cells: Cells) => Value | Problem | undefined } | undefined;
}

/** Of a repeated element the first counts, and an empty one is null. */
function fieldReader(
  columns: readonly string[],
  isXml: boolean,
): (cells: Cells, at: number | undefined) => string | null {
  return (cells, at) => {
    const sort = at === undefined ? SORT.absent : sortAt(cells, at);
    if (sort === SORT.absent || sort === SORT.null) return null;
    const text = sort === SORT.list ? ((JSON.parse(cells[at!]!) as string[])[0] ?? '') : cells[at!]!;
    return text === '' && isXml && !columns[at!]!.startsWith('@') ? null : text;
  };
}

function nodeOf(columns: readonly string[], cells: Cells): Py {
  const textsAt = (at: number): string[] => {
    if (sortAt(cells, at) === SORT.absent) return [];
    return sortAt(cells, at) === SORT.list ? (JSON.parse(cells[at]!) as string[]) : [cells[at]!];
  };
  return new PyObject(NODE, { items: new Map(columns.map((column, at) => [column, textsAt(at)])) });
}

/** The last element takes the mapping's kind, whatever the key's own is. */
function pathFrom(given: Py, kind: string, home: Partition): KeyPath {
  if (given === null || given === 0n) return [{ kind, id: undefined }];
  if (given === '') throw new Failure({ code: 'emptyKey' });
  if (!(given instanceof Stored) || given.value.type !== 'key') return [{ kind, id: identifierOf(given, KEY_COLUMN) }];
  const { partition, path } = withoutPrefix(given.value.value);
  if (path.length > 1 && !samePartition(partition, home))
    throw new Failure({
      code: 'parentElsewhere',
      key: shown(given),
      project: partition.project,
      namespace: partition.namespace,
    });
  return path.with(-1, { kind, id: path.at(-1)!.id });
}

/** Undefined where the mapping has none. */
export function pythonRules(mapping: Mapping, columns: readonly string[], home: Partition): PythonRules | undefined {
  const { kind, key, bulkloader: settings } = mapping;
  const pythonKey = key !== 'auto' && 'python' in key && key.python !== undefined ? key : undefined;
  const isXml = mapping.source?.format === 'xml';
  const isMine = (rule: PropertyRule): boolean =>
    rule.python !== undefined ||
    (settings !== undefined &&
      rule.type === 'string' &&
      (rule.empty === 'keep' || (isXml && rule.empty === 'null')) &&
      optionsBeyond(OF_PLAIN_TEXT, rule).length === 0);
  if (!settings && !pythonKey && !mapping.properties.some(isMine)) return undefined;
  if (pythonKey && mapping.parent?.length) throw new Failure({ code: 'parentAndPath' });
  if (pythonKey?.prefix) throw new Failure({ code: 'rivalOptions', name: KEY_COLUMN, options: ['python', 'prefix'] });

  const evaluate = environment(settings ?? {}, home);
  const find = nameFinder(columns);
  const fieldAt = fieldReader(columns, isXml);
  let last: { cells: Cells; state: Py } | undefined;
  const stateAt = (cells: Cells): Py => {
    if (last?.cells === cells) return last.state;
    const record = new Map<Py, Py>(isXml ? [[NODE, nodeOf(columns, cells)]] : []);
    for (const [at, column] of columns.entries()) {
      record.set(column, fieldAt(cells, at));
      if (isXml && column.startsWith('@') && !columns.includes(column.slice(1)))
        record.set(column.slice(1), fieldAt(cells, at));
    }
    last = { cells, state: stateOf(settings, { current_dictionary: record }) };
    return last.state;
  };
  const reader = ({
    from,
    python,
    steps,
  }: Pick<PropertyRule, 'python' | 'steps'> & { from: string }): ((cells: Cells) => Py) => {
    const [at, change] = [find(from), compileSteps(steps)];
    const transform = python === undefined ? undefined : evaluate(python);
    return (cells) => {
      const field = fieldAt(cells, at);
      const text = field === null ? null : change(field);
      lastBegun.text = text ?? '';
      return transform ? applyTransform(transform, text, transform.has.wantsState ? stateAt(cells) : null) : text;
    };
  };

  const readKey = pythonKey && reader(pythonKey);
  return {
    strict: settings
      ? { ...mapping, key: pythonKey ? 'auto' : key, properties: mapping.properties.filter((rule) => !isMine(rule)) }
      : mapping,
    key:
      readKey &&
      ((cells) => {
        const path = attempt(pythonKey.python, () => pathFrom(readKey(cells), kind, home));
        const problem = 'code' in path ? path : checkKeyPath(path);
        return problem ? { column: pythonKey.from, problem } : (path as KeyPath);
      }),
    property(rule) {
      if (!isMine(rule)) return undefined;
      const { name, from = name, indexed = true, python } = rule;
      const rivals = python === undefined ? [] : optionsBeyond(BESIDE_PYTHON, rule);
      if (rivals.length > 0) throw new Failure({ code: 'rivalOptions', name, options: ['python', ...rivals] });
      const read = reader({ ...rule, from });
      const at = find(from);
      const convert = (cells: Cells): Value | Problem | undefined => {
        if (rule.empty === 'omit' && !fieldAt(cells, at)) return undefined;
        const value = attempt(python, () => toValue(read(cells), indexed));
        return 'code' in value ? value : (checkValue(value) ?? value);
      };
      return { name, column: columns[at ?? -1] ?? from, convert };
    },
  };
}
