import { DatabaseSync } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import type { EntitySource } from '../rows.ts';
import { Selection } from './selection.ts';

const BATCH_BYTES = 256 * 1024;
const SQLITE_NOTADB = 26;

/** A view would run whatever query the file holds. */
const HAS_RESULTS = `SELECT 1 FROM sqlite_schema AS s, pragma_table_info('result') AS c
  WHERE s.type = 'table' AND s.name = 'result' AND c.name = 'sort_key'`;

async function* batchesOf(file: string, selection: Selection): EntitySource['batches'] {
  let lines: string[] = [];
  let [read, bytes] = [0, 0];
  try {
    using database = new DatabaseSync(file, { readOnly: true });
    if (!database.prepare(HAS_RESULTS).get()) throw new Failure({ code: 'notADump', file });
    const total = Number(database.prepare('SELECT count(*) AS total FROM result').get()!.total);
    const records = database.prepare('SELECT CAST(value AS BLOB) AS record FROM result');
    for (const { record } of records.iterate() as Iterable<{ record: Uint8Array }>) {
      const line = selection.lineOf(record);
      if (line !== undefined) lines.push(line);
      read++;
      bytes += record.length;
      if (bytes < BATCH_BYTES) continue;
      yield { lines, fraction: read / total };
      [lines, bytes] = [[], 0];
      await setImmediate();
    }
    // The count comes from the index, and so is a check on the table.
    if (read !== total) throw new RangeError('Rows are missing');
  } catch (error) {
    if (error instanceof Failure) throw error;
    if ((error as { errcode?: number }).errcode === SQLITE_NOTADB) throw new Failure({ code: 'notADump', file });
    yield { lines, fraction: 1 };
    throw new Failure({ code: 'dumpDamaged', file, read });
  }
  yield { lines, fraction: 1 };
}

/** A dump made by App Engine's bulk loader: a SQLite table of EntityProtos. */
export async function openDump(file: string, reading: Reading): Promise<EntitySource> {
  return new Selection(reading, (selection) => batchesOf(file, selection));
}
