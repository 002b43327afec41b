// Gives each record a column with its number. The number is written into the staged record itself, so that it goes
// with the record into a rejects file, and is the same on a retry.
import type { Detection } from '../../common/reading.ts';
import { SPAN } from './csv/blocks.ts';
import { csvReader } from './csv/reader.ts';
import { stampOf } from './input.ts';
import { SORT } from './records.ts';
import type { RowSource, SourceCells, SourceRow } from './rows.ts';
import { stage, type Staging } from './staging.ts';
import { encodeLoosely } from './text.ts';

/** Blank lines are not records, but they are kept, so that each record stays on its line. */
export async function numberedCsv(
  file: string,
  detection: Detection,
  column: string,
  staging: Staging,
): Promise<Detection> {
  const { layout } = detection;
  if (layout.columns.includes(column)) return detection;
  const { size } = await stampOf(file);
  async function* batches(): AsyncGenerator<{ bytes: Uint8Array; fraction: number }> {
    let number = 0;
    for await (const { bytes, spans, lines, end } of csvReader.blocks(file, layout)) {
      const parts = Array.from(lines, (_, record) => {
        const [start, stop, , next] = spans.subarray(record * SPAN);
        const line = bytes.subarray(start, next);
        return start === stop ? [line] : [encodeLoosely(`${++number}${layout.delimiter}`, layout.encoding), line];
      });
      yield { bytes: Buffer.concat(parts.flat()), fraction: end / size };
    }
  }
  const staged = await stage(batches(), ({ bytes }) => bytes, staging);
  const widened = {
    columns: [column, ...layout.columns],
    requiredCells: layout.requiredCells + 1,
    usualCells: layout.usualCells + 1,
  };
  return { ...detection, layout: { ...layout, ...staged, ...widened, dataStart: { ...layout.dataStart, offset: 0 } } };
}

/** `column` is an attribute of the record's element, such as `@number`. */
export function numberedXml(source: RowSource, column: string): RowSource {
  let number = 0;
  const numbered = ({ line, raw, content }: SourceRow): SourceRow => {
    const text = String(++number);
    const withNumber = ({ cells, sorts, places }: SourceCells): SourceCells => ({
      cells: [text, ...cells],
      sorts: SORT.loose + sorts,
      places: places && [0, ...places.map((place) => place + 1)],
    });
    return {
      line,
      raw: raw.replace(/<[^\s/>!?]+/, (opening) => `${opening} ${column.slice(1)}="${text}"`),
      content: content && 'cells' in content ? withNumber(content) : content,
    };
  };
  async function* batches(): RowSource['batches'] {
    for await (const batch of source.batches)
      yield source.columns.includes(column) ? batch : { ...batch, rows: batch.rows.map(numbered) };
  }
  // The source fills in its other fields as it is read.
  return Object.create(source, {
    batches: { value: batches() },
    columns: { get: () => (source.columns.includes(column) ? source.columns : [column, ...source.columns]) },
  }) as RowSource;
}
