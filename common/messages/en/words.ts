import { ENCODINGS, type Encoding } from '../../encodings.ts';
import type { PropertyType } from '../../mapping.ts';
import { list, number } from '../format.ts';

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${number(amount)} ${amount === 1 ? one : many}`;
export const rows = (amount: number): string => count(amount, 'row');
export const entities = (amount: number): string => count(amount, 'entity', 'entities');
export const names = (items: readonly string[]): string => list(items.map((item) => `"${item}"`));
export const encodingName = (encoding: Encoding): string => ENCODINGS[encoding][0];

export const aValueOf: Record<PropertyType, string> = {
  string: 'text',
  integer: 'a whole number',
  double: 'a number',
  boolean: 'true or false',
  timestamp: 'a date or time',
  geo: 'a pair of coordinates',
  key: 'a key such as Shelf("s1")/Area(42)',
  blob: 'encoded bytes',
  json: 'JSON',
};
