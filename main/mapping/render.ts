import { columnsOfProperty, isWholePath, type Mapping, type PropertyRule } from '../../common/mapping.ts';
import { formatKeyPath } from '../datastore/key-text.ts';
import { sameValue } from '../datastore/same-content.ts';
import type { Entity, Partition, Value } from '../datastore/values.ts';
import { coordinateText, plainText } from './cells/plain.ts';
import { isTypedCell, typedCell } from './cells/typed.ts';
import { whenEmpty } from './compile.ts';

export interface Renderer {
  readonly headers: readonly string[];
  readonly render: (entity: Entity) => string[];
  /** The properties that have needed a typed cell so far. */
  readonly typed: Set<string>;
}

type Column = (entity: Entity) => string;

/** Keys made from a template or a hash cannot be taken apart again, and have no column. */
function keyColumns({ key, parent = [] }: Mapping): [string, Column][] {
  if (isWholePath(key)) return [[key.from, (entity) => formatKeyPath(entity.key!.path)]];
  return [...parent, key].flatMap((rule, depth, rules): [string, Column][] => {
    if (rule === 'auto' || 'template' in rule || 'hash' in rule) return [];
    const skipped = 'prefix' in rule && rule.prefix ? /^[\da-f]{4}-/ : /^/;
    return [[rule.from, (entity) => String(entity.key!.path.at(depth - rules.length)?.id ?? '').replace(skipped, '')]];
  });
}

function propertyColumns(rule: PropertyRule, home: Partition, typed: Set<string>): [string, Column][] {
  const empty = whenEmpty(rule);
  const isEmpty = (value: Value | undefined): boolean => (value && empty ? sameValue(value, empty) : value === empty);
  const cellOf = (value: Value | undefined): string => {
    if (isEmpty(value)) return '';
    const text = value && plainText(value, rule, home);
    if (text && !isTypedCell(text)) return text;
    typed.add(rule.name);
    return typedCell(value, home);
  };
  const [column, longitude] = columnsOfProperty(rule) as [string, string?];
  if (longitude === undefined) return [[column, ({ properties }) => cellOf(properties.get(rule.name))]];

  const half =
    (which: 'latitude' | 'longitude'): Column =>
    ({ properties }) => {
      const value = properties.get(rule.name);
      if (value?.type === 'geo' && plainText(value, rule, home)) return coordinateText(value.value[which]);
      return which === 'latitude' ? cellOf(value) : '';
    };
  return [
    [column, half('latitude')],
    [longitude, half('longitude')],
  ];
}

/** The mapping run backwards: cells that it reads back as exactly the entity. */
export function compileRenderer(mapping: Mapping, home: Partition): Renderer {
  const typed = new Set<string>();
  // Where the key and a property share a column, the property's cell is the one written.
  const columns = new Map([
    ...keyColumns(mapping),
    ...mapping.properties.flatMap((rule) => propertyColumns(rule, home, typed)),
  ]);
  const cells = [...columns.values()];
  return { headers: [...columns.keys()], render: (entity) => cells.map((cell) => cell(entity)), typed };
}
