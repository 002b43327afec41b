import type { KeyPath } from '../../common/key-path.ts';
import { columnsOfProperty, isWholePath, type Mapping, type PropertyRule } from '../../common/mapping.ts';
import { Failure, type Problem } from '../../common/problems.ts';
import { checkName, checkValue } from '../datastore/limits.ts';
import { type Entity, makeValue, type Partition, type Value } from '../datastore/values.ts';
import { type Cells, sortAt } from '../formats/records.ts';
import { pythonRules } from './bulkloader/importing.ts';
import { type CellContext, doubleReader, type Habits } from './cells/converters.ts';
import { cellReader, whenBlank } from './cells/sorted.ts';
import { isTypedCell, readTypedCell } from './cells/typed.ts';
import { bindColumns, nameFinder } from './columns.ts';
import { adjustedProperty, isAdjusted, type Setting } from './conversions/adjusted.ts';
import { type Admitted, compileAdmission, isAdmitted, joinedColumns } from './conversions/admission.ts';
import { type Attached, rowSeconds } from './conversions/attached.ts';
import { compileEmbedding, type Embedding } from './conversions/embedding.ts';
import { recordHook, rowOf } from './hooks/calls.ts';
import { compileKey, type Misfit } from './keys.ts';
import { type Path, pathsIn, withPaths } from './paths.ts';
import { checkDerived, compileIndexes } from './search/indexes.ts';

/** Everything that decides what a record becomes. It survives JSON, so that a thread or a journal can hold it. */
export interface Conversion {
  readonly mapping: Mapping;
  readonly columns: readonly string[];
  readonly habits: Habits;
  readonly partition: Partition;
  /** The records are JSON, so that the mapping may name paths into their columns. */
  readonly nests?: boolean;
  readonly attached?: Attached | undefined;
}

export interface CompiledProperty {
  readonly name: string;
  readonly column: string;
  /** Undefined where the property is left out of this entity. */
  readonly convert: (cells: Cells) => Value | Problem | undefined;
}

export interface Compiled extends Embedding {
  /** The names in the mapping that lead into a column of JSON. */
  readonly paths: readonly Path[];
  /** Adds the columns that are worked out or joined, and applies the filter. `key` and `properties` take the result. */
  readonly widen: (cells: Cells) => Admitted;
  readonly key: (cells: Cells) => KeyPath | Misfit;
  readonly properties: readonly CompiledProperty[];
  /** The entities to store in place of the one that the mapping made. None skips the record. */
  readonly reshape?: ((entity: Entity, cells: Cells) => readonly Entity[] | Misfit) | undefined;
  /** Adds the search indexes, where the mapping has any. */
  readonly index: ((entity: Entity) => Entity) | undefined;
  /** For `eachInTime`, under which rows must be converted. */
  readonly rowSeconds: number | undefined;
  /** How many timestamps have lost their nanoseconds so far. */
  timesCut: number;
}

/** The one converter, behind the preview, the dry run and the upload alike. */
export function compile({ mapping, columns: own, habits, partition, nests, attached }: Conversion): Compiled {
  checkMapping(mapping);
  checkDerived(mapping);
  const joined = joinedColumns(mapping, attached);
  const findJoined = nameFinder(joined.map(({ name }) => name));
  const paths = nests ? pathsIn(mapping, own).filter(({ name }) => findJoined(name) === undefined) : [];
  const columns = [...own, ...[...paths, ...joined].map(({ name }) => name)];
  const python = pythonRules(mapping, columns, partition);
  const place = bindColumns(python?.strict ?? mapping, columns);
  const settingFor = (column = ''): Setting => {
    const context = {
      ...(joined[findJoined(column) ?? -1]?.habits ?? habits),
      partition,
      onTimeCut: () => compiled.timesCut++,
    };
    return { columns, place, attached, context };
  };
  const admit = compileAdmission(mapping, settingFor, own.length + paths.length);
  const hook = recordHook(attached?.hooks, 'record', partition);
  const compiled: Compiled = {
    ...compileEmbedding(mapping.properties),
    paths,
    widen: paths.length > 0 ? (cells) => admit(withPaths(cells, paths)) : admit,
    key: python?.key ?? compileKey(mapping, place),
    properties: mapping.properties.map(
      (rule) => python?.property(rule) ?? compileProperty(rule, settingFor(columnsOfProperty(rule)[0])),
    ),
    reshape:
      hook &&
      ((entity, cells) => {
        const entities = hook(entity, rowOf(columns, cells));
        return 'code' in entities ? { column: undefined, problem: entities } : entities;
      }),
    index: mapping.indexes?.length ? compileIndexes(mapping) : undefined,
    rowSeconds: rowSeconds(mapping, attached),
    timesCut: 0,
  };
  return compiled;
}

function compileProperty(rule: PropertyRule, setting: Setting): CompiledProperty {
  const { columns, place, context } = setting;
  const places = columnsOfProperty(rule).map(place);
  const named = { name: rule.name, column: places.map((at) => columns[at]).join(', ') };
  if (isAdjusted(rule)) return { ...named, convert: adjustedProperty(rule, setting) };
  const plain = places.length === 2 ? joinedPoint(rule, places, context) : singleColumn(rule, places[0]!, context);
  const orTyped: typeof plain = (cells) =>
    isTypedCell(cells[places[0]!]!) ? readTypedCell(cells[places[0]!]!, context.partition) : plain(cells);
  return { ...named, convert: rule.typed ? orTyped : plain };
}

function checkMapping({ kind, key, parent = [], properties }: Mapping): void {
  for (const name of [kind, ...parent.map((rule) => rule.kind), ...properties.map((rule) => rule.name)]) {
    const problem = checkName(name);
    if (problem) throw new Failure(problem);
  }
  const seen = new Set<string>();
  for (const { name, type, latitude, longitude } of properties) {
    if (seen.size === seen.add(name).size) throw new Failure({ code: 'repeatedProperty', name });
    const halves = [latitude, longitude].filter((half) => half !== undefined).length;
    if (halves === 1 || (halves === 2 && type !== 'geo')) throw new Failure({ code: 'halfAPoint', name });
  }
  if (parent.length > 0 && isWholePath(key)) {
    throw new Failure({ code: 'parentAndPath' });
  }
}

function singleColumn(rule: PropertyRule, at: number, context: CellContext): CompiledProperty['convert'] {
  const read = cellReader(rule, context);
  return (cells) => read(cells[at]!, sortAt(cells, at));
}

function joinedPoint(rule: PropertyRule, places: readonly number[], context: CellContext): CompiledProperty['convert'] {
  // No coordinate has thousands, so either mark before three digits is a decimal mark.
  const read = doubleReader(rule, { ...context, threeDigitsAfter: { '.': 'point', ',': 'comma' } });
  return (cells) => {
    const texts = places.map((at) => cells[at]!.trim());
    if (texts.join('') === '') return whenBlank(rule, sortAt(cells, places[0]!));
    if (texts.includes('')) return { code: 'missingCoordinate' };
    const [latitude, longitude] = texts.map(read) as [number | Problem, number | Problem];
    if (typeof latitude !== 'number') return latitude;
    if (typeof longitude !== 'number') return longitude;
    const point = makeValue('geo', { latitude, longitude }, rule.indexed ?? true);
    return checkValue(point) ?? point;
  };
}

export interface Row {
  readonly path: KeyPath;
  /** One for each of the compiled `names`. */
  readonly values: readonly (Value | undefined)[];
  /** As widened. */
  readonly cells: Cells;
}

/** Null where the row is skipped. */
export function convertRow({ widen, key, properties, gather }: Compiled, record: Cells): Row | Misfit | null {
  const cells = widen(record);
  if (!isAdmitted(cells)) return cells;
  const path = key(cells);
  if ('problem' in path) return path;
  const values: (Value | undefined)[] = [];
  for (const { convert, column } of properties) {
    const value = convert(cells);
    if (value !== undefined && 'code' in value) return { column, problem: value };
    values.push(value);
  }
  return { path, values: gather(values), cells };
}

export function propertiesOf({ names }: Compiled, { values }: Row): Map<string, Value> {
  return new Map(names.flatMap((name, at) => (values[at] ? [[name, values[at]] as const] : [])));
}
