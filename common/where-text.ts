import { parseKeyPath } from './key-path.ts';

export const CONDITION_OPERATORS = [
  '=',
  '!=',
  '<',
  '<=',
  '>',
  '>=',
  'IN',
  'NOT IN',
  'IS NULL',
  'HAS ANCESTOR',
] as const;
export const LITERAL_TYPES = ['string', 'integer', 'double', 'boolean', 'timestamp', 'key'] as const;

/** One row of the filter builder. For IN, `text` is a list with commas. */
export interface BuiltCondition {
  readonly property: string;
  readonly operator: (typeof CONDITION_OPERATORS)[number];
  readonly type: (typeof LITERAL_TYPES)[number];
  readonly text: string;
}

const quoted = (text: string, quote: string): string =>
  quote +
  text
    .replaceAll('\\', '\\\\')
    .replaceAll(quote, quote + quote)
    .replaceAll('\n', '\\n') +
  quote;
const name = (text: string): string =>
  /^[\p{L}_][\p{L}\d_]*$/u.test(text) && !/^(?:null|true|false|where|key|project|namespace)$/i.test(text)
    ? text
    : quoted(text, '`');

/** From the spelling in tables, `Shelf("s1")/Area(42)`. */
function keyLiteral(text: string): string | undefined {
  const parts = parseKeyPath(text)?.flatMap(({ kind, id }) => [
    name(kind),
    typeof id === 'string' ? quoted(id, "'") : id,
  ]);
  return parts && `KEY(${parts.join(', ')})`;
}

/** Undefined where the text is not of the type, so that nothing typed is ever taken for more of the filter. */
function literal(type: BuiltCondition['type'], given: string): string | undefined {
  const text = given.trim();
  switch (type) {
    case 'string':
      return quoted(given, "'");
    case 'integer':
      return /^-?\d+$/.test(text) ? text : undefined;
    case 'double':
      return /^-?\d+$/.test(text) ? `${text}.0` : /^-?\d*\.?\d+(?:e[-+]?\d+)?$/i.exec(text)?.[0];
    case 'boolean':
      return /^(?:true|false)$/i.exec(text)?.[0].toUpperCase();
    case 'timestamp':
      return `DATETIME(${quoted(text.replace(' UTC', 'Z'), "'")})`;
    case 'key':
      return keyLiteral(text);
  }
}

/** The condition in GQL, or undefined while it is incomplete. */
export function conditionText({ property, operator, type, text }: BuiltCondition): string | undefined {
  if (property === '') return undefined;
  if (operator === 'IS NULL') return `${name(property)} IS NULL`;
  const isList = operator === 'IN' || operator === 'NOT IN';
  const literals = (isList ? text.split(',').map((each) => each.trim()) : [text]).map((each) => literal(type, each));
  if (literals.includes(undefined)) return undefined;
  return `${name(property)} ${operator} ${isList ? `(${literals.join(', ')})` : literals[0]!}`;
}
