// Reading a cell by what its format says of it: see `SORT`.
import { parse, stringify } from 'lossless-json';
import type { PropertyRule } from '../../../common/mapping.ts';
import { excerpt, type Problem } from '../../../common/problems.ts';
import { makeValue, type Value } from '../../datastore/values.ts';
import { SORT, type Sort } from '../../formats/records.ts';
import { type CellContext, type CellConverter, cellConverter } from './converters.ts';
import { readTypedCell } from './typed.ts';

export type SortedCell = readonly [text: string, sort: Sort];

export function whenEmpty({ empty, type, split, list, meaning, indexed = true }: PropertyRule): Value | undefined {
  if (empty === 'omit') return undefined;
  if (empty === 'keep' && (split !== undefined || list)) return makeValue('array', []);
  if (empty === 'keep' && type === 'string') return makeValue('string', '', indexed, meaning);
  if (empty === 'keep' && type === 'blob') return makeValue('blob', new Uint8Array(), indexed, meaning);
  return makeValue('null', null, indexed);
}

/** What a rule makes of a cell of this sort that has no text. */
export function whenBlank(rule: PropertyRule, sort: Sort): Value | undefined {
  const { type, split, list, empty, indexed = true } = rule;
  if (sort === SORT.absent) return empty === 'null' ? whenEmpty(rule) : undefined;
  const holdsString = (type === 'string' || type === 'json') && split === undefined && !list;
  return sort === SORT.text && holdsString ? makeValue('string', '', indexed, rule.meaning) : whenEmpty(rule);
}

/** A value that lossless-json has parsed. */
export function cellOfJson(json: unknown): SortedCell {
  if (json === undefined) return ['', SORT.absent];
  if (json === null) return ['', SORT.null];
  return typeof json === 'string' ? [json, SORT.text] : [stringify(json)!, SORT.literal];
}

export function cellReader(
  rule: PropertyRule,
  context: CellContext,
): (text: string, sort: Sort) => Value | Problem | undefined {
  const { type, split, list, indexed = true } = rule;
  const loose = cellConverter({ ...rule, indexed }, context);
  const literal = cellConverter({ ...rule, indexed, decimal: 'point' }, context);
  const text = type === 'json' ? cellConverter({ type: 'string', indexed }, context) : loose;
  const converterOf = (sort: Sort): CellConverter =>
    sort === SORT.literal ? literal : sort === SORT.text ? text : loose;
  const isEmpty = (cell: string, sort: Sort): boolean =>
    cell === '' || (type !== 'string' && (type !== 'json' || sort !== SORT.text) && cell.trim() === '');
  const blanks = new Map(Object.values(SORT).map((sort) => [sort, whenBlank(rule, sort)]));

  const listOf = (cells: readonly SortedCell[]): Value | Problem => {
    const elements: Value[] = [];
    for (const [cell, sort] of cells) {
      const blank = type === 'string' && sort !== SORT.null ? makeValue('string', '', indexed) : undefined;
      const element = isEmpty(cell, sort) ? (blank ?? makeValue('null', null, indexed)) : converterOf(sort)(cell);
      if ('code' in element) return element;
      if (element.type === 'array') return { code: 'arrayInArray' };
      elements.push(element);
    }
    return makeValue('array', elements);
  };
  const partsOf = (cell: string): SortedCell[] =>
    (split === undefined ? [cell] : cell.split(split)).map((part) => [part, SORT.loose]);

  const isList = list === true || split !== undefined;
  return (cell, sort) => {
    if (isEmpty(cell, sort)) return blanks.get(sort);
    if (sort === SORT.exact) return readTypedCell(cell, context.partition);
    if (sort === SORT.list) {
      if (isList) return listOf((JSON.parse(cell) as string[]).flatMap(partsOf));
      return type === 'json' ? loose(cell) : { code: 'severalValues', value: excerpt(cell) };
    }
    if (!isList) return converterOf(sort)(cell);
    if (sort === SORT.literal && cell[0] === '[') return listOf((parse(cell) as unknown[]).map(cellOfJson));
    return listOf(split === undefined ? [[cell, sort]] : partsOf(cell));
  };
}
