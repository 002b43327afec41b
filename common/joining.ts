import { joinedName, type JoinRule } from './conversions.ts';
import { freeName, type Mapping, type PropertyRule } from './mapping.ts';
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
