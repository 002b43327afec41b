import path from 'node:path';
import { describeProblem } from '../../common/messages/index.ts';
import { csvHeader, csvRows } from '../formats/csv/writer.ts';
import type { Journal } from './journal.ts';
import { writeWholeFile } from './whole-file.ts';

const STYLE = { encoding: 'utf-8', delimiter: ',' } as const;

/** Lists the entities that a job set aside, by key. They are still in the store. */
export async function saveRejectList(journal: Journal): Promise<string> {
  const file = path.join(journal.folder, 'rejects.csv');
  function* rows(): Generator<Uint8Array> {
    yield csvHeader(['key', 'property', 'reason'], STYLE);
    for (const { key = '', column = '', problem } of journal.rejects())
      yield csvRows([[key, column, describeProblem(problem)]], STYLE);
  }
  await writeWholeFile(file, rows());
  return file;
}
