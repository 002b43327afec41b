import { hash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { Check, RejectGroup, Workload } from '../../../common/upload.ts';
import { readerFor } from '../../formats/index.ts';
import type { InputRecord } from '../../formats/records.ts';
import { compile } from '../../mapping/compile.ts';
import { OUTCOME } from '../../mapping/converted.ts';
import { findHotSpots } from '../../mapping/hot-spots.ts';
import { previewRecords } from '../../mapping/preview.ts';
import { countBytes } from '../../pacing/batches.ts';
import { counterWrites } from '../counters/writes.ts';
import { homeFolder } from '../home.ts';
import type { Reject } from '../work.ts';
import { decidedBlocks } from './decide.ts';
import type { OnProgress, OpenedFile } from './opened-file.ts';
import { saveRejects } from './rejects-file.ts';
import type { UploadSource } from './spec.ts';
import { countOutcome, entitiesIn, wireShape } from './workload.ts';

const EXAMPLES = 20;
const MAX_GROUPS = 50;

interface Examples extends Omit<RejectGroup, 'rows' | 'lines' | 'count'> {
  count: number;
  readonly records: { line: number; record: InputRecord; reject: Reject }[];
}

/** Converts every row as the upload would, and sends nothing. With `keepRejects`, those are written to a file. */
export async function checkUpload(
  opened: OpenedFile,
  source: UploadSource,
  keepRejects: boolean,
  onProgress?: OnProgress,
): Promise<Check> {
  const { layout, conversion, file, size } = source;
  const startedAt = performance.now();
  const sums = { read: 0, entities: 0, bytes: 0, allocated: 0, reserved: 0, skipped: 0, rejected: 0, timesCut: 0 };
  const groups = new Map<string, Examples>();
  let shape: Pick<Workload, 'keyBytes' | 'compression'> = { keyBytes: 0, compression: { entities: 1, keys: 1 } };
  let parts = 0;
  let sample: Uint8Array[] = [];

  async function* rejectsOfFile(): AsyncGenerator<Reject> {
    for await (const { block, converted, rows, skipped, rejects } of decidedBlocks(source, undefined, undefined, {
      onProgress: () => onProgress?.(0),
    })) {
      // The middle of a file is more like the rest than its start, where numbers are short.
      if (
        rows.length > 0 &&
        (sums.entities === 0 || (block.end - block.bytes.length <= size / 2 && block.end > size / 2))
      ) {
        shape = wireShape(converted);
        sample = entitiesIn(converted, rows);
      }
      parts += converted.parts;
      sums.read += block.lines.length;
      sums.entities += rows.length;
      sums.bytes += countBytes([{ unit: { writes: converted.mutations, groups: undefined }, rows }]);
      sums.allocated += countOutcome(converted, rows, OUTCOME.needsId);
      sums.reserved += countOutcome(converted, rows, OUTCOME.keyedToReserve);
      sums.skipped += skipped;
      sums.rejected += rejects.length;
      sums.timesCut += converted.timesCut;

      let records: InputRecord[] | undefined;
      for (const reject of rejects) {
        const { column, problem, line, row } = reject;
        const cause = `${problem.code} ${column}`;
        const group = groups.get(cause) ?? { column, problem, count: 0, records: [] };
        if (groups.size < MAX_GROUPS) groups.set(cause, group);
        if (group.count++ >= EXAMPLES || !groups.has(cause)) continue;
        records ??= [...readerFor(layout).parse(block, layout)];
        group.records.push({ line: line!, record: records[row] ?? null, reject: { ...reject, raw: undefined } });
      }
      if (keepRejects) yield* rejects;
      onProgress?.(block.end / size);
    }
  }

  const folder = path.join(homeFolder(), 'dry-runs', hash('sha1', file).slice(0, 8));
  const rejectsFile = keepRejects ? await saveRejects(folder, file, layout, rejectsOfFile()) : undefined;
  // Without rejects to keep it yields nothing, so one step runs it to its end.
  if (!keepRejects) await rejectsOfFile().next();
  if (keepRejects && sums.rejected === 0) await rm(folder, { recursive: true });

  const { skipped, rejected, timesCut, ...counts } = sums;
  const extraWrites = parts + counterWrites(conversion.mapping, sample, counts.entities);
  return {
    workload: { ...counts, ...shape, extraWrites, seconds: (performance.now() - startedAt) / 1000 },
    skipped,
    rejected,
    groups: [...groups.values()].map(({ records, ...group }) => ({
      ...group,
      lines: records.map(({ line }) => line),
      rows: previewRecords(conversion, records).map((row, at) => ({
        ...row,
        entity: undefined,
        rejection: records[at]!.reject,
      })),
    })),
    notes: timesCut > 0 ? [{ code: 'timesCut', count: timesCut }] : [],
    hotSpots: findHotSpots(compile(conversion), opened.firstRows, counts.entities),
    rejectsFile: rejected > 0 ? rejectsFile : undefined,
  };
}
