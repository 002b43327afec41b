import {
  columnsOfProperty,
  columnsUsed,
  KEY_COLUMN,
  type Mapping,
  PROPERTY_TYPES,
  type PropertyRule,
  type PropertyType,
} from '../../common/mapping.ts';
import type { DownloadRequest } from '../../common/selection.ts';
import type { Entity, Value } from '../datastore/values.ts';
import { byName } from '../datastore/wire/encode.ts';
import { nameColumns } from '../formats/csv/header.ts';
import { REJECT_COLUMNS, SORT } from '../formats/records.ts';
import type { Capacity } from '../formats/writers.ts';
import { isIndexed, naturalType } from './cells/plain.ts';
import { columnSpooledAs } from './output/columns.ts';
import { indexRulesFor, originsIn, type OriginTag } from './search/index-rules.ts';

/** An array is `json`, and is counted once more by its elements if they are of one plain type. */
type Sort = PropertyType | 'null' | 'blank' | 'unindexed' | `${PropertyType}[]` | `meaning ${number}` | OriginTag;

/** How often each property of some entities is of each sort. It survives JSON, and adds up. */
export interface Census {
  entities: number;
  readonly properties: [name: string, counts: Partial<Record<Sort, number>>][];
}

function elementType([first, ...others]: readonly Value[]): PropertyType | undefined {
  const type = first && others.every((other) => other.type === first.type) ? naturalType(first) : undefined;
  return type === 'json' ? undefined : type;
}

export class CensusTaker {
  #entities = 0;
  readonly #properties = new Map<string, Partial<Record<Sort, number>>>();

  count(entity: Entity): void {
    this.#entities++;
    let mayHaveIndexes = false;
    for (const [name, value] of entity.properties) {
      mayHaveIndexes ||= value.type === 'array' || value.type === 'geo';
      this.#tally(name, value.value === '' ? 'blank' : (naturalType(value) ?? 'null'), 1);
      const element = value.type === 'array' ? elementType(value.value) : undefined;
      if (element) this.#tally(name, `${element}[]`, 1);
      if (value.meaning !== 0) this.#tally(name, `meaning ${value.meaning}`, 1);
      if (!isIndexed(value)) this.#tally(name, 'unindexed', 1);
    }
    if (mayHaveIndexes) for (const [name, origin] of originsIn(entity)) this.#tally(name, origin, 1);
  }

  add({ entities, properties }: Census): void {
    this.#entities += entities;
    for (const [name, counts] of properties)
      for (const [sort, count] of Object.entries(counts)) this.#tally(name, sort as Sort, count!);
  }

  get census(): Census {
    return { entities: this.#entities, properties: [...this.#properties] };
  }

  #tally(name: string, sort: Sort, count: number): void {
    const counts = this.#properties.getOrInsert(name, {});
    counts[sort] = (counts[sort] ?? 0) + count;
  }
}

const commonest = <Name extends string>(counts: Partial<Record<Name, number>>): Name | undefined =>
  (Object.entries(counts) as [Name, number][]).toSorted(([a, x], [b, y]) => y - x || byName(a, b))[0]?.[0];

/** How many entities have the property. */
const holders = (counts: Partial<Record<Sort, number>> = {}): number =>
  (['null', 'blank', ...PROPERTY_TYPES] as const).reduce((total, sort) => total + (counts[sort] ?? 0), 0);

/** The columns that a file with no header may lack, as it is or once some of its records are taken out. */
export function sparseColumns(mapping: Mapping, { entities, properties }: Census): string[] {
  if (entities === 0) return [...new Set(columnsUsed(mapping))];
  const counts = new Map(properties);
  return mapping.properties.filter(({ name }) => holders(counts.get(name)) < entities).flatMap(columnsOfProperty);
}

/** The rule under which most of a property's values are plain cells. */
export function ruleFor(
  counts: Partial<Record<Sort, number>>,
  entities: number,
  { sorts }: Capacity,
): Omit<PropertyRule, 'name'> {
  const { null: nulls = 0, blank = 0, unindexed = 0, ...others } = counts;
  const types = Object.fromEntries(PROPERTY_TYPES.flatMap((each) => (others[each] ? [[each, others[each]]] : [])));
  const usual = (commonest(types) ?? 'string') as PropertyType;
  const listed = usual === 'json' && sorts.includes(SORT.list) ? PROPERTY_TYPES : [];
  const element = listed.find((each) => (others[`${each}[]`] ?? 0) * 2 > others.json!);
  const type = element ?? usual;
  const present = holders(counts);
  const meaning = Object.entries(counts).find(
    ([sort, count]) => sort.startsWith('meaning ') && count! * 2 > present - nulls,
  )?.[0];
  // An empty cell stands for the commonest of what the format has no way of its own to say.
  const empty = commonest({
    null: nulls + 0.5,
    omit: sorts.includes(SORT.absent) ? 0 : entities - present,
    keep: usual === 'string' && !sorts.includes(SORT.text) ? blank : 0,
  });
  return {
    type,
    ...(element && { list: true }),
    ...(type === 'double' && { decimal: 'point' as const }),
    ...(meaning && type !== 'json' && { meaning: Number(meaning.split(' ')[1]) }),
    ...(unindexed * 2 > present && { indexed: false }),
    ...(empty !== 'null' && { empty }),
  };
}

export type ColumnChoice = Pick<DownloadRequest, 'columns' | 'omit'>;

export function isChosen(property: string, { columns, omit }: ColumnChoice): boolean {
  if (columnSpooledAs(property) !== undefined) return true;
  return omit === 'others'
    ? (columns?.some((column) => column.property === property) ?? false)
    : !omit?.includes(property);
}

/** The mapping that writes every chosen property of a kind, and reads the file back to identical entities. */
export function mappingForDownload(
  kind: string,
  { entities, properties }: Census,
  choice: ColumnChoice,
  capacity: Capacity,
): Mapping {
  const counts = new Map(properties);
  const headers = new Map(choice.columns?.map(({ property, header }) => [property, header]));
  const ordered = new Set([KEY_COLUMN, ...headers.keys(), ...[...counts.keys()].toSorted(byName)]);
  const names = [...ordered].filter((name) => isChosen(name, choice));
  // Named as the reader will name them, and clear of the names that a rejects file adds.
  const columns = nameColumns([...REJECT_COLUMNS, ...names.map((name) => headers.get(name) ?? name)]).slice(
    REJECT_COLUMNS.length,
  );
  const mapping: Mapping = {
    kind,
    key: names[0] === KEY_COLUMN ? { from: columns[0]!, type: 'path' } : 'auto',
    properties: names.flatMap((name, at) =>
      name === KEY_COLUMN ? [] : [{ name, from: columns[at]!, ...ruleFor(counts.get(name) ?? {}, entities, capacity) }],
    ),
    others: 'infer',
  };
  const indexes = indexRulesFor(mapping, { entities, properties });
  return indexes.length > 0 ? { ...mapping, indexes } : mapping;
}
