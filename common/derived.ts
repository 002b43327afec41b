import { columnsOfProperty, type Mapping, type PropertyRule } from './mapping.ts';

/** Where an entity holds a value: a property, or an element of its key counted from the end (-1 is its own). */
export type Field = string | number;

const alike = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** What such a rule stores is not its column, even in another spelling. */
const makesAnother = ({ template, findAll, steps = [] }: PropertyRule): boolean =>
  (template ?? findAll) !== undefined || steps.some((step) => typeof step === 'object' && 'extract' in step);

/** Where the mapping stores a column, with the least change, or else the property of that name. Undefined if neither. */
export function fieldOf({ properties, parent = [], key }: Mapping, name: string): Field | undefined {
  const readers = properties.filter((rule) => alike(columnsOfProperty(rule).join(), name));
  const isNamed = (rule: PropertyRule): boolean => rule.name === name;
  const whole = readers.filter((rule) => !makesAnother(rule));
  const property =
    readers.find(isNamed) ??
    whole.find(({ steps, hook }) => !steps?.length && hook === undefined) ??
    whole[0] ??
    properties.find(isNamed);
  if (property) return property.name;
  const depth = [...parent, key].findLastIndex(
    (rule) =>
      rule !== 'auto' &&
      'type' in rule &&
      'from' in rule &&
      alike(rule.from, name) &&
      !('prefix' in rule && rule.prefix),
  );
  return depth < 0 ? undefined : depth - parent.length - 1;
}

export interface Source {
  readonly name: string;
  readonly type: 'string' | 'double' | 'geo';
}

/** What the indexes and counters read. */
export function sourcesOf({ indexes = [], counters = [] }: Mapping): Source[] {
  const typed = (type: Source['type'], names: readonly (string | undefined)[]): Source[] =>
    names.filter((name) => name !== undefined).map((name) => ({ name, type }));
  return [
    ...indexes.flatMap((rule) => (rule.type === 'geohash' ? typed('geo', [rule.of]) : [])),
    ...counters.flatMap(({ sum }) => typed('double', [sum])),
    ...indexes.flatMap((rule) => (rule.type === 'words' ? typed('string', [rule.from].flat()) : [])),
    ...counters.flatMap(({ by }) => typed('string', [by])),
  ];
}

/** Passages, merges and differences are worked out from stored entities, so each source is stored, if only unindexed. */
export function withSourcesStored(mapping: Mapping): Mapping {
  return sourcesOf(mapping).reduce(
    (sofar, { name, type }) =>
      fieldOf(sofar, name) !== undefined || sofar.skip?.some((skipped) => alike(skipped, name))
        ? sofar
        : { ...sofar, properties: [...sofar.properties, { name, from: name, type, indexed: false }] },
    mapping,
  );
}
