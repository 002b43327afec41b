import { columnsOfProperty, columnsUsed, KEY_COLUMN, type Mapping } from '../../common/mapping.ts';
import { formatKeyPath } from '../datastore/key-text.ts';
import { checkEntity } from '../datastore/limits.ts';
import { type Entity, type Key, makeValue, type Partition, samePartition, type Value } from '../datastore/values.ts';
import { isIndexed, naturalType, plainText } from './cells/plain.ts';
import { typedCell } from './cells/typed.ts';
import { compile } from './compile.ts';
import type { Misfit } from './keys.ts';
import { compileIndexes } from './search/indexes.ts';

export interface Transfer {
  readonly from: Partition;
  readonly to: Partition;
  readonly rename: { readonly from: string; readonly to: string } | undefined;
  readonly mapping: Mapping | undefined;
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

/**
 * Takes the entity's properties for the columns of a file. Those that the mapping does not name are kept, and so is
 * the key unless the mapping builds another. A value that already has its rule's type is not converted again.
 */
function remapper(mapping: Mapping, partition: Partition): (entity: Entity) => Entity | Misfit {
  const columns = [...new Set(columnsUsed(mapping))];
  const { decimal, dateFormat, zone = 'UTC' } = mapping.source ?? {};
  const compiled = compile({
    mapping,
    columns,
    partition,
    habits: { decimal, dateFormat, zone, threeDigitsAfter: { '.': 'point', ',': undefined } },
  });
  const index = compileIndexes(mapping);
  const consumed = new Set([...mapping.properties.flatMap(columnsOfProperty), ...(mapping.skip ?? [])]);
  const cellOf = (value: Value | undefined): string => {
    const type = value && naturalType(value);
    return type
      ? (plainText(value, { type, indexed: isIndexed(value) }, partition) ?? typedCell(value, partition))
      : '';
  };

  return (entity) => {
    const cells = columns.map((column) =>
      column === KEY_COLUMN ? formatKeyPath(entity.key!.path) : cellOf(entity.properties.get(column)),
    );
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
      if (sources.every((each) => each === undefined) && rule.empty === undefined && rule.from !== KEY_COLUMN) continue;
      const hasItsType =
        sources.length === 1 &&
        source &&
        rule.split === undefined &&
        (naturalType(source) ?? (rule.empty ? undefined : rule.type)) === rule.type;
      const { convert, column } = compiled.properties[at]!;
      const value = hasItsType ? source : convert(cells);
      if (value && 'code' in value) return { column, problem: value };
      // A rule that says nothing of the index leaves the flag as it was.
      if (value)
        properties.set(
          rule.name,
          hasItsType && rule.indexed === undefined
            ? value
            : withFlag(value, rule.indexed ?? (source ? isIndexed(source) : true)),
        );
    }
    return index({ key: { partition, path }, properties });
  };
}

/** What each entity of a copy becomes. */
export function compileTransfer(transfer: Transfer): (entity: Entity) => Entity | Misfit {
  const move = mover(transfer);
  const remap = transfer.mapping && remapper(transfer.mapping, transfer.to);
  return (entity) => {
    const result = remap ? remap(move(entity)) : move(entity);
    const problem = 'problem' in result ? undefined : checkEntity(result);
    return problem ? { column: undefined, problem } : result;
  };
}
