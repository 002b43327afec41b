import { existsSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { Failure } from '../../../common/problems.ts';
import { csvHeader } from '../../formats/csv/writer.ts';
import { readAt } from '../../formats/input.ts';
import { MAX_COLUMNS } from '../../formats/records.ts';
import { firstUnencodable } from '../../formats/text.ts';
import { CensusTaker, mappingForDownload } from '../../mapping/census.ts';
import { formatMapping, mappingFileBeside } from '../../mapping/mapping-file.ts';
import { compileRenderer } from '../../mapping/render.ts';
import { runOnThreads, threadsFor } from '../threads/pool.ts';
import { writeWholeFile } from '../whole-file.ts';
import type { WorkContext } from '../work.ts';
import { type DownloadSpec, mappingBeside, type Output } from './spec.ts';
import type { RenderSetup } from './tasks.ts';

/** Writes one output from the spool, in key order. It starts over if the job was stopped in the middle. */
export async function assemble(
  { journal, store, courier }: WorkContext,
  spec: DownloadSpec,
  { file, kinds }: Output,
  spool: FileHandle,
): Promise<void> {
  const { style, choice } = spec;
  const home = store.partition;
  const taker = new CensusTaker();
  const pieces = kinds.flatMap((kind) => journal.pieces(kind, (census) => taker.add(census)));
  const mapping = spec.mapping
    ? { ...spec.mapping, kind: kinds[0]! }
    : mappingForDownload(kinds[0]!, taker.census, choice);
  const { headers } = compileRenderer(mapping, home);
  if (style && headers.length > MAX_COLUMNS) throw new Failure({ code: 'tooManyColumns', limit: MAX_COLUMNS });
  const character = style && firstUnencodable(headers.join(), style.encoding);
  if (character) throw new Failure({ code: 'unencodable', character, encoding: style.encoding });
  const typed = new Set<string>();

  async function* spooled(): AsyncGenerator<Uint8Array> {
    for (const { offset, length } of pieces) yield readAt(spool, offset, length);
  }
  async function* content(): AsyncGenerator<Uint8Array> {
    if (style) yield csvHeader(headers, style);
    const setup: RenderSetup = style ? { home, mapping, style } : { home, choice };
    const size = pieces.reduce((total, { length }) => total + length, 0);
    for await (const [, rendered] of runOnThreads('render', setup, spooled(), threadsFor(size / 2))) {
      courier.wakeup.throwIfStopped();
      for (const name of rendered.typed) typed.add(name);
      yield rendered.bytes;
    }
    // The mapping first: a table that is there can always be read back.
    if (style) await place(mappingFileBeside(file), [Buffer.from(formatMapping(mappingBeside(mapping, typed, style)))]);
  }
  const place = (target: string, chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): Promise<void> =>
    writeWholeFile(target, chunks, {
      draftName: journal.id,
      // The job's own file, from before it was stopped, may be written over; one that has appeared since may not.
      beforePlacing() {
        const { placed = [] } = journal.get('status');
        if (existsSync(target) && !spec.overwrite && !placed.includes(target))
          throw new Failure({ code: 'outputExists', file: target });
        journal.updateStatus({ placed: [...new Set([...placed, target])] });
      },
    });
  await place(file, content());
}
