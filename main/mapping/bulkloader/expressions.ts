// What can be told of an expression without running it, and writing a little Python.
import { descendants, parseExpression, stringValue } from '../python/syntax.ts';

export const literal = (text: string | undefined): string =>
  text === undefined ? 'None' : `'${text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`;

/** A comment in an expression must not reach past it. */
export const enclosed = (source: string): string => (source.includes('#') ? `(${source}\n)` : source);

/** `helpers.to_list(str)` is `to_list_str`: the same function with other arguments is another hook. */
export function hookNameOf(source: string): string {
  const words = source.replace(/^\s*lambda\b[^:]*:|\w+\s*\.(?=\s*[a-z_])/gi, '').match(/\w+/g) ?? [];
  return words.join('_').replace(/^(?=\d)/, '_');
}

/** The element that `child_node_from_list` repeats. Its column must be known before any entity is. */
export function childTagIn(source: string): string | undefined {
  const call = descendants(parseExpression(source)).find(
    ({ name, children }) => name === 'CallExpression' && children[0]!.text.endsWith('child_node_from_list'),
  );
  const tag = call?.children[1]!.children.find(({ name }) => name === 'String');
  return tag && stringValue(tag);
}
