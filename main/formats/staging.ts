// Reads a source that cannot be cut, or cannot be read twice, once into a file that can.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { InputFormat } from '../../common/formats.ts';
import { excerpt, Failure, type Problem } from '../../common/problems.ts';
import { type Detection, type Layout, PLAIN_LAYOUT, type Reading } from '../../common/reading.ts';
import { detectEntities } from './entities/reader.ts';
import { MAX_COLUMNS } from './records.ts';
import type { EntitySource, RowSource } from './rows.ts';
import { spread, stagedRows } from './staged.ts';

const HEAD_BYTES = 2 * 1024 * 1024;
const SHOWN_ROWS = 12;
const SHOWN_CELLS = 30;
const TOO_WIDE = new Set<Problem['code']>(['tooManyColumns', 'tooManyFields']);

export interface Staging {
  /** Takes only the start of the source, so as to answer at once. */
  readonly headOnly: boolean;
  /** The path for a new file, which the caller removes in time. */
  readonly newFile: () => string;
  /** May throw, to give up. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

interface Staged {
  readonly staged: string;
  /** Where the source broke off, after giving what is staged. */
  readonly broken: Problem | undefined;
}

export async function stage<Batch extends { readonly fraction: number }>(
  batches: AsyncIterable<Batch>,
  bytesOf: (batch: Batch) => Uint8Array,
  { headOnly, newFile, onProgress }: Staging,
): Promise<Staged> {
  const staged = newFile();
  let broken: Problem | undefined;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0;
    try {
      for await (const batch of batches) {
        const bytes = bytesOf(batch);
        size += bytes.length;
        yield bytes;
        onProgress?.(batch.fraction);
        if (headOnly && size >= HEAD_BYTES) return;
      }
    } catch (error) {
      if (!(error instanceof Failure) || size === 0) throw error;
      if (!headOnly) broken = error.problem;
    }
  }
  await pipeline(chunks, createWriteStream(staged, { mode: 0o600, highWaterMark: 1024 * 1024 }));
  return { staged, broken };
}

export async function stageRows(
  source: RowSource,
  format: InputFormat,
  reading: Reading,
  staging: Staging,
): Promise<Detection> {
  const firstRows: Detection['firstRows'][number][] = [];
  let records = 0;
  let firstProblem: Problem | undefined;
  const staged = await stage(
    source.batches,
    ({ rows }) => {
      if (source.columns.length > MAX_COLUMNS) throw new Failure({ code: 'tooManyColumns', limit: MAX_COLUMNS });
      for (const { line, content } of rows.slice(0, SHOWN_ROWS - firstRows.length))
        if (content && 'cells' in content)
          firstRows.push({ line, cells: spread(content, Math.min(source.columns.length, SHOWN_CELLS)).map(excerpt) });
        else firstProblem ??= content ?? undefined;
      records += rows.length;
      return stagedRows(rows);
    },
    staging,
  );
  if (staged.broken && (source.isCheckedLast || TOO_WIDE.has(staged.broken.code))) throw new Failure(staged.broken);
  const { types, encoding = 'utf-8', headerRow, parts, name, frame, doubt, readings = [] } = source;
  // An empty column named like a path into another would hide what is there.
  const known = new Set(source.columns);
  const lacking = reading.optionalColumns?.filter((each) => format === 'xml' || !known.has(each.split('/')[0]!));
  const columns = [...new Set([...known, ...(lacking ?? [])])];
  // Where no record could be read there is nothing to map, and the reason says more than that would.
  const reason = firstProblem ?? staged.broken;
  if (columns.length === 0 && reason && !doubt && !staging.headOnly) throw new Failure(reason);
  const dataStart = { offset: 0, line: firstRows[0]?.line ?? 1 };
  const layout: Layout = {
    ...PLAIN_LAYOUT,
    ...staged,
    format,
    columns,
    records,
    types,
    encoding,
    headerRow,
    dataStart,
    parts,
    name,
    frame,
  };
  return { layout, doubt, readings, firstRows: source.firstRows ?? firstRows };
}

export async function stageEntities(source: EntitySource, reading: Reading, staging: Staging): Promise<Detection> {
  const staged = await stage(
    source.batches,
    ({ lines }) => Buffer.from(lines.map((line) => `${line}\n`).join('')),
    staging,
  );
  const detection = await detectEntities(staged.staged, reading, staging.headOnly);
  return { ...detection, layout: { ...detection.layout, ...staged, parts: source.parts }, doubt: source.doubt };
}
