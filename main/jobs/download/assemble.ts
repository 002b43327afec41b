import { existsSync } from 'node:fs';
import { Failure } from '../../../common/problems.ts';
import { release } from '../../datastore/wire/release.ts';
import { gzipped } from '../../formats/compression/gzip.ts';
import { writerFor } from '../../formats/index.ts';
import { SORT } from '../../formats/records.ts';
import type { Written } from '../../formats/writers.ts';
import { sparseColumns } from '../../mapping/census.ts';
import { hasHook } from '../../mapping/conversions/attached.ts';
import { formatMapping, mappingFileBeside } from '../../mapping/mapping-file.ts';
import { runOnThreads, threadsFor } from '../threads/pool.ts';
import { writeWholeFile } from '../whole-file.ts';
import type { WorkContext } from '../work.ts';
import { outputByHook } from './hook-output.ts';
import { type DownloadSpec, leavesMapping, mappingBeside } from './spec.ts';
import { type Spooled, tableOf } from './spooled.ts';
import type { RenderSetup } from './tasks.ts';

type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Writes one output from the spool, in key order. It starts over if the job was stopped in the middle. */
export async function assemble(
  context: WorkContext,
  spec: DownloadSpec,
  file: string,
  spooled: Spooled,
): Promise<void> {
  const { journal, store, courier } = context;
  const { style, choice } = spec;
  const home = store.partition;
  const typed = new Set<string>();

  const place = (target: string, chunks: Chunks): Promise<void> =>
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
  async function* runs(setup: RenderSetup): AsyncGenerator<Written> {
    const threads = threadsFor(spooled.bytes / 2);
    for await (const [piece, rendered] of runOnThreads('render', setup, spooled.pieces(), threads)) {
      release(piece);
      courier.wakeup.throwIfStopped();
      for (const name of rendered.typed) typed.add(name);
      yield rendered;
    }
  }
  async function* content(): AsyncGenerator<Uint8Array> {
    if (!style) {
      for await (const { bytes } of runs({ home, choice })) yield bytes;
      return;
    }
    const writer = await writerFor(style.format);
    const capacity = writer.capacity(style);
    const { mapping, table } = tableOf(spec, spooled, home, capacity);
    yield* writer.file(table, runs({ home, mapping, table }));
    // The mapping first: a table that is there can always be read back.
    const reading = writer.readBack(table);
    if (!reading || !leavesMapping(spec)) return;
    const optionalColumns = capacity.sorts.includes(SORT.absent) ? sparseColumns(mapping, spooled.census) : [];
    const source = { ...reading, ...(optionalColumns.length > 0 && { optionalColumns }) };
    await place(mappingFileBeside(file), [Buffer.from(formatMapping(mappingBeside(mapping, typed, source)))]);
  }
  const chunks = hasHook(spec.attached, 'output') ? await outputByHook(context, spec, spooled) : content();
  if (chunks) await place(file, /\.gz$/i.test(file) ? gzipped(chunks) : chunks);
}
