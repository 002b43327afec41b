// Only the first prefix of each namespace matters here, which is much less work than a parser's full handling of them.
import { splitName } from './names.ts';
import type { Outline } from './outline.ts';

/** From prefix to namespace. The default namespace's prefix is empty. */
export type Scope = ReadonlyMap<string, string>;

export const isDeclaration = (attribute: string): boolean => attribute === 'xmlns' || attribute.startsWith('xmlns:');

export function withDeclaration(scope: Scope, attribute: string, namespace: string): Scope {
  const prefix = attribute.slice('xmlns:'.length);
  return scope.get(prefix) === namespace ? scope : new Map(scope).set(prefix, namespace);
}

/** A prefix that was never declared stands for itself. */
export function namespaceOf(name: string, scope: Scope): string {
  const { prefix } = splitName(name);
  return scope.get(prefix) ?? prefix;
}

/** Finds the outline of each element and attribute, whatever prefix it is written with. */
export class Resolver {
  readonly #prefixes = new Map<string, string>([['', '']]);
  readonly #known = new Map<Outline, Map<string, { scope: Scope; outline: Outline }>>();

  /** An attribute's name is given after "@". */
  childOf(parent: Outline, name: string, scope: Scope): Outline {
    const known = this.#known.get(parent)?.get(name);
    if (known?.scope === scope) return known.outline;

    const mark = name.startsWith('@') ? '@' : '';
    const { prefix, local } = splitName(name.slice(mark.length));
    const namespace = mark && !prefix ? '' : (scope.get(prefix) ?? prefix);
    const outline = parent.child(this.#prefixes.getOrInsert(namespace, prefix), mark + local);
    this.#known.getOrInsert(parent, new Map()).set(name, { scope, outline });
    return outline;
  }
}
