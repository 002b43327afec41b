import { type Attachments, joinedName, type JoinRule } from './conversions.ts';
import { columnsOfProperty, freeName, type Mapping, type PropertyRule } from './mapping.ts';
import { fileName } from './messages/format.ts';
import type { ColumnReport } from './proposal.ts';

/** What a joined file has to offer. */
export interface JoinProposal {
  /** As the file has them. */
  readonly names: readonly string[];
  /** These two have the names that a mapping uses. */
  readonly columns: readonly ColumnReport[];
  readonly properties: readonly PropertyRule[];
}

/** Adds a join, and a property for each of its file's columns but the shared one. */
export function withJoin(mapping: Mapping, rule: JoinRule, proposal: JoinProposal): Mapping {
  const shared = joinedName(rule, rule.to ?? rule.on).toLowerCase();
  const properties = [...mapping.properties];
  for (const property of proposal.properties) {
    if (property.from!.toLowerCase() === shared) continue;
    const isTaken = properties.some(({ name }) => name === property.name);
    properties.push({
      ...property,
      name: freeName(isTaken ? property.from!.replace('/', '_') : property.name, properties),
    });
  }
  return { ...mapping, join: [...(mapping.join ?? []), rule], properties };
}

/** The first pair of columns with one name, or else the joined file's first. */
export function likelyJoin(rule: JoinRule, columns: readonly string[], { names }: JoinProposal): JoinRule {
  const alike = (name: string): string | undefined =>
    columns.find((column) => column.toLowerCase() === name.toLowerCase());
  // `province` or `province_id` points at provinces.csv.
  const subject = joinedName(rule, '').replace(/s?\/$/, '').toLowerCase();
  const pointer = columns.find((column) => column.toLowerCase().startsWith(subject));
  const shared = pointer === undefined ? names.find(alike) : names.find((name) => alike(name) === pointer);
  const on = pointer ?? (shared === undefined ? rule.on : alike(shared)!);
  const to = shared ?? names[0]!;
  return { ...rule, on, to: to === on ? undefined : to };
}

/** Takes with it the properties and conditions that need the file. */
export function withoutJoin(mapping: Mapping, place: number): Mapping {
  const { join = [], filter = [], properties } = mapping;
  const isKept = (column: string): boolean => !column.startsWith(joinedName(join[place]!, ''));
  const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);
  return {
    ...mapping,
    join: orNone(join.toSpliced(place, 1)),
    filter: orNone(filter.filter(({ from }) => isKept(from))),
    properties: properties.filter((rule) => columnsOfProperty(rule).every(isKept)),
  };
}

/** Without the files that an upload's mapping no longer needs, which on the command line would add to it. */
export const usedBy = (
  { join = [], properties }: Mapping,
  { joins, blobs, ...hooks }: Attachments = {},
): Attachments => ({
  ...hooks,
  joins: joins?.filter((file) => join.some((rule) => rule.file === fileName(file))),
  blobs: properties.some(({ encoding }) => encoding === 'file') ? blobs : undefined,
});
