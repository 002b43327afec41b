import type { PropertyRule } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import { checkName, LIMITS } from '../../datastore/limits.ts';
import { type Entity, makeValue, type Value } from '../../datastore/values.ts';

type Rule = Pick<PropertyRule, 'name' | 'embed'>;
type Values = readonly (Value | undefined)[];

/** Each name leads to the place of a rule, or to an embedded entity's own members. */
type Members = Map<string, number | Members>;

export const routeOf = ({ name, embed }: Rule): string[] => (embed ? name.split('.') : [name]);

function membersOf(rules: readonly Rule[]): Members {
  const top: Members = new Map();
  for (const [at, rule] of rules.entries()) {
    const route = routeOf(rule);
    if (route.length > LIMITS.depth) throw new Failure({ code: 'nestedTooDeep', limit: LIMITS.depth });
    let members = top;
    for (const [depth, name] of route.entries()) {
      const problem = checkName(name);
      if (problem) throw new Failure(problem);
      const isLast = depth === route.length - 1;
      const taken = members.get(name);
      if (taken !== undefined && (isLast || typeof taken === 'number'))
        throw new Failure({ code: 'repeatedProperty', name: route.slice(0, depth + 1).join('.') });
      members.set(name, isLast ? at : (taken ?? new Map()));
      if (!isLast) members = members.get(name) as Members;
    }
  }
  return top;
}

/** An embedded entity with nothing in it is left out. It is indexed, so that each member's own flag decides. */
function valueOf(member: number | Members, values: Values): Value | undefined {
  if (typeof member === 'number') return values[member];
  const properties = new Map<string, Value>();
  for (const [name, inner] of member) {
    const value = valueOf(inner, values);
    if (value) properties.set(name, value);
  }
  return properties.size === 0 ? undefined : makeValue('entity', { key: undefined, properties });
}

export interface Embedding {
  /** The entity's own properties. */
  readonly names: readonly string[];
  /** From a value for each rule to a value for each name. */
  readonly gather: (values: Values) => Values;
}

export function compileEmbedding(rules: readonly Rule[]): Embedding {
  if (!rules.some(({ embed }) => embed)) return { names: rules.map(({ name }) => name), gather: (values) => values };
  const top = membersOf(rules);
  const members = [...top.values()];
  return { names: [...top.keys()], gather: (values) => members.map((member) => valueOf(member, values)) };
}

/** The value that a rule stands for in a stored entity. */
export function valueReader(rule: Rule): (entity: Entity) => Value | undefined {
  const [first, ...rest] = routeOf(rule);
  if (rest.length === 0) return ({ properties }) => properties.get(first!);
  return ({ properties }) =>
    rest.reduce(
      (value, name) => (value?.type === 'entity' ? value.value.properties.get(name) : undefined),
      properties.get(first!),
    );
}

/** Sets a value at the end of a route, and keeps whatever else the embedded entities on the way hold. */
export function setAt(properties: Map<string, Value>, [name, ...rest]: readonly string[], value: Value): void {
  if (rest.length === 0) return void properties.set(name!, value);
  const held = properties.get(name!);
  const outer = held?.type === 'entity' ? held : undefined;
  const members = new Map(outer?.value.properties);
  setAt(members, rest, value);
  properties.set(
    name!,
    makeValue('entity', { key: outer?.value.key, properties: members }, outer?.indexed, outer?.meaning),
  );
}
