import { formatKeyPath } from '../../common/key-path.ts';
import {
  columnsOfProperty,
  columnsUsed,
  KEY_COLUMN,
  type Mapping,
  type PropertyRule,
  readsOneColumn,
} from '../../common/mapping.ts';
import { checkEntity } from '../datastore/limits.ts';
import { sameValue } from '../datastore/same-content.ts';
import { type Entity, type Key, makeValue, type Partition, samePartition, type Value } from '../datastore/values.ts';
import type { Cells } from '../formats/records.ts';
import { isIndexed, naturalType, plainText } from './cells/plain.ts';
import { typedCell } from './cells/typed.ts';
import { compile } from './compile.ts';
import { isAdjusted } from './conversions/adjusted.ts';
import { type Admitted, isAdmitted } from './conversions/admission.ts';
import type { Attached } from './conversions/attached.ts';
import { routeOf, setAt } from './conversions/embedding.ts';
import { storedCells } from './conversions/stored-cells.ts';
import { copyHook } from './hooks/copying.ts';
import type { Misfit } from './keys.ts';
import { withCellsMoved } from './search/cell-index.ts';
import { compileIndexes } from './search/indexes.ts';
import { withWords } from './search/word-index.ts';

export interface Transfer {
  readonly from: Partition;
  readonly to: Partition;
  readonly rename: { readonly from: string; readonly to: string } | undefined;
  readonly mapping: Mapping | undefined;
  readonly attached?: Attached | undefined;
}

/** Moves an entity's key, and every key in it that pointed into the source. */
function mover({ from, to, rename }: Transfer): (entity: Entity) => Entity {
  const moveKey = (key: Key): Key =>
    samePartition(key.partition, from)
      ? {
          partition: to,
          path: key.path.map((element) => (element.kind === rename?.from ? { ...element, kind: rename.to } : element)),
        }
      : key;
  const moveValue = (value: Value): Value => {
    const { indexed, meaning } = value;
    if (value.type === 'key') return makeValue('key', moveKey(value.value), indexed, meaning);
    if (value.type === 'array') return makeValue('array', value.value.map(moveValue), indexed, meaning);
    return value.type === 'entity' ? makeValue('entity', move(value.value), indexed, meaning) : value;
  };
  const move = ({ key, properties }: Entity): Entity => ({
    key: key && moveKey(key),
    properties: new Map([...properties].map(([name, value]) => [name, moveValue(value)])),
  });
  return move;
}

function withFlag(value: Value, indexed: boolean): Value {
  if (value.type === 'array')
    return makeValue(
      'array',
      value.value.map((element) => withFlag(element, indexed)),
      true,
      value.meaning,
    );
  if (value.type !== 'entity') return makeValue(value.type, value.value, indexed, value.meaning);
  const properties = new Map([...value.value.properties].map(([name, member]) => [name, withFlag(member, indexed)]));
  return makeValue('entity', { ...value.value, properties }, indexed, value.meaning);
}

/** A rule that says nothing of the index leaves the flag as it was, and a value that keeps its type keeps its meaning. */
function flagged(converted: Value, source: Value | undefined, { indexed }: PropertyRule): Value {
  if (!source) return withFlag(converted, indexed ?? true);
  const value = converted.type === source.type ? { ...converted, meaning: source.meaning } : converted;
  const isUnchanged = (): boolean => converted === source || sameValue(withFlag(value, true), withFlag(source, true));
  return indexed === undefined && isUnchanged() ? source : withFlag(value, indexed ?? isIndexed(source));
}

/**
 * Takes the entity's properties for the columns of a file. Those that the mapping does not name are kept, and so is
 * the key unless the mapping builds another. A value that already has its rule's type is not converted again.
 */
function remapper(mapping: Mapping, { to: partition, attached }: Transfer): (entity: Entity) => Entity | Misfit | null {
  const columns = [...new Set(columnsUsed(mapping))];
  const { decimal, dateFormat, zone = 'UTC' } = mapping.source ?? {};
  // Flags are settled afterwards, and a stored blob is no file's name.
  const rules = mapping.properties.map((rule) => ({
    ...rule,
    indexed: false,
    encoding: rule.encoding === 'file' ? undefined : rule.encoding,
  }));
  const areAdjusted = rules.map(isAdjusted);
  const needsSorts = areAdjusted.includes(true) || mapping.filter !== undefined;
  const compiled = compile({
    mapping: { ...mapping, properties: rules },
    attached,
    columns,
    partition,
    habits: { decimal, dateFormat, zone, threeDigitsAfter: { '.': 'point', ',': undefined } },
  });
  const moved = rules
    .filter(({ template, items }) => !template && !items)
    .map((rule) => ({ ...rule, parent: undefined }));
  const consumed = new Set([...moved.flatMap(columnsOfProperty), ...(mapping.skip ?? [])]);
  const cellOf = (value: Value | undefined): string => {
    const type = value && naturalType(value);
    return type
      ? (plainText(value, { type, indexed: isIndexed(value) }, partition) ?? typedCell(value, partition))
      : '';
  };

  return (entity) => {
    const cells: Cells = columns.map((column) =>
      column === KEY_COLUMN ? formatKeyPath(entity.key!.path) : cellOf(entity.properties.get(column)),
    );
    const valueIn = (column: string): Value | undefined =>
      column === KEY_COLUMN ? makeValue('key', entity.key!) : entity.properties.get(column);
    const sorted: Admitted = needsSorts ? compiled.widen(storedCells(columns.map(valueIn), partition)) : cells;
    if (!isAdmitted(sorted)) return sorted;
    const built = compiled.key(cells);
    if ('problem' in built) return built;
    const own = entity.key!.path;
    const keptPath = mapping.parent?.length ? built.with(-1, own.at(-1)!) : own;
    const path = mapping.key === 'auto' ? keptPath : built;

    const properties = new Map(
      mapping.others === 'skip' ? [] : [...entity.properties].filter(([name]) => !consumed.has(name)),
    );
    for (const [at, rule] of mapping.properties.entries()) {
      const sources = columnsOfProperty(rule).map((column) => entity.properties.get(column));
      const [source] = sources;
      const isAbsent = columnsOfProperty(rule).every((column) => !valueIn(column));
      if (isAbsent && (rule.empty ?? rule.default ?? rule.value ?? rule.hook) === undefined) continue;
      const hasItsType =
        !areAdjusted[at] &&
        sources.length === 1 &&
        source &&
        rule.split === undefined &&
        (naturalType(source) ?? (rule.empty ? undefined : rule.type)) === rule.type;
      const { convert, column } = compiled.properties[at]!;
      const value = hasItsType ? source : convert(areAdjusted[at] ? sorted : cells);
      if (value && 'code' in value) return { column, problem: value };
      if (value)
        setAt(
          properties,
          routeOf(rule),
          flagged(value, readsOneColumn(rule) || rule.latitude ? source : undefined, rule),
        );
    }
    return { key: { partition, path }, properties };
  };
}

/** What each entity of a copy becomes; null if it is skipped. */
export function compileTransfer(transfer: Transfer): (entity: Entity) => Entity | Misfit | null {
  const move = mover(transfer);
  const remap = transfer.mapping && remapper(transfer.mapping, transfer);
  const hook = copyHook(transfer);
  const index = transfer.mapping ? compileIndexes(transfer.mapping) : hook && withWords;
  return (entity) => {
    const mapped = remap ? remap(move(entity)) : move(entity);
    const made = hook && mapped && !('problem' in mapped) ? hook(mapped, entity) : mapped;
    if (!made || 'problem' in made) return made;
    const result = index ? index(withCellsMoved(entity, made)) : made;
    const problem = checkEntity(result);
    return problem ? { column: undefined, problem } : result;
  };
}
