import { columnsOfProperty, isWholePath, type Mapping, type PropertyRule } from '../../common/mapping.ts';
import { Failure, type Problem } from '../../common/problems.ts';
import { checkName, checkValue } from '../datastore/limits.ts';
import { type KeyPath, makeValue, type Partition, type Value } from '../datastore/values.ts';
import { type CellContext, type CellConverter, cellConverter, doubleReader, type Habits } from './cells/converters.ts';
import { isTypedCell, readTypedCell } from './cells/typed.ts';
import { bindColumns } from './columns.ts';
import { compileKey, type Misfit } from './keys.ts';

/** Everything that decides what a record becomes. It survives JSON, so that a thread or a journal can hold it. */
export interface Conversion {
  readonly mapping: Mapping;
  readonly columns: readonly string[];
  readonly habits: Habits;
  readonly partition: Partition;
}

export interface CompiledProperty {
  readonly name: string;
  readonly column: string;
  /** Undefined where the property is left out of this entity. */
  readonly convert: (cells: readonly string[]) => Value | Problem | undefined;
}

export interface Compiled {
  readonly key: (cells: readonly string[]) => KeyPath | Misfit;
  readonly properties: readonly CompiledProperty[];
  /** How many timestamps have lost their nanoseconds so far. */
  timesCut: number;
}

/** The one converter, behind the preview, the dry run and the upload alike. */
export function compile({ mapping, columns, habits, partition }: Conversion): Compiled {
  checkMapping(mapping);
  const place = bindColumns(mapping, columns);
  const context: CellContext = { ...habits, partition, onTimeCut: () => compiled.timesCut++ };
  const compiled: Compiled = {
    key: compileKey(mapping, place),
    properties: mapping.properties.map((rule) => {
      const places = columnsOfProperty(rule).map(place);
      const plain = places.length === 2 ? joinedPoint(rule, places, context) : singleColumn(rule, places[0]!, context);
      const orTyped: typeof plain = (cells) =>
        isTypedCell(cells[places[0]!]!) ? readTypedCell(cells[places[0]!]!, partition) : plain(cells);
      const convert = rule.typed ? orTyped : plain;
      return { name: rule.name, column: places.map((at) => columns[at]).join(', '), convert };
    }),
    timesCut: 0,
  };
  return compiled;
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

export function whenEmpty({ empty, type, split, indexed = true }: PropertyRule): Value | undefined {
  if (empty === 'omit') return undefined;
  if (empty === 'keep' && split !== undefined) return makeValue('array', []);
  if (empty === 'keep' && type === 'string') return makeValue('string', '', indexed);
  if (empty === 'keep' && type === 'blob') return makeValue('blob', new Uint8Array(), indexed);
  return makeValue('null', null, indexed);
}

function singleColumn(rule: PropertyRule, at: number, context: CellContext): CompiledProperty['convert'] {
  const { type, split, indexed = true } = rule;
  const isEmpty =
    type === 'string' ? (text: string): boolean => text === '' : (text: string): boolean => text.trim() === '';
  const one = cellConverter({ ...rule, indexed }, context);
  const emptyElement = type === 'string' ? makeValue('string', '', indexed) : makeValue('null', null, indexed);
  const convert = split === undefined ? one : listOf((text) => (isEmpty(text) ? emptyElement : one(text)), split);
  const empty = whenEmpty(rule);
  return (cells) => (isEmpty(cells[at]!) ? empty : convert(cells[at]!));
}

function listOf(convert: CellConverter, separator: string): CellConverter {
  return (text) => {
    const elements: Value[] = [];
    for (const part of text.split(separator)) {
      const element = convert(part);
      if ('code' in element) return element;
      if (element.type === 'array') return { code: 'arrayInArray' };
      elements.push(element);
    }
    return makeValue('array', elements);
  };
}

function joinedPoint(rule: PropertyRule, places: readonly number[], context: CellContext): CompiledProperty['convert'] {
  // No coordinate has thousands, so either mark before three digits is a decimal mark.
  const read = doubleReader(rule, { ...context, threeDigitsAfter: { '.': 'point', ',': 'comma' } });
  const empty = whenEmpty(rule);
  return (cells) => {
    const texts = places.map((at) => cells[at]!.trim());
    if (texts.includes('')) return texts.join('') === '' ? empty : { code: 'missingCoordinate' };
    const [latitude, longitude] = texts.map(read) as [number | Problem, number | Problem];
    if (typeof latitude !== 'number') return latitude;
    if (typeof longitude !== 'number') return longitude;
    const point = makeValue('geo', { latitude, longitude }, rule.indexed ?? true);
    return checkValue(point) ?? point;
  };
}

export interface Row {
  readonly path: KeyPath;
  /** One for each compiled property. */
  readonly values: readonly (Value | undefined)[];
}

export function convertRow({ key, properties }: Compiled, cells: readonly string[]): Row | Misfit {
  const path = key(cells);
  if ('problem' in path) return path;
  const values: (Value | undefined)[] = [];
  for (const { convert, column } of properties) {
    const value = convert(cells);
    if (value !== undefined && 'code' in value) return { column, problem: value };
    values.push(value);
  }
  return { path, values };
}

export function propertiesOf({ properties }: Compiled, { values }: Row): Map<string, Value> {
  return new Map(properties.flatMap(({ name }, at) => (values[at] ? [[name, values[at]] as const] : [])));
}
