import path from 'node:path';
import { EXTENSIONS, type InputFormat, isDatabaseUrl, splitName } from '../../../common/formats.ts';
import { describeInEnglish, describeProblem } from '../../../common/messages/index.ts';
import type { Problem } from '../../../common/problems.ts';
import type { Layout } from '../../../common/reading.ts';
import { readerFor } from '../../formats/index.ts';
import type { KeptReject } from '../../formats/records.ts';
import { firstUnencodable } from '../../formats/text.ts';
import { writeWholeFile } from '../whole-file.ts';
import type { Reject } from '../work.ts';

/** The file is in the input's encoding, which may have no Chinese. */
function reasonFor(problem: Problem, { encoding }: Layout): string {
  const reason = describeProblem(problem);
  return firstUnencodable(reason, encoding) ? describeInEnglish(problem) : reason;
}

export const rejectsFormatOf = ({ format }: Layout): InputFormat => (format === 'sql' ? 'ndjson' : format);

/** Writes the rejects of `input` into `folder`, in the input's own format, and returns the file's path. */
export async function saveRejects(
  folder: string,
  input: string,
  layout: Layout,
  rejects: Iterable<Reject> | AsyncIterable<Reject>,
): Promise<string> {
  const stem = (isDatabaseUrl(input) ? 'table' : splitName(path.basename(input)).stem).replace(/\.rejects$/, '');
  const file = path.join(folder, `${stem.slice(0, 60)}.rejects.${EXTENSIONS[rejectsFormatOf(layout)][0]}`);
  async function* worded(): AsyncGenerator<KeptReject> {
    for await (const { line, column = '', problem, raw } of rejects)
      yield { line: line!, column, reason: reasonFor(problem, layout), raw: raw! };
  }
  await writeWholeFile(file, readerFor(layout).rejectsFile(layout, worded()));
  return file;
}
