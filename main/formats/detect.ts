import { rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { formatNamed, INPUT_FORMATS, type InputFormat, isDatabaseUrl, splitName } from '../../common/formats.ts';
import { Failure } from '../../common/problems.ts';
import type { Detection, Reading } from '../../common/reading.ts';
import { openPacked, type Packed } from './compression/unpack.ts';
import { detectCsv } from './csv/detect.ts';
import { detectEntities } from './entities/reader.ts';
import { ENTITY_SOURCES, formatOf, ROW_READERS } from './index.ts';
import { stampOf } from './input.ts';
import { numberedCsv, numberedXml } from './numbering.ts';
import { stage, stageEntities, stageRows, type Staging } from './staging.ts';

/** Nothing can be read of these until all of the file is there. */
const READ_OUT_OF_ORDER = new Set<InputFormat>(['xlsx', 'sql', 'dump']);
/** The workbook reader says what to do about these. */
const OTHER_WORKBOOK = /\.(?:xlsb?|ods)$/i;

async function detectAs(format: InputFormat, file: string, reading: Reading, staging: Staging): Promise<Detection> {
  const { headOnly } = staging;
  const rowReader = await ROW_READERS[format]?.();
  const { numberedAs } = reading;
  if (rowReader) {
    const rows = await rowReader.open(file, { ...reading, format }, headOnly);
    return stageRows(numberedAs && format === 'xml' ? numberedXml(rows, numberedAs) : rows, format, reading, staging);
  }
  const entities = await ENTITY_SOURCES[format]?.(file, reading);
  if (entities) return stageEntities(entities, reading, staging);
  if (format === 'entities') return detectEntities(file, reading, headOnly);
  const table = await detectCsv({ file, size: (await stampOf(file)).size, format, reading, headOnly });
  return numberedAs && !table.doubt ? numberedCsv(file, table, numberedAs, staging) : table;
}

async function detectPacked(file: string, packed: Packed, reading: Reading, staging: Staging): Promise<Detection> {
  // No member is read until one is chosen, or a fault in the first would hide the choice.
  if (packed.doubt) {
    const format = reading.format ?? INPUT_FORMATS.find((each) => each === formatNamed(packed.name)) ?? 'csv';
    return stageRows(
      { batches: Readable.from([]), columns: [], parts: packed.parts, doubt: packed.doubt },
      format,
      reading,
      staging,
    );
  }
  const format = formatOf(packed.name, reading.format, INPUT_FORMATS);
  const headOnly = staging.headOnly && !READ_OUT_OF_ORDER.has(format);
  const { staged, broken } = await stage(packed.chunks, ({ bytes }) => bytes, { ...staging, headOnly });
  // A checksum comes last, so none of what came before it can be trusted.
  if (broken) throw new Failure(broken);
  if (await openPacked(staged, {})) throw new Failure({ code: 'packedTwice', file });
  const { layout, ...rest } = await detectAs(format, staged, reading, staging).catch((error: unknown) => {
    throw error instanceof Failure && 'file' in error.problem ? new Failure({ ...error.problem, file }) : error;
  });
  if (layout.staged) await rm(staged);
  return {
    ...rest,
    layout: {
      ...layout,
      staged: layout.staged ?? staged,
      broken: layout.broken && 'file' in layout.broken ? { ...layout.broken, file } : layout.broken,
      parts: [...(packed.parts ?? []), ...(layout.parts ?? [])],
      name: layout.name ?? splitName(path.basename(packed.name)).stem,
    },
  };
}

/** Works out whatever `reading` leaves open, and stages the input if it cannot be read where it lies. */
export async function detectLayout(place: string, reading: Reading, staging: Staging): Promise<Detection> {
  if (isDatabaseUrl(place)) return detectAs('sql', place, reading, staging);
  const stats = await stat(place).catch(() => undefined);
  if (stats?.isDirectory()) return detectAs('export', place, reading, staging);
  await stampOf(place);
  const packed = await openPacked(place, reading);
  if (packed) return detectPacked(place, packed, reading, staging);
  const format = reading.format ?? (OTHER_WORKBOOK.test(place) ? 'xlsx' : undefined);
  return detectAs(formatOf(place, format, INPUT_FORMATS), place, reading, staging);
}
