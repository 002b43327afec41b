import type { Reading } from '../../common/reading.ts';
import { readerFor } from '../../main/formats/index.ts';
import { detectInput, openFile } from '../../main/jobs/upload/opened-file.ts';

/** Every record of a file, with problems reduced to their codes. */
export async function readAll(file: string, reading: Reading = {}, blockBytes?: number) {
  const { layout } = await openFile(file, reading);
  const records: { line: number; record: readonly string[] | string | null }[] = [];
  for await (const block of readerFor(layout).blocks(file, layout, undefined, blockBytes)) {
    for (const [at, record] of [...readerFor(layout).parse(block, layout)].entries()) {
      records.push({ line: block.lines[at]!, record: record && 'code' in record ? record.code : record });
    }
  }
  return { layout, records, rows: records.map(({ record }) => record).filter((record) => record !== null) };
}

export const detect = (file: string, reading: Reading = {}) => detectInput(file, reading, false);
