import type { PreviewCell, PreviewRow } from '../../common/proposal.ts';
import { shorten, showEntity, showValue } from '../datastore/show.ts';
import { hasCells, type InputRecord } from '../formats/records.ts';
import { compile, type Conversion, convertRow } from './compile.ts';
import { entitiesOf } from './convert-entities.ts';

const SHOWN_CELL_LENGTH = 200;

/** Records as they would be stored. Empty ones are left out. */
export function previewRecords(
  conversion: Conversion,
  records: readonly { line: number; record: InputRecord }[],
): PreviewRow[] {
  const compiled = compile(conversion);
  return records.flatMap(({ line, record }): PreviewRow[] => {
    if (record === null) return [];
    if (!hasCells(record))
      return [{ line, cells: [], properties: [], entity: undefined, rejection: { problem: record } }];

    const cells = compiled.widen(record);
    const properties = compiled.properties.map(({ convert }): PreviewCell => {
      const value = convert(cells);
      if (value === undefined) return {};
      return 'code' in value ? { problem: value } : { value: showValue(value) };
    });
    const shown = { line, cells: record.map((cell) => shorten(cell, SHOWN_CELL_LENGTH)), properties };
    const row = convertRow(compiled, record);
    if ('problem' in row) return [{ ...shown, entity: undefined, rejection: row }];
    const made = entitiesOf(compiled, conversion.partition, row, record);
    if ('problem' in made) return [{ ...shown, entity: undefined, rejection: made }];
    return [{ ...shown, entity: made[0] && showEntity(made[0]), rejection: undefined }];
  });
}
