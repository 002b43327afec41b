import path from 'node:path';
import { describeProblem } from '../../../common/messages/index.ts';
import type { Layout } from '../../../common/reading.ts';
import { readerFor } from '../../formats/index.ts';
import type { KeptReject } from '../../formats/records.ts';
import { writeWholeFile } from '../whole-file.ts';
import type { Reject } from '../work.ts';

/** Writes the rejects of `input` into `folder`, in the input's own format, and returns the file's path. */
export async function saveRejects(
  folder: string,
  input: string,
  layout: Layout,
  rejects: Iterable<Reject> | AsyncIterable<Reject>,
): Promise<string> {
  const stem = path
    .parse(input)
    .name.replace(/(?:\.rejects)?(?:\.entities)?$/, '')
    .slice(0, 60);
  const file = path.join(folder, `${stem}.rejects.${layout.format === 'entities' ? 'entities.ndjson' : layout.format}`);
  async function* worded(): AsyncGenerator<KeptReject> {
    for await (const { line, column = '', problem, raw } of rejects)
      yield { line: line!, column, reason: describeProblem(problem), raw: raw! };
  }
  await writeWholeFile(file, readerFor(layout).rejectsFile(layout, worded()));
  return file;
}
