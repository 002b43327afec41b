import { hash } from 'node:crypto';
import type { Int64 } from '../../common/int64.ts';
import { type KeyPath, parseKeyPath, type PathElement } from '../../common/key-path.ts';
import {
  columnsOfKey,
  type IdentifierRule,
  isWholePath,
  type KeyRule,
  type Mapping,
  templateParts,
} from '../../common/mapping.ts';
import { excerpt, type Problem } from '../../common/problems.ts';
import { checkKeyPath } from '../datastore/limits.ts';
import { type Cells, SORT } from '../formats/records.ts';
import { readId } from './cells/converters.ts';
import { isTypedCell, readTypedCell } from './cells/typed.ts';
import { compileSteps } from './conversions/steps.ts';

/** Why a row cannot become an entity. */
export interface Misfit {
  readonly column: string | undefined;
  readonly problem: Problem;
}

type Place = (column: string) => number;

const HASH_PREFIX_DIGITS = 4;

function textOf(rule: IdentifierRule, place: Place): (cells: Cells) => string {
  const change = compileSteps(rule.steps);
  if ('template' in rule) {
    const parts = templateParts(rule.template).map((part, at) => (at % 2 === 1 ? place(part) : part));
    return (cells) => change(parts.map((part) => (typeof part === 'number' ? cells[part] : part)).join(''));
  }
  if ('hash' in rule) {
    const places = rule.from.map(place);
    // Several cells are hashed as a JSON array, so that moving text from one to the next changes the key.
    return (cells) =>
      hash(
        rule.hash,
        places.length === 1 ? change(cells[places[0]!]!) : JSON.stringify(places.map((at) => change(cells[at]!))),
      );
  }
  const at = place(rule.from);
  return rule.steps ? (cells) => change(cells[at]!) : (cells) => cells[at]!;
}

function identifierOf(rule: IdentifierRule, place: Place): (cells: Cells) => Int64 | string | Misfit {
  const read = textOf(rule, place);
  const columns = columnsOfKey(rule);
  const places = columns.map(place);
  const [column] = columns;
  const needsEveryCell = !('hash' in rule);
  const prefixed = 'prefix' in rule && rule.prefix === 'hash';
  const numeric = 'type' in rule && rule.type === 'id';
  return (cells) => {
    const empty = needsEveryCell ? places.findIndex((at) => cells[at]!.trim() === '') : -1;
    if (empty >= 0) return { column: columns[empty], problem: { code: 'emptyKey' } };
    const text = read(cells);
    if (rule.steps && text.trim() === '') return { column, problem: { code: 'emptyKey' } };
    if (needsEveryCell && cells.sorts && places.some((at) => cells.sorts![at] === SORT.list))
      return { column, problem: { code: 'severalValues', value: excerpt(text) } };
    if (prefixed) return `${hash('md5', text).slice(0, HASH_PREFIX_DIGITS)}-${text}`;
    const id = numeric ? readId(text) : text;
    return typeof id === 'object' ? { column, problem: id } : id;
  };
}

/** A key as it is spelled in a table, or in Datastore's own JSON. */
export function readKeyCell(text: string): KeyPath | undefined {
  if (!isTypedCell(text)) return parseKeyPath(text);
  const value = readTypedCell(text, { project: '', database: '', namespace: '' });
  const path = value && !('code' in value) && value.type === 'key' ? value.value.path : undefined;
  return path?.length && path.slice(0, -1).every(({ id }) => id !== undefined) ? path : undefined;
}

function wholePathOf(
  kind: string,
  rule: Extract<KeyRule, { type: 'path' }>,
  at: number,
): (cells: Cells) => KeyPath | Misfit {
  const { from: column, fromKind = kind, keepKinds } = rule;
  return (cells) => {
    const text = cells[at]!.trim();
    // A row added to a downloaded file has no key yet.
    if (text === '') return [{ kind, id: undefined }];
    const path = readKeyCell(text);
    if (!path) return { column, problem: { code: 'doesNotFit', type: 'key', value: excerpt(text) } };
    const last = path.at(-1)!;
    if (keepKinds) return path;
    if (last.kind !== fromKind) return { column, problem: { code: 'otherKind', found: last.kind, expected: fromKind } };
    return path.with(-1, { kind, id: last.id });
  };
}

function builtPathOf(
  elements: readonly { kind: string; id: ReturnType<typeof identifierOf> | undefined }[],
): (cells: Cells) => KeyPath | Misfit {
  return (cells) => {
    const path: PathElement[] = [];
    for (const element of elements) {
      const id = element.id?.(cells);
      if (typeof id === 'object') return id;
      path.push({ kind: element.kind, id });
    }
    return path;
  };
}

/** The last element has no identifier where Datastore is to allocate one. */
export function compileKey(mapping: Mapping, place: Place): (cells: Cells) => KeyPath | Misfit {
  const { kind, key, parent = [] } = mapping;
  const pathOf = isWholePath(key)
    ? wholePathOf(kind, key, place(key.from))
    : builtPathOf([
        ...parent.map((rule) => ({ kind: rule.kind, id: identifierOf(rule, place) })),
        { kind, id: key === 'auto' ? undefined : identifierOf(key, place) },
      ]);
  const [column] = [key, ...parent].flatMap(columnsOfKey);
  return (cells) => {
    const path = pathOf(cells);
    const problem = 'problem' in path ? undefined : checkKeyPath(path);
    return problem ? { column, problem } : path;
  };
}
