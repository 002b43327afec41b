// What one click adds to a mapping.
import { type CounterRule, DEFAULT_SHARDS, type IndexRule } from '../../common/derived-rules.ts';
import type { Mapping } from '../../common/mapping.ts';
import { USUAL_NAMES } from '../../common/search.ts';

const LONGEST_GROUP = 60;

/** A column or a property that an index or a counter could read. */
export interface Offered {
  readonly name: string;
  readonly sort: 'text' | 'number' | 'point' | 'other';
  /** The values of the first rows, as text. */
  readonly values: readonly string[];
}

const SORTS: Record<string, Offered['sort'] | undefined> = {
  string: 'text',
  integer: 'number',
  double: 'number',
  geo: 'point',
};
export const sortOfType = (type: string): Offered['sort'] => SORTS[type] ?? 'other';

export const namesOf = (fields: readonly Offered[], sort?: Offered['sort']): string[] =>
  fields.filter((field) => field.sort === (sort ?? field.sort)).map(({ name }) => name);

function unused(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let repeat = 2; taken.includes(name); repeat++) name = `${wanted}_${repeat}`;
  return name;
}

export function withIndex(mapping: Mapping, fields: readonly Offered[], type: IndexRule['type']): Mapping {
  const name = unused(
    USUAL_NAMES[type],
    [...mapping.properties, ...(mapping.indexes ?? []), ...fields].map((each) => each.name),
  );
  const rule: IndexRule =
    type === 'words' ? { name, type, from: namesOf(fields, 'text') } : { name, type, of: namesOf(fields, 'point')[0]! };
  return { ...mapping, indexes: [...(mapping.indexes ?? []), rule] };
}

export const withIndexes = (mapping: Mapping, indexes: IndexRule[] = []): Mapping => ({
  ...mapping,
  indexes: indexes.length > 0 ? indexes : undefined,
});
export const withCounters = (mapping: Mapping, counters: CounterRule[] = []): Mapping => ({
  ...mapping,
  counters: counters.length > 0 ? counters : undefined,
});

/** The short text that repeats most, such as a country or a category. */
function likelyGroup(fields: readonly Offered[]): string | undefined {
  const variety = ({ values }: Offered): number => new Set(values).size;
  return fields
    .filter((field) => field.sort === 'text' && variety(field) > 1 && variety(field) < field.values.length)
    .filter(({ values }) => values.every(({ length }) => length <= LONGEST_GROUP))
    .toSorted((a, b) => variety(a) - variety(b))[0]?.name;
}

export function withCounter(mapping: Mapping, fields: readonly Offered[]): Mapping {
  const { counters = [] } = mapping;
  const by = likelyGroup(fields);
  const kind = unused(
    kindFor(mapping, { by }),
    counters.map((each) => each.kind),
  );
  return withCounters(mapping, [...counters, { kind, by, shards: DEFAULT_SHARDS }]);
}

/** A kind that still has its suggested name follows the rule. */
export function changedCounter(mapping: Mapping, rule: CounterRule, changes: Partial<CounterRule>): CounterRule {
  const changed = { ...rule, ...changes };
  return rule.kind === kindFor(mapping, rule) && changes.kind === undefined
    ? { ...changed, kind: kindFor(mapping, changed) }
    : changed;
}

/** The name says what is counted, since two counters in one kind would mix their totals. */
function kindFor({ kind }: Mapping, { by, sum }: Pick<CounterRule, 'by' | 'sum'>): string {
  return [kind, sum ?? (by === undefined ? 'count' : undefined), by && `by_${by}`].filter(Boolean).join('_');
}
