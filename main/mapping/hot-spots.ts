import type { HotSpot } from '../../common/proposal.ts';
import { sortableKey } from '../datastore/key-order.ts';
import type { Value } from '../datastore/values.ts';
import type { Cells } from '../formats/records.ts';
import { type Compiled, convertRow, type Row } from './compile.ts';
import { mapInTime } from './conversions/time-limit.ts';

/** A shorter job is over before one tablet's limit of about 500 writes a second matters. */
const MIN_ROWS = 10_000;
const MIN_SAMPLE = 20;
const ORDERLY_SHARE = 0.95;

type Rank = number | bigint | string;

function rankOf(value: Value | undefined): Rank | undefined {
  if (!value?.indexed) return undefined;
  if (value.type === 'timestamp') return value.value.seconds + value.value.nanos / 1e9;
  return value.type === 'integer' || value.type === 'double' || value.type === 'string' ? value.value : undefined;
}

/** Falling values crowd one end of an index just as rising ones do. */
function isMonotonic(ranks: readonly (Rank | undefined)[]): boolean {
  const present = ranks.filter((rank) => rank !== undefined);
  const rises = present.filter((rank, at) => at > 0 && rank > present[at - 1]!).length;
  const falls = present.filter((rank, at) => at > 0 && rank < present[at - 1]!).length;
  return rises + falls >= MIN_SAMPLE && Math.max(rises, falls) >= (rises + falls) * ORDERLY_SHARE;
}

export function findHotSpots(compiled: Compiled, firstRows: readonly Cells[], totalRows: number): HotSpot[] {
  if (totalRows < MIN_ROWS) return [];
  const rows = mapInTime(compiled.rowSeconds, firstRows, (cells) => convertRow(compiled, cells)).filter(
    (row): row is Row => row !== null && !('problem' in row),
  );
  const keys = rows.map(({ path }) => (path.at(-1)!.id === undefined ? undefined : sortableKey(path)));
  const properties = compiled.names.filter((_, at) => isMonotonic(rows.map(({ values }) => rankOf(values[at]))));
  return [
    ...(isMonotonic(keys) ? [{ on: 'key' } as const] : []),
    ...properties.map((name) => ({ on: 'property', name }) as const),
  ];
}
