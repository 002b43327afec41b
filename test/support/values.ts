import { makeValue } from '../../main/datastore/values.ts';

export const string = (value: string, indexed = true) => makeValue('string', value, indexed);
export const integer = (value: number | bigint) => makeValue('integer', value);
export const NULL = makeValue('null', null);

export const items = (count: number, keyOf = (n: number) => `Item(${n})`) =>
  Array.from({ length: count }, (_, at) => ({
    key: keyOf(at + 1),
    properties: { n: integer(at + 1), text: string(`第${at + 1}个`) },
  }));
