import { excerpt, Failure } from '../../../common/problems.ts';
import { loadParser } from './grammar.cjs';
import { bounded } from './operators.ts';

/** A node of the grammar's tree, without its comments. */
export interface Syntax {
  readonly name: string;
  readonly text: string;
  readonly children: readonly Syntax[];
}

const MAX_NESTING = 200;
const STRING = String.raw`'''(?:\\[^]|[^\\])*?'''|"""(?:\\[^]|[^\\])*?"""|'(?:\\[^]|[^'\\])*'?|"(?:\\[^]|[^"\\])*"?`;
const PYTHON_2 = new RegExp(
  String.raw`${STRING}|#.*|\blambda\s*\(([\w\s]*)\)(?=\s*:)|\b(0x[\da-f]+|\d+)L\b|\bu(r)(?=['"])|(?<![\w.])(\d+\.)(?!\d)`,
  'gi',
);

export const badSyntax = (text: string): Failure => new Failure({ code: 'pythonSyntax', text: excerpt(text) });

/** The grammar is Python 3's, so `lambda(x):`, `1L` and `ur''` are respelled first, as is `100.`, which it misreads. */
function respelled(source: string): string {
  return source.replace(PYTHON_2, (whole, parameter?: string, digits?: string, raw?: string, float?: string) => {
    if (float) return `${float}0`;
    return parameter === undefined ? (digits ?? raw ?? whole) : `lambda ${parameter}`;
  });
}

export function parseExpression(source: string): Syntax {
  // In brackets an expression may span lines.
  const text = `(${respelled(source)}\n)`;
  const parser = loadParser();
  let cursor: ReturnType<ReturnType<typeof parser.parse>['cursor']>;
  try {
    cursor = parser.parse(text).cursor();
  } catch {
    throw badSyntax(source);
  }
  const read = (depth: number): Syntax => {
    if (depth > MAX_NESTING) throw new Failure({ code: 'pythonTooMuch' });
    const node = { name: cursor.name, text: text.slice(cursor.from, cursor.to), children: [] as Syntax[] };
    if (!cursor.firstChild()) return node;
    do if (cursor.name !== 'Comment') node.children.push(read(depth + 1));
    while (cursor.nextSibling());
    cursor.parent();
    return node;
  };
  const brackets = read(0).children[0]?.children[0];
  if (brackets?.text !== text || source.trim() === '') throw badSyntax(source);
  return brackets.name === 'ParenthesizedExpression' ? brackets.children[1]! : brackets;
}

export function splitAt(nodes: readonly Syntax[], separator: string): Syntax[][] {
  const groups: Syntax[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) groups.push([]);
    else groups.at(-1)!.push(node);
  }
  return groups;
}

/** What stands between a node's brackets, cut at the commas. */
export const membersOf = ({ children }: Syntax): Syntax[][] =>
  splitAt(children.slice(1, -1), ',').filter((group) => group.length > 0);

export function* descendants(node: Syntax): Generator<Syntax> {
  yield node;
  for (const child of node.children) yield* descendants(child);
}

const ESCAPED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };

/** An escape that Python does not know, such as `\d`, keeps its backslash. */
export function stringValue({ text }: Syntax): string {
  const [opening, prefix = '', quote = ''] = /^([a-z]*)('''|"""|'|")/i.exec(text)!;
  if (text.length < opening.length + quote.length || !text.endsWith(quote)) throw badSyntax(text);
  const body = text.slice(opening.length, -quote.length);
  if (/r/i.test(prefix)) return body;
  const isUnicode = /u/i.test(prefix);
  const unescaped = (run: string): string =>
    run.replace(/\\(?:([0-7]{1,3})|[xuU]([\da-fA-F]+))/g, (_, octal?: string, hex?: string) =>
      String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(hex!, 16)),
    );
  return body.replace(
    /((?:\\[0-7]{1,3}|\\x[\da-fA-F]{2})+)|(\\u[\da-fA-F]{4}|\\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|\\([abfnrtv\n\\'"])/g,
    (whole, bytes?: string, unicode?: string, single?: string) => {
      if (single) return ESCAPED[single] ?? single;
      if (isUnicode) return unescaped(whole);
      if (unicode) return whole;
      // In a plain string these are bytes, which were stored as they stood and so read as UTF-8.
      const decoded = Buffer.from(unescaped(bytes!), 'latin1').toString();
      return decoded.includes('\ufffd') ? unescaped(bytes!) : decoded;
    },
  );
}

export function numberValue({ text }: Syntax): bigint | number {
  if (/[_j]/i.test(text) || /^0\d*[89]\d*$/.test(text) || text.length > 400) throw badSyntax(text);
  if (/^0\d+$/.test(text)) return bounded(BigInt(`0o${text}`));
  return /^(?:\d+|0[box].*)$/i.test(text) ? bounded(BigInt(text)) : Number(text);
}
