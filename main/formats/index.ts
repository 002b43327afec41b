import path from 'node:path';
import { Failure } from '../../common/problems.ts';
import type { Detection, Layout, Reading } from '../../common/reading.ts';
import { detectCsv } from './csv/detect.ts';
import { csvReader } from './csv/reader.ts';
import { detectEntities, entitiesReader } from './entities/reader.ts';
import { stampOf } from './input.ts';
import type { Block, Position, Reader } from './records.ts';

type Format = Layout['format'];

const READERS: Partial<Record<Format, Reader>> = { csv: csvReader, tsv: csvReader, entities: entitiesReader };

const FORMAT_OF_EXTENSION = new Map<string, Format>([
  ['.csv', 'csv'],
  ['.txt', 'csv'],
  ['.psv', 'csv'],
  ['.tsv', 'tsv'],
  ['.tab', 'tsv'],
]);

export const formatNamed = (file: string): Format | undefined =>
  /\.entities\.ndjson$/i.test(file) ? 'entities' : FORMAT_OF_EXTENSION.get(path.extname(file).toLowerCase());

export function formatOf(file: string, { format }: Pick<Reading, 'format'>): Format {
  const known = format ?? formatNamed(file);
  if (!known) throw new Failure({ code: 'unknownFormat', file });
  return known;
}

export const readerFor = (layout: Layout): Reader => READERS[layout.format]!;

export async function firstBlock(
  file: string,
  layout: Layout,
  from?: Position,
  blockBytes?: number,
): Promise<Block | undefined> {
  await using blocks = readerFor(layout).blocks(file, layout, from, blockBytes);
  return (await blocks.next()).value as Block | undefined;
}

/** Works out whatever `reading` leaves open. With `headOnly` it answers at once, from the start of the file. */
export async function detectLayout(file: string, reading: Reading, headOnly = false): Promise<Detection> {
  const { size } = await stampOf(file);
  const format = formatOf(file, reading);
  return format === 'entities' ? detectEntities(file, headOnly) : detectCsv({ file, size, format, reading, headOnly });
}

export async function certainLayout(file: string, reading: Reading): Promise<Layout> {
  const { layout, doubt } = await detectLayout(file, reading);
  if (doubt) throw new Failure(doubt);
  return layout;
}
