import { formatNamed, type InputFormat, type OutputFormat } from '../../common/formats.ts';
import { Failure } from '../../common/problems.ts';
import type { Layout, Reading } from '../../common/reading.ts';
import { csvReader } from './csv/reader.ts';
import { csvWriter } from './csv/writer.ts';
import { entitiesReader } from './entities/reader.ts';
import type { Block, Position, Reader } from './records.ts';
import type { EntitySource, RowReader } from './rows.ts';
import { stagedReader } from './staged.ts';
import type { Writer } from './writers.ts';

/** The formats that are read where they lie. */
const READERS: Partial<Record<InputFormat, Reader>> = { csv: csvReader, tsv: csvReader, entities: entitiesReader };

// The rest are imported late, since most runs need none of them.
export const ROW_READERS: Partial<Record<InputFormat, () => Promise<RowReader>>> = {
  sql: async () => (await import('./sql/reader.ts')).sqlReader,
  json: async () => (await import('./json/reader.ts')).jsonReader,
  ndjson: async () => (await import('./json/reader.ts')).jsonReader,
  xml: async () => (await import('./xml/reader.ts')).xmlReader,
  xlsx: async () => (await import('./xlsx/reader.ts')).xlsxReader,
};

type OpenEntities = (place: string, reading: Reading) => Promise<EntitySource>;

export const ENTITY_SOURCES: Partial<Record<InputFormat, OpenEntities>> = {
  export: async (place, reading) => (await import('./backup/export.ts')).openExport(place, reading),
  dump: async (place, reading) => (await import('./backup/dump.ts')).openDump(place, reading),
};

const WRITERS: Partial<Record<OutputFormat, () => Promise<Writer>>> = {
  csv: async () => csvWriter,
  tsv: async () => csvWriter,
  xlsx: async () => (await import('./xlsx/writer.ts')).xlsxWriter,
  json: async () => (await import('./json/writer.ts')).jsonWriter,
  ndjson: async () => (await import('./json/writer.ts')).ndjsonWriter,
  xml: async () => (await import('./xml/writer.ts')).xmlWriter,
  text: async () => (await import('./template/writer.ts')).templateWriter,
};

export const writerFor = (format: OutputFormat = 'csv'): Promise<Writer> => WRITERS[format]!();

/** The format that was asked for, or else the one among `formats` that the name says. */
export function formatOf<Format extends string>(
  file: string,
  asked: Format | undefined,
  formats: readonly Format[],
): Format {
  const format = asked ?? formats.find((each) => each === formatNamed(file));
  if (!format) throw new Failure({ code: 'unknownFormat', file });
  return format;
}

/** The file that holds the records: the input itself, unless it was staged. */
export const dataFileOf = (file: string, { staged }: Layout): string => staged ?? file;

export function readerFor({ format }: Layout): Reader {
  const reader: Reader = READERS[format] ?? {
    ...stagedReader,
    async *rejectsFile(layout, rejects) {
      yield* (await ROW_READERS[format]!()).rejectsFile(layout, rejects);
    },
  };
  return {
    ...reader,
    blocks: (file, layout, ...cutting) => reader.blocks(dataFileOf(file, layout), layout, ...cutting),
  };
}

export async function firstBlock(
  file: string,
  layout: Layout,
  from?: Position,
  blockBytes?: number,
): Promise<Block | undefined> {
  await using blocks = readerFor(layout).blocks(file, layout, from, blockBytes);
  return (await blocks.next()).value as Block | undefined;
}
