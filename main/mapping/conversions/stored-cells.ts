import type { Partition, Value } from '../../datastore/values.ts';
import { type Cells, SORT, withSorts } from '../../formats/records.ts';
import { isIndexed, naturalType, plainText } from '../cells/plain.ts';
import type { SortedCell } from '../cells/sorted.ts';
import { typedCell } from '../cells/typed.ts';

function cellOf(value: Value | undefined, home: Partition): SortedCell {
  const type = value && naturalType(value);
  if (!type) return ['', value ? SORT.null : SORT.absent];
  const text = plainText({ ...value, meaning: 0 }, { type, indexed: isIndexed(value) }, home);
  if (text === undefined) return [typedCell(value, home), SORT.exact];
  return [text, /^(?:integer|double|boolean|json)$/.test(type) ? SORT.literal : SORT.text];
}

/** Stored values as a record, in which null, a missing property and an empty string stay apart. */
export function storedCells(values: readonly (Value | undefined)[], home: Partition): Cells {
  const cells = values.map((value) => cellOf(value, home));
  return withSorts(
    cells.map(([text]) => text),
    cells.map(([, sort]) => sort).join(''),
  );
}
