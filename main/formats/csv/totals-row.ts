import type { FileHandle } from 'node:fs/promises';
import type { Dialect } from '../../../common/reading.ts';
import { readAt } from '../input.ts';
import { codeUnitsOf, decodeLoosely, unitSizeOf } from '../text.ts';

const TAIL_BYTES = 64 * 1024;
const TOTALS =
  /^[\s",;|]*(?:(?:grand )?totals?|sum|summe|gesamt|totale|итого|всего|[合总總][计計]|汇总|합계|총계)[:：]?[\s"]*[,;|\t].*\d/iu;

export const isTotalsRow = (line: string): boolean => TOTALS.test(line);

/** The last row, if it is labelled as the total of those above it. */
export async function findTotalsRow(
  input: FileHandle,
  size: number,
  dataStart: number,
  { encoding }: Dialect,
): Promise<{ offset: number; text: string } | undefined> {
  const unitSize = unitSizeOf(encoding);
  const tailStart = Math.max(dataStart, size - (size % unitSize) - TAIL_BYTES);
  const tail = await readAt(input, tailStart, size - tailStart);
  const units = codeUnitsOf(tail, encoding);
  const isLineEnd = (unit: number): boolean => unit === 0x0a || unit === 0x0d;
  const lastContent = units.findLastIndex((unit) => unit > 0x22 && unit !== 0x2c && unit !== 0x3b && unit !== 0x7c);
  const start = (units.subarray(0, Math.max(lastContent, 0)).findLastIndex(isLineEnd) + 1) * unitSize;
  const text = decodeLoosely(tail.subarray(start), encoding).split(/[\r\n]/)[0]!;
  return start > 0 && isTotalsRow(text) ? { offset: tailStart + start, text } : undefined;
}
