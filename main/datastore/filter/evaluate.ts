import { sortableKey } from '../key-order.ts';
import type { Order } from '../store.ts';
import { sortableValue } from '../value-order.ts';
import { type Entity, makeValue, type Value } from '../values.ts';
import { alternativesOf, type Condition, type Filter, isInequality, KEY_PROPERTY } from './filter.ts';

function entriesIn(value: Value, rest: string | undefined): string[] {
  if (value.type === 'array') return value.value.flatMap((element) => entriesIn(element, rest));
  if (!value.indexed) return [];
  if (rest !== undefined) return value.type === 'entity' ? indexEntries(value.value, rest) : [];
  const sortable = sortableValue(value);
  return sortable === undefined ? [] : [sortable];
}

/** What an index on `property` holds for the entity. A dot steps into an embedded entity, or is part of a name. */
function indexEntries({ key, properties }: Entity, property: string): string[] {
  if (property === KEY_PROPERTY) return key ? entriesIn(makeValue('key', key), undefined) : [];
  const entries: string[] = [];
  for (const [name, value] of properties) {
    if (name === property) entries.push(...entriesIn(value, undefined));
    else if (property.startsWith(`${name}.`)) entries.push(...entriesIn(value, property.slice(name.length + 1)));
  }
  return entries;
}

type EntryTest = (entry: string) => boolean;

function entryTest({ op, value }: Condition): EntryTest {
  const operands = (value.type === 'array' ? value.value : [value]).map(sortableValue);
  const operand = operands[0]!;
  switch (op) {
    case 'LESS_THAN':
      return (entry) => entry < operand;
    case 'LESS_THAN_OR_EQUAL':
      return (entry) => entry <= operand;
    case 'GREATER_THAN':
      return (entry) => entry > operand;
    case 'GREATER_THAN_OR_EQUAL':
      return (entry) => entry >= operand;
    case 'NOT_EQUAL':
    case 'NOT_IN':
      return (entry) => !operands.includes(entry);
    case 'HAS_ANCESTOR':
      return (entry) => entry.startsWith(operand.slice(0, -1));
    default:
      return (entry) => operands.includes(entry);
  }
}

/** Descending order is ascending order of the digits turned upside down. */
const reversed = (sortable: string): string =>
  sortable.replace(/./g, (digit) => String.fromCharCode(0x9e - digit.charCodeAt(0)));

/**
 * Runs a query on one entity as Datastore's indexes would. Gives text that sorts as the results do, or undefined if
 * the entity is not among them. An entity that lacks a property of the order is not.
 */
export function compileQuery(
  filter: Filter | undefined,
  orders: readonly Order[],
): (entity: Entity) => string | undefined {
  const alternatives = (filter ? alternativesOf(filter) : [[]]).map((conditions) => ({
    equalities: conditions
      .filter((each) => !isInequality(each))
      .map((each) => ({ property: each.property, test: entryTest(each) })),
    // Of an array, only the elements that meet all the inequalities on its property count.
    ranges: new Map(
      [...Map.groupBy(conditions.filter(isInequality), ({ property }) => property)].map(([property, each]) => [
        property,
        each.map(entryTest),
      ]),
    ),
  }));

  return (entity) => {
    let first: string | undefined;
    for (const { equalities, ranges } of alternatives) {
      const inRange = (property: string): string[] =>
        indexEntries(entity, property).filter((entry) => ranges.get(property)?.every((test) => test(entry)) ?? true);
      if (!equalities.every(({ property, test }) => inRange(property).some(test))) continue;
      if (!ranges.keys().every((property) => inRange(property).length > 0)) continue;
      const ranks = orders.map(
        ({ property, descending }) =>
          inRange(property)
            .map((entry) => (descending ? reversed(entry) : entry))
            .toSorted()[0],
      );
      const rank = ranks.join('');
      if (!ranks.includes(undefined) && (first === undefined || rank < first)) first = rank;
    }
    return first === undefined ? undefined : first + sortableKey(entity.key!.path);
  };
}
