// The re module. Patterns are respelled for JavaScript, whose engine is stopped by the time limit on each row.
import { spend, STEP } from './budget.ts';
import { absent } from './formatting.ts';
import { define, defineAll, invoke } from './functions.ts';
import { text } from './text-methods.ts';
import { fail, indexOf } from './text.ts';
import { moduleOf, type Py, PyObject, tuple } from './values.ts';

const FLAGS = { IGNORECASE: 2, MULTILINE: 8, DOTALL: 16, UNICODE: 32, VERBOSE: 64 } as const;
const FLAG_LETTERS: Record<string, number> = { i: 2, L: 4, m: 8, s: 16, u: 32, x: 64 };
const ASCII_CLASSES: Record<string, string> = { d: '0-9', w: 'A-Za-z0-9_', s: String.raw` \t-\r` };
const UNICODE_CLASSES: Record<string, string> = {
  d: String.raw`\p{Nd}`,
  w: String.raw`\p{L}\p{N}_`,
  s: String.raw`\p{White_Space}\x1c-\x1f`,
};
const CONTROLS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const ESCAPE = String.raw`\\(?:x[\da-fA-F]{2}|0[0-7]{0,2}|[0-7]{3}|[^])`;
const TOKEN = new RegExp(
  String.raw`\\[1-9]\d?(?!\d)|${ESCAPE}|\[\^?\]?(?:\\[^]|[^\]\\])*\]|\(\?(?:P<\w+>|P=\w+\)|#[^)]*\)|[iLmsux]+\)|<?[=!]|:)|\{(?:\d+|\d*,\d*)\}|[^]`,
  'gu',
);
const CLASS_MEMBER = new RegExp(`(${ESCAPE}|[^])(?:-(${ESCAPE}|[^]))?`, 'gu');
const MAX_CACHED = 100;

function characterOf(token: string): string {
  if (!token.startsWith('\\')) return token;
  const rest = token.slice(1);
  if (/^[0-7]+$/.test(rest)) return String.fromCharCode(parseInt(rest, 8));
  return rest.length === 3 ? String.fromCharCode(parseInt(rest.slice(1), 16)) : (CONTROLS[rest] ?? rest);
}

function respelled(pattern: string, flags: number): string {
  const classes = flags & FLAGS.UNICODE ? UNICODE_CLASSES : ASCII_CLASSES;
  const literal = (token: string): string => `\\u{${characterOf(token).codePointAt(0)!.toString(16)}}`;
  const atom = (token: string): string =>
    /^\\[dws]$/i.test(token)
      ? `[${/[DWS]/.test(token) ? '^' : ''}${classes[token[1]!.toLowerCase()]!}]`
      : literal(token);
  const word = atom(String.raw`\w`);
  const boundary = `(?:(?<=${word})(?!${word})|(?<!${word})(?=${word}))`;
  const fixed = new Map([
    ['.', flags & FLAGS.DOTALL ? '[^]' : String.raw`[^\n]`],
    ['^', flags & FLAGS.MULTILINE ? String.raw`(?<=^|\n)` : '^'],
    ['$', flags & FLAGS.MULTILINE ? String.raw`(?=\n|$)` : String.raw`(?=\n?$)`],
    [String.raw`\A`, '^'],
    [String.raw`\Z`, '$'],
    [String.raw`\b`, boundary],
    [String.raw`\B`, `(?!${boundary})`],
  ]);
  let isInComment = false;
  return pattern.replace(TOKEN, (token) => {
    if (flags & FLAGS.VERBOSE) {
      isInComment = (isInComment || token === '#') && token !== '\n';
      if (isInComment || token.trim() === '') return '';
    }
    if (fixed.has(token)) return fixed.get(token)!;
    if (/^\(\?(?:#|[iLmsux])/.test(token)) return '';
    if (token.startsWith('(?P')) return token.replace('?P<', '?<').replace(/^\(\?P=(\w+)\)/, String.raw`\k<$1>`);
    if (/^\\[1-9]\d?$/.test(token)) return token;
    if (/^(?:[()|*+?[]$|\(\?|\{.)/.test(token)) return token.replace('{,', '{0,');
    if (!token.startsWith('[')) return atom(token);
    const opening = token[1] === '^' ? '[^' : '[';
    const members = token.slice(opening.length, -1).replace(CLASS_MEMBER, (_, from: string, to?: string) => {
      if (to === undefined) return atom(from);
      return [atom(from), atom(to)].join(/\\[dws]/i.test(from + to) ? literal('-') : '-');
    });
    return `${opening}${members}]`;
  });
}

const cache = new Map<string, RegExp>();

function regExpOf(given: Py, givenFlags: Py, mode: 'g' | 'y'): RegExp {
  const { pattern = given, flags: own = givenFlags } = (given instanceof PyObject && given.has.members) || {};
  const name = `${mode}${indexOf(own, 're')} ${text(pattern)}`;
  // Paid whether or not it is cached, so that a row's outcome does not depend on the rows before it.
  spend(name.length * STEP * STEP);
  if (!cache.has(name)) {
    if (cache.size >= MAX_CACHED) cache.clear();
    const inline = [...text(pattern).matchAll(/\(\?([iLmsux]+)\)/g)].flatMap(([, letters]) => Array.from(letters!));
    const flags = inline.reduce((all, letter) => all | FLAG_LETTERS[letter]!, indexOf(own, 're'));
    try {
      cache.set(name, new RegExp(respelled(text(pattern), flags), `${mode}v${flags & FLAGS.IGNORECASE ? 'i' : ''}`));
    } catch {
      return fail('re.compile', pattern);
    }
  }
  return Object.assign(cache.get(name)!, { lastIndex: 0 });
}

function groupOf(match: RegExpExecArray, group: Py): Py {
  const table = typeof group === 'string' ? (match.groups ?? {}) : match;
  const name = typeof group === 'string' ? group : indexOf(group, 'group');
  if (!Object.hasOwn(table, name)) throw absent(group);
  return (table as Record<string, string | undefined>)[name] ?? null;
}

function matchObject(match: RegExpExecArray | null): Py {
  if (!match) return null;
  return moduleOf('match', {
    group: new PyObject('group', {
      call: (groups) =>
        groups.length > 1 ? tuple(groups.map((group) => groupOf(match, group))) : groupOf(match, groups[0] ?? 0n),
    }),
    ...defineAll({
      'groups(default?)': (fallback: Py = null) => tuple(match.slice(1).map((group) => group ?? fallback)),
      'groupdict()': () => new Map(Object.entries(match.groups ?? {}).map(([name, group]) => [name, group ?? null])),
    }),
  });
}

function matches(pattern: Py, subject: Py, flags: Py, limit: Py = 0n): RegExpExecArray[] {
  const found: RegExpExecArray[] = [];
  for (const match of text(subject).matchAll(regExpOf(pattern, flags, 'g'))) {
    spend(match.length * STEP * 2);
    found.push(match);
  }
  return found.slice(0, indexOf(limit, 're') || Infinity);
}

export const matchesStart = (pattern: Py, subject: Py, flags: Py): boolean =>
  regExpOf(pattern, flags, 'y').test(text(subject));

export function findAll(pattern: Py, subject: Py, flags: Py = 0n): Py[] {
  return matches(pattern, subject, flags).map((match) =>
    match.length > 2 ? tuple(match.slice(1).map((group) => group ?? '')) : (match.at(-1) ?? ''),
  );
}

function replacement(template: Py, match: RegExpExecArray): string {
  if (template instanceof PyObject) return text(invoke(template, [matchObject(match)]));
  spend(text(template).length);
  return text(template).replace(/\\(?:g<(\w+)>|([1-9]\d?)|([abfnrtv\\]))/g, (whole, name?: string, digits?: string) => {
    const group = name ?? digits;
    const piece = group ? text(groupOf(match, /^\d+$/.test(group) ? BigInt(group) : group) ?? '') : characterOf(whole);
    spend(piece.length);
    return piece;
  });
}

/** The text between the matches, with what `between` makes of each. */
function cutAt(subject: Py, found: readonly RegExpExecArray[], between: (match: RegExpExecArray) => Py[]): Py[] {
  let end = 0;
  const pieces = found.flatMap((match) => {
    const before = text(subject).slice(end, match.index);
    end = match.index + match[0].length;
    return [before, ...between(match)];
  });
  return [...pieces, text(subject).slice(end)];
}

const SEARCHES = defineAll({
  'match(pattern, string, flags?)': (pattern: Py, subject: Py, flags: Py = 0n) =>
    matchObject(regExpOf(pattern, flags, 'y').exec(text(subject))),
  'search(pattern, string, flags?)': (pattern: Py, subject: Py, flags: Py = 0n) =>
    matchObject(regExpOf(pattern, flags, 'g').exec(text(subject))),
  'findall(pattern, string, flags?)': findAll,
  'sub(pattern, repl, string, count?, flags?)'(pattern: Py, template: Py, subject: Py, limit?: Py, flags: Py = 0n) {
    // Python 2 passes over an empty match that touches the one before it.
    const found = matches(pattern, subject, flags, limit).filter(
      (match, at, all) => match[0] !== '' || at === 0 || all[at - 1]!.index + all[at - 1]![0].length < match.index,
    );
    return (cutAt(subject, found, (match) => [replacement(template, match)]) as string[]).join('');
  },
  'split(pattern, string, maxsplit?, flags?)'(pattern: Py, subject: Py, limit: Py = 0n, flags: Py = 0n) {
    const found = matches(pattern, subject, flags).filter(([whole]) => whole !== '');
    return cutAt(subject, found.slice(0, indexOf(limit, 're') || Infinity), (match) =>
      match.slice(1).map((group) => group ?? null),
    );
  },
});

export function compiledPattern(pattern: Py, flags: Py = 0n): PyObject {
  regExpOf(pattern, flags, 'g');
  if (pattern instanceof PyObject) return pattern;
  const methods = Object.entries(SEARCHES).map(([name, search]): [string, Py] => [
    name,
    new PyObject(name, { call: (args, keywords) => invoke(search, [compiled, ...args], keywords) }),
  ]);
  const compiled: PyObject = moduleOf('pattern', { pattern, flags, ...Object.fromEntries(methods) });
  return compiled;
}

export const re = moduleOf('re', {
  ...SEARCHES,
  compile: define('compile(pattern, flags?)', compiledPattern),
  escape: define('escape(string)', (given: Py) => text(given).replace(/[^A-Za-z\d]/gu, '\\$&')),
  ...Object.fromEntries(Object.entries(FLAGS).map(([name, flag]) => [name, BigInt(flag)])),
  ...Object.fromEntries(Object.entries(FLAG_LETTERS).map(([letter, flag]) => [letter.toUpperCase(), BigInt(flag)])),
});
