import path from 'node:path';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { stampOf } from '../input.ts';
import type { EntitySource } from '../rows.ts';
import { type ExportPart, partsOfExport } from './export-metadata.ts';
import { type LogRecord, logBlocks } from './record-log.ts';
import { Selection } from './selection.ts';

async function* batchesOf(place: string, parts: readonly ExportPart[], selection: Selection): EntitySource['batches'] {
  // Every file is found before any is read, so that an export that was only partly copied restores nothing.
  const chosen = await Array.fromAsync(
    parts.filter(({ kind, namespace, entities }) => selection.admits(kind, entities === 0 ? undefined : namespace)),
    async (part) => ({
      expected: part.entities ?? 0,
      files: await Array.fromAsync(await part.dataFiles(), async (file) => ({ file, ...(await stampOf(file)) })),
    }),
  );
  const total = chosen.flatMap(({ files }) => files).reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  for (const { files, expected } of chosen) {
    let found = 0;
    for (const { file, size } of files) {
      for await (const { records, end } of logBlocks(file)) {
        const lines: string[] = [];
        try {
          for (const record of records) {
            const line = lineOf(record, file, selection);
            if (line !== undefined) lines.push(line);
            found++;
          }
        } finally {
          // Even before a failure, since each of these has passed its own checksum.
          yield { lines, fraction: (done + end) / total };
        }
      }
      done += size;
    }
    // Nothing else shows a file that was cut between two records.
    if (found < expected) {
      const file = files[0] ? path.dirname(files[0].file) : place;
      throw new Failure({ code: 'exportIncomplete', file, expected, found });
    }
  }
}

function lineOf({ bytes, offset }: LogRecord, file: string, selection: Selection): string | undefined {
  try {
    return selection.lineOf(bytes);
  } catch {
    throw new Failure({ code: 'backupDamaged', file, offset });
  }
}

/** A managed export of Google's, by its folder or a metadata file in it. */
export async function openExport(place: string, reading: Reading): Promise<EntitySource> {
  const parts = await partsOfExport(place);
  return new Selection(reading, (selection) => batchesOf(place, parts, selection));
}
