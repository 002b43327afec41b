// A column of integers should stay one, although some of its values are unindexed, or are absent and not null. So a
// typed cell is split: its value goes in the column, and the rest, its mark, in one column beside all the others.
import type { PropertyType } from '../../../common/mapping.ts';
import { SORT } from '../records.ts';
import { doubleValue, exactValue, type SqlValue, typedJson } from './values.ts';

export const MARKS_COLUMN = 'longshore_marks';

const PLAIN_TYPES = ['string', 'integer', 'double', 'boolean', 'timestamp', 'blob'] as const;

/** A typed cell with null in place of its value. */
export type Mark = Readonly<Record<string, unknown>>;

/** Undefined if the value is not one that a plain cell of this type can hold. */
export function splitCell(typed: string, type: PropertyType): { text: string | null; mark: Mark } | undefined {
  const json = JSON.parse(typed) as Mark;
  if ('absent' in json || 'nullValue' in json) return { text: null, mark: json };
  const field = `${type}Value`;
  const value = json[field] as string | number | boolean | undefined;
  if (value === undefined || !PLAIN_TYPES.some((plain) => plain === type)) return undefined;
  return {
    text: typeof value === 'number' ? doubleValue(value).text : String(value),
    mark: { ...json, [field]: null },
  };
}

/** A value that has been edited keeps its mark, unless it has become NULL or ceased to be. */
export function withMark(value: SqlValue | null, mark: unknown): SqlValue | null {
  if (typeof mark !== 'object' || mark === null || value?.sort === SORT.exact) return value;
  const type = PLAIN_TYPES.find((each) => `${each}Value` in mark);
  if (!type) return value ?? exactValue(mark);
  return value && exactValue({ ...mark, ...typedJson(value.text, type) }, type);
}
