import { LosslessNumber, parse } from 'lossless-json';
import pg from 'pg';
import type { PropertyType } from '../../../common/mapping.ts';
import * as binders from './binders.ts';
import { type Dialect, doubleQuoted } from './database.ts';
import * as values from './values.ts';

const { builtins } = pg.types;
const TEXT_ARRAY: number = 1009;

/** An array column takes a JSON array whose elements are all of the column's own type. */
function arrays(definition: string): binders.Binder {
  const bind = binderFor(definition);
  const wanted = /int$|^integer/.test(definition)
    ? 'integer'
    : /^(?:real|double|numeric)/.test(definition)
      ? 'double'
      : definition === 'boolean'
        ? 'boolean'
        : 'string';
  const typeOf = (element: unknown): string =>
    element instanceof LosslessNumber ? (/^-?\d+$/.test(element.value) ? 'integer' : 'double') : typeof element;
  const literal = (element: unknown): string | undefined => {
    if (element === null) return 'NULL';
    const text = String(element as string);
    const fits = typeOf(element) === wanted && !text.includes('\0') && bind(text, wanted) !== undefined;
    return fits ? `"${text.replace(/["\\]/g, '\\$&')}"` : undefined;
  };
  return (text, type) => {
    const elements = type === 'json' && text.startsWith('[') ? (parse(text) as unknown[]).map(literal) : [undefined];
    return elements.includes(undefined) ? undefined : `{${elements.join()}}`;
  };
}

function binderFor(definition: string): binders.Binder {
  if (definition.endsWith('[]')) return arrays(definition.slice(0, -2));
  const [size, scale] = /\((.*)\)/.exec(definition)?.[1]!.split(',').map(Number) ?? [];
  switch (definition.replace(/\(.*\)| with.*/g, '')) {
    case 'smallint':
      return binders.integers(16);
    case 'integer':
      return binders.integers(32);
    case 'bigint':
      return binders.integers(64);
    case 'numeric':
      return binders.decimals(size, scale);
    case 'real':
      return binders.floats(32, true);
    case 'double precision':
      return binders.floats(64, true);
    case 'boolean':
      return binders.booleans;
    case 'timestamp':
      return binders.times(size ?? 6);
    case 'date':
      return binders.dates;
    case 'character varying':
      return binders.textsWhere((text) => binders.lengthOf(text) <= (size ?? Infinity));
    case 'character':
      return binders.textsWhere((text) => binders.lengthOf(text) === size);
    case 'bytea':
      return binders.blobs();
    case 'uuid':
      return binders.uuids;
    case 'json':
      return binders.jsonAsWritten;
    case 'jsonb':
      return binders.jsonAsParsed;
    default:
      return binders.anyText;
  }
}

export const postgresDialect: Dialect = {
  quote: doubleQuoted,
  placeholder: (place) => `$${place}`,
  begin: 'BEGIN',
  insert: 'INSERT INTO',
  locking: 'FOR UPDATE',
  tableOptions: '',
  natives: {
    string: 'text',
    integer: 'bigint',
    double: 'double precision',
    boolean: 'boolean',
    timestamp: 'timestamp with time zone',
    blob: 'bytea',
    json: 'json',
  },
  keyDefinition: 'text',
  binderFor,
};

const READINGS: [types: number[], PropertyType, (text: string) => values.SqlValue][] = [
  [[builtins.INT2, builtins.INT4, builtins.INT8, builtins.OID], 'integer', values.integerValue],
  [[builtins.FLOAT4, builtins.FLOAT8], 'double', (text) => values.doubleValue(Number(text))],
  [[builtins.NUMERIC], 'double', values.decimalValue],
  [[builtins.BOOL], 'boolean', (text) => values.booleanValue(text === 't')],
  [[builtins.DATE, builtins.TIMESTAMP], 'timestamp', values.timeValue],
  [[builtins.TIMESTAMPTZ], 'timestamp', (text) => values.timeValue(text.replace(/\+00$/, 'Z'))],
  [[builtins.BYTEA], 'blob', (text) => values.blobValue(Buffer.from(text.slice(2), 'hex'))],
  [[builtins.JSON, builtins.JSONB], 'json', values.jsonValue],
];

type Nested = (string | null | Nested)[];

/** How to read the text of a type. `elements` gives the type of each array type's elements. */
export function readingOf(oid: number, elements: ReadonlyMap<number, number>): values.ColumnReading<string> {
  const element = elements.get(oid);
  if (element === undefined) {
    const [, type = 'string', read = values.textValue] = READINGS.find(([types]) => types.includes(oid)) ?? [];
    return { type, read };
  }
  const split = pg.types.getTypeParser(TEXT_ARRAY) as (text: string) => Nested;
  const { read } = readingOf(element, elements);
  const readAll = (nested: Nested): values.Elements =>
    nested.map((each) => (typeof each === 'string' ? read(each) : each && readAll(each)));
  return { type: 'json', read: (text) => values.arrayValue(readAll(split(text))) };
}
