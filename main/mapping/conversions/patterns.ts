import { Failure } from '../../../common/problems.ts';
import { lastBegun } from './time-limit.ts';

/** Each gives the first group where the pattern has one, and else the whole match. */
export interface Pattern {
  first(text: string): string | undefined;
  all(text: string): string[];
  replace(text: string, replacement: string): string;
}

function expressionOf(pattern: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  // Unicode mode keeps a character whole, but refuses needless escapes such as \- and \", which other languages take.
  const source = pattern
    .slice(prefix.length)
    .replace(/\\(\P{L})/gu, (escape, character: string) =>
      /[\d^$\\.*+?()[\]{}|/]/.test(character) ? escape : `\\u{${character.codePointAt(0)!.toString(16)}}`,
    );
  try {
    return new RegExp(source, `${flags}gu`);
  } catch (error) {
    throw new Failure({ code: 'badPattern', pattern, detail: (error as Error).message.split(': ').at(-1)! });
  }
}

const wanted = (match: RegExpExecArray): string => match[match.length > 1 ? 1 : 0] ?? '';

/** A user's regular expression. Use it only under a time limit. */
export function compilePattern(pattern: string): Pattern {
  const expression = expressionOf(pattern);
  const begin = (text: string): RegExp => {
    lastBegun.name = pattern;
    lastBegun.text = text;
    expression.lastIndex = 0;
    return expression;
  };
  return {
    first(text) {
      const match = begin(text).exec(text);
      return match ? wanted(match) : undefined;
    },
    all: (text) => Array.from(text.matchAll(begin(text)), wanted),
    replace: (text, replacement) => text.replace(begin(text), replacement),
  };
}
