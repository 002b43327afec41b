import { Failure, type ParametersOf } from '../../../common/problems.ts';

export type Expectation = ParametersOf<'badFilter'>['expected'];

export interface Token {
  readonly type: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'end';
  readonly text: string;
  readonly at: number;
}

const TOKEN =
  /(?<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?![\w$])|(?<word>[a-z_$\P{ASCII}][\w$\P{ASCII}]*)|(?<symbol>[<>!]=|<>|[=<>(),.])|(?<quoted>(?<quote>['"`])(?:\\[^]|\k<quote>{2}|(?!\k<quote>)[^\\])*\k<quote>)/iuy;
const ESCAPES: Record<string, string> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};

function unquote(quoted: string): string {
  const quote = quoted[0]!;
  return quoted
    .slice(1, -1)
    .replace(new RegExp(`\\\\([^])|${quote}{2}`, 'g'), (_, escaped?: string) =>
      escaped === undefined ? quote : (ESCAPES[escaped] ?? escaped),
    );
}

/** The words, names, literals and symbols of a GQL condition, read one at a time. */
export class Tokens {
  readonly #source: string;
  readonly #tokens: Token[] = [];
  #place = 0;

  constructor(source: string) {
    this.#source = source;
    for (let at = source.search(/\S|$/); at < source.length; at += source.slice(at).search(/\S|$/)) {
      TOKEN.lastIndex = at;
      const { number, word, symbol, quoted, quote } = TOKEN.exec(source)?.groups ?? {};
      if (quoted) this.#tokens.push({ type: quote === '`' ? 'name' : 'string', text: unquote(quoted), at });
      else if (number) this.#tokens.push({ type: 'number', text: number, at });
      else if (word) this.#tokens.push({ type: 'word', text: word, at });
      else if (symbol) this.#tokens.push({ type: 'symbol', text: symbol, at });
      else throw this.failure(/['"`]/.test(source[at]!) ? 'closingQuote' : 'token', at);
      at = TOKEN.lastIndex;
    }
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#place + ahead] ?? { type: 'end', text: '', at: this.#source.length };
  }

  next(): Token {
    const token = this.peek();
    this.#place++;
    return token;
  }

  /** Whether these keywords or symbols come next, in any letter case. */
  sees(...texts: string[]): boolean {
    return texts.every(
      (text, ahead) =>
        ['word', 'symbol'].includes(this.peek(ahead).type) && this.peek(ahead).text.toUpperCase() === text,
    );
  }

  takes(...texts: string[]): boolean {
    const seen = this.sees(...texts);
    if (seen) this.#place += texts.length;
    return seen;
  }

  expect(symbol: '(' | ')' | ','): void {
    if (!this.takes(symbol)) throw this.failure(symbol);
  }

  failure(expected: Expectation, at = this.peek().at): Failure {
    return new Failure({ code: 'badFilter', filter: this.#source, at, expected });
  }
}
