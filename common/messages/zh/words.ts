import type * as english from '../en/words.ts';
import { joinSpaced, list, number } from '../format.ts';

export { encodingName } from '../en/words.ts';

/** The noun comes with its measure word. */
export const count: typeof english.count = (amount, noun) => `${number(amount)} ${noun}`;
export const rows: typeof english.rows = (amount) => count(amount, '行');
export const entities: typeof english.entities = (amount) => count(amount, '个实体');
export const names: typeof english.names = (items) => list(items.map((item) => `“${item}”`));

export const aValueOf: typeof english.aValueOf = {
  string: '文本',
  integer: '整数',
  double: '数字',
  boolean: '布尔值（true 或 false）',
  timestamp: '日期或时间',
  geo: '一对坐标',
  key: '形如 Shelf("s1")/Area(42) 的键',
  blob: '经过编码的字节',
  json: 'JSON',
};

/** For values that may begin or end in either script: a space goes only where Chinese meets Latin. */
export function spaced(parts: TemplateStringsArray, ...values: string[]): string {
  return joinSpaced(parts.flatMap((part, at) => [part, values[at] ?? '']));
}
