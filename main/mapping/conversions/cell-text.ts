import { parse } from 'lossless-json';
import { templateParts } from '../../../common/mapping.ts';
import { valueText } from '../../datastore/show.ts';
import type { Value } from '../../datastore/values.ts';
import { type Cells, SORT, sortAt } from '../../formats/records.ts';
import { cellOfJson, type SortedCell } from '../cells/sorted.ts';
import { readTypedCell } from '../cells/typed.ts';

const ANYWHERE = { project: '', database: '', namespace: '' };

export const textOfValue = (value: Value | undefined): string =>
  !value || value.type === 'null' ? '' : valueText(value);

function exactValue(text: string): Value | undefined {
  const value = readTypedCell(text, ANYWHERE);
  return value && 'code' in value ? undefined : value;
}

/** What a person would say that the cell holds, even if it is in Datastore's own JSON. */
export const textOfCell = ([text, sort]: SortedCell): string =>
  sort === SORT.exact ? textOfValue(exactValue(text)) : text;

export const textAt = (cells: Cells, at: number): string => textOfCell([cells[at]!, sortAt(cells, at)]);

/** Undefined unless the format says that the cell is a list. */
export function itemsOfCell([text, sort]: SortedCell): SortedCell[] | undefined {
  if (sort === SORT.list) return (JSON.parse(text) as string[]).map((item) => [item, SORT.loose]);
  if (sort === SORT.literal && text[0] === '[') return (parse(text) as unknown[]).map(cellOfJson);
  const value = sort === SORT.exact ? exactValue(text) : undefined;
  return value?.type === 'array' ? value.value.map((item) => [textOfValue(item), SORT.loose]) : undefined;
}

/** `reader` is called once for each name in braces, and what it returns is called for each subject. */
export function compileTemplate<Subject>(
  template: string,
  reader: (name: string) => (subject: Subject) => string,
): (subject: Subject) => string {
  const parts = templateParts(template).map((part, at) => (at % 2 === 1 ? reader(part) : () => part));
  return (subject) => parts.map((part) => part(subject)).join('');
}
