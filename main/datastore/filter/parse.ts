import { int64FromDigits } from '../../../common/int64.ts';
import type { PathElement } from '../../../common/key-path.ts';
import { Failure } from '../../../common/problems.ts';
import { checkKeyPath } from '../limits.ts';
import { timestampFromText } from '../value-text.ts';
import { makeValue, type Partition, type Value } from '../values.ts';
import { type Condition, conditionsOf, countAlternatives, type Filter, KEY_PROPERTY, type Operator } from './filter.ts';
import { Tokens } from './tokens.ts';

const MAX_DEPTH = 20;
const MAX_ALTERNATIVES = 30;
const MAX_NOT_IN = 10;

/** Each with its mirror image, for when the value is written first. */
const COMPARISONS = new Map<string, readonly [Operator, Operator]>([
  ['=', ['EQUAL', 'EQUAL']],
  ['!=', ['NOT_EQUAL', 'NOT_EQUAL']],
  ['<>', ['NOT_EQUAL', 'NOT_EQUAL']],
  ['<', ['LESS_THAN', 'GREATER_THAN']],
  ['<=', ['LESS_THAN_OR_EQUAL', 'GREATER_THAN_OR_EQUAL']],
  ['>', ['GREATER_THAN', 'LESS_THAN']],
  ['>=', ['GREATER_THAN_OR_EQUAL', 'LESS_THAN_OR_EQUAL']],
]);
const CONSTANTS = new Map([
  ['NULL', makeValue('null', null)],
  ['TRUE', makeValue('boolean', true)],
  ['FALSE', makeValue('boolean', false)],
]);

/** Parses the WHERE clause of GQL. Keys that name no project or namespace are in `partition`. Blank means no filter. */
export function parseFilter(text: string | undefined, partition: Partition): Filter | undefined {
  if (!text?.trim()) return undefined;
  const tokens = new Tokens(text);
  tokens.takes('WHERE');
  const filter = new Parser(tokens, partition).alternatives(0);
  if (tokens.peek().type !== 'end') throw tokens.failure('andOr');
  checkLimits(filter);
  return filter;
}

/** The service's own rules, enforced here so that the sandbox takes no filter that Google Cloud would refuse. */
function checkLimits(filter: Filter): void {
  const negations = conditionsOf(filter).filter(({ op }) => op === 'NOT_EQUAL' || op === 'NOT_IN');
  const notIn = negations.find(({ op }) => op === 'NOT_IN');
  const alternatives = countAlternatives(filter);
  if (alternatives > MAX_ALTERNATIVES) throw new Failure({ code: 'filterTooWide', limit: MAX_ALTERNATIVES });
  const hasIn = conditionsOf(filter).some(({ op }) => op === 'IN');
  const overNotIn = notIn && (alternatives > 1 || hasIn || (notIn.value.value as readonly Value[]).length > MAX_NOT_IN);
  if (negations.length > 1 || overNotIn) throw new Failure({ code: 'filterNegations', limit: MAX_NOT_IN });
}

class Parser {
  readonly #tokens: Tokens;
  readonly #partition: Partition;

  constructor(tokens: Tokens, partition: Partition) {
    this.#tokens = tokens;
    this.#partition = partition;
  }

  alternatives(depth: number): Filter {
    return this.#joined('OR', () => this.#joined('AND', () => this.#term(depth)));
  }

  #joined(op: 'AND' | 'OR', part: () => Filter): Filter {
    const filters = [part()];
    while (this.#tokens.takes(op)) filters.push(part());
    return filters.length === 1 ? filters[0]! : { op, filters };
  }

  #term(depth: number): Filter {
    if (depth >= MAX_DEPTH || !this.#tokens.takes('('))
      return this.#seesValue() ? this.#valueFirst() : this.#propertyFirst();
    const inner = this.alternatives(depth + 1);
    this.#tokens.expect(')');
    return inner;
  }

  #propertyFirst(): Condition {
    const tokens = this.#tokens;
    const property = this.#property();
    if (tokens.takes('IS', 'NULL')) return { property, op: 'EQUAL', value: CONSTANTS.get('NULL')! };
    if (tokens.takes('IS', 'NOT', 'NULL')) return { property, op: 'NOT_EQUAL', value: CONSTANTS.get('NULL')! };
    if (tokens.takes('IN')) return { property, op: 'IN', value: this.#list(property) };
    if (tokens.takes('NOT', 'IN')) return { property, op: 'NOT_IN', value: this.#list(property) };
    if (tokens.takes('CONTAINS')) return { property, op: 'EQUAL', value: this.#valueFor(property) };
    if (property === KEY_PROPERTY && tokens.takes('HAS', 'ANCESTOR'))
      return { property, op: 'HAS_ANCESTOR', value: this.#valueFor(property) };
    return { property, op: this.#comparison()[0], value: this.#valueFor(property) };
  }

  #valueFirst(): Condition {
    const tokens = this.#tokens;
    const { at } = tokens.peek();
    const value = this.#value();
    let op: Operator = 'EQUAL';
    if (tokens.takes('HAS', 'DESCENDANT')) op = 'HAS_ANCESTOR';
    else if (!tokens.takes('IN')) op = this.#comparison()[1];
    // Most often this is a property's name in the wrong sort of quotes.
    if (this.#seesValue()) throw tokens.failure('property', at);
    const property = this.#property();
    if ((property === KEY_PROPERTY || op === 'HAS_ANCESTOR') && value.type !== 'key') throw tokens.failure('key', at);
    return { property, op, value };
  }

  #comparison(): readonly [Operator, Operator] {
    const comparison = this.#tokens.peek().type === 'symbol' ? COMPARISONS.get(this.#tokens.peek().text) : undefined;
    if (!comparison) throw this.#tokens.failure('operator');
    this.#tokens.next();
    return comparison;
  }

  #name(expected: 'property' | 'kind'): string {
    const { type, text } = this.#tokens.peek();
    if (text === '' || !(type === 'word' || type === 'name' || (type === 'string' && expected === 'kind')))
      throw this.#tokens.failure(expected);
    return this.#tokens.next().text;
  }

  #property(): string {
    let property = this.#name('property');
    while (this.#tokens.takes('.')) property += `.${this.#name('property')}`;
    return property;
  }

  #list(property: string): Value {
    this.#tokens.takes('ARRAY');
    this.#tokens.expect('(');
    const values = [this.#valueFor(property)];
    while (this.#tokens.takes(',')) values.push(this.#valueFor(property));
    this.#tokens.expect(')');
    return makeValue('array', values);
  }

  #seesValue(): boolean {
    const { type, text } = this.#tokens.peek();
    if (type === 'word') return CONSTANTS.has(text.toUpperCase()) || this.#tokens.sees(text.toUpperCase(), '(');
    return type === 'string' || type === 'number';
  }

  #valueFor(property: string): Value {
    if (property === KEY_PROPERTY && !this.#tokens.sees('KEY')) throw this.#tokens.failure('key');
    return this.#value();
  }

  #value(): Value {
    const tokens = this.#tokens;
    const { at } = tokens.peek();
    if (tokens.takes('KEY', '(')) return this.#key(at);
    if (tokens.takes('DATETIME', '(')) {
      const timestamp = timestampFromText(this.#argument());
      if (!timestamp) throw tokens.failure('time', at);
      return makeValue('timestamp', timestamp);
    }
    if (tokens.takes('BLOB', '(')) return makeValue('blob', Buffer.from(this.#argument(), 'base64'));

    const { type, text } = tokens.next();
    if (type === 'string') return makeValue('string', text);
    if (type === 'number' && /[.e]/i.test(text)) return makeValue('double', Number(text));
    const integer = type === 'number' ? int64FromDigits(text) : undefined;
    const value =
      integer === undefined
        ? type === 'word'
          ? CONSTANTS.get(text.toUpperCase())
          : undefined
        : makeValue('integer', integer);
    if (!value) throw tokens.failure('value', at);
    return value;
  }

  #argument(): string {
    if (this.#tokens.peek().type !== 'string') throw this.#tokens.failure('string');
    const { text } = this.#tokens.next();
    this.#tokens.expect(')');
    return text;
  }

  #key(at: number): Value {
    const tokens = this.#tokens;
    const partition = { ...this.#partition };
    for (const part of ['project', 'namespace'] as const) {
      if (!tokens.takes(part.toUpperCase(), '(')) continue;
      partition[part] = this.#argument();
      tokens.expect(',');
    }
    const path: PathElement[] = [];
    do {
      const kind = this.#name('kind');
      tokens.expect(',');
      const { type, text } = tokens.peek();
      const id = type === 'string' ? text : /^-?\d+$/.test(text) ? int64FromDigits(text) : undefined;
      if (id === undefined) throw tokens.failure('identifier');
      tokens.next();
      path.push({ kind, id });
    } while (tokens.takes(','));
    tokens.expect(')');
    if (checkKeyPath(path)) throw tokens.failure('key', at);
    return makeValue('key', { partition, path });
  }
}
