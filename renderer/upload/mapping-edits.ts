import { joinedName } from '../../common/conversions.ts';
import {
  columnsOfKey,
  columnsOfProperty,
  columnsUsed,
  freeName,
  isWholePath,
  type KeyRule,
  type Mapping,
  type PropertyRule,
  readsOneColumn,
} from '../../common/mapping.ts';
import type { Proposal, Typing } from '../../common/proposal.ts';

const TYPE_OPTIONS = ['type', 'decimal', 'format', 'order', 'split'] as const;

/** Those that belong to one type, and that no proposal sets. */
const OWN_OPTIONS = ['zone', 'kind', 'by', 'parent', 'encoding', 'fileName', 'outputFormat', 'python'] as const;

const sameTyping = (a: PropertyRule, b: PropertyRule): boolean =>
  TYPE_OPTIONS.every((option) => a[option] === b[option]);
const ruleFor = (mapping: Mapping, column: string | undefined): PropertyRule | undefined =>
  mapping.properties.find(({ from }) => from === column);

/** Whatever the mapping does not use is skipped on purpose. */
function withSkips(mapping: Mapping, { columns }: Proposal): Mapping {
  const used = new Set(columnsUsed(mapping).map((name) => name.toLowerCase()));
  const skip = columns.map(({ name }) => name).filter((name) => !used.has(name.toLowerCase()));
  return { ...mapping, skip: skip.length > 0 ? skip : undefined };
}

/** Carries the user's edits over to a newer proposal: what they left alone follows it. */
export function followProposal(edited: Mapping, from: Mapping, proposal: Proposal): Mapping {
  const { mapping: to, columns } = proposal;
  if (to === from) return edited;
  const exists = (column: string): boolean =>
    columns.some(({ name }) => name === column) ||
    (edited.join ?? []).some((rule) => column.startsWith(joinedName(rule, '')));
  const kept = edited.properties
    .filter((rule) => columnsOfProperty(rule).every(exists))
    .map((rule) => {
      const [was, now] = [ruleFor(from, rule.from), ruleFor(to, rule.from)];
      if (!was || !now) return rule;
      const typed = sameTyping(rule, was) ? retyped(rule, now) : rule;
      return {
        ...typed,
        name: rule.name === was.name ? now.name : rule.name,
        indexed: rule.indexed === was.indexed ? now.indexed : rule.indexed,
      };
    });
  const known = new Set([...columnsUsed(from), ...(from.skip ?? [])]);
  const added = to.properties.filter((rule) => !known.has(rule.from!));
  const key = columnsOfKey(edited.key).every(exists) ? edited.key : to.key;
  const parent = edited.parent?.filter((rule) => columnsOfKey(rule).every(exists));
  return withSkips({ ...edited, key, parent, properties: [...kept, ...added] }, proposal);
}

/** The rule with another type, and without the options of its old one. */
export function retyped(
  { latitude, longitude: _, ...rule }: PropertyRule,
  { type, decimal, format, order, split }: Typing,
): PropertyRule {
  const cleared = Object.fromEntries(OWN_OPTIONS.map((option) => [option, undefined]));
  const isMade = (rule.items ?? rule.findAll) !== undefined;
  return {
    ...rule,
    ...cleared,
    from: rule.from ?? latitude,
    type,
    decimal,
    format,
    order,
    split: isMade ? undefined : split,
  };
}

/** A rule that read the column of its own name goes on reading it. */
export function renamed(rule: PropertyRule, name: string): PropertyRule {
  return { ...rule, from: readsOneColumn(rule) ? (rule.from ?? rule.name) : undefined, name };
}

/** The wizard's changes to a mapping. Each returns a new one. */
export class MappingEdits {
  readonly #mapping: Mapping;
  readonly #proposal: Proposal;

  constructor(mapping: Mapping, proposal: Proposal) {
    this.#mapping = mapping;
    this.#proposal = proposal;
  }

  withProperty(place: number, rule: PropertyRule): Mapping {
    const { properties, output } = this.#mapping;
    const was = properties[place]!;
    // An output column follows a property that is renamed, even by way of an empty name.
    const following = output?.map((each) =>
      rule.name && (was.name ? each.from === was.name : each.column === was.from) ? { ...each, from: rule.name } : each,
    );
    return this.with({ properties: properties.with(place, rule), output: following });
  }

  withoutProperty(place: number): Mapping {
    return this.with({ properties: this.#mapping.properties.toSpliced(place, 1) });
  }

  withColumns(columns: readonly string[]): Mapping {
    const properties = [...this.#mapping.properties];
    for (const column of columns) {
      const report = this.#proposal.columns.find(({ name }) => name === column)!;
      const rule = ruleFor(this.#proposal.mapping, column) ?? {
        name: column.replace(/^__|__$/g, ''),
        from: column,
        ...report.typings[report.type],
      };
      properties.push({ ...rule, name: freeName(rule.name, properties) });
    }
    return this.with({ properties });
  }

  /** A column that becomes the key stops being a property, and is one again once it is not the key. */
  withKey(key: KeyRule): Mapping {
    const [before, after] = [this.#mapping.key, key].map((rule) =>
      rule !== 'auto' && 'type' in rule && 'from' in rule ? rule.from : undefined,
    );
    const properties = this.#mapping.properties.filter(
      ({ from }) => after === undefined || after === before || from !== after,
    );
    const changed = this.with({ key, properties, parent: isWholePath(key) ? undefined : this.#mapping.parent });
    const isFreed =
      before !== undefined && before !== after && !ruleFor(changed, before) && ruleFor(this.#proposal.mapping, before);
    return isFreed ? new MappingEdits(changed, this.#proposal).withColumns([before]) : changed;
  }

  withParents(parent: NonNullable<Mapping['parent']>): Mapping {
    return this.with({ parent: parent.length > 0 ? parent : undefined });
  }

  withPoint(name: string, latitude: string, longitude: string): Mapping {
    const others = this.#mapping.properties.filter(({ from }) => from !== latitude && from !== longitude);
    return this.with({ properties: [...others, { name: freeName(name, others), type: 'geo', latitude, longitude }] });
  }

  skippingTheRest(): Mapping {
    return this.with({});
  }

  with(changes: Partial<Mapping>): Mapping {
    return withSkips({ ...this.#mapping, ...changes }, this.#proposal);
  }
}
