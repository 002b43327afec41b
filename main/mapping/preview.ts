import type { PreviewCell, PreviewRow } from '../../common/proposal.ts';
import { shorten, showEntity, showValue } from '../datastore/show.ts';
import { hasCells, type InputRecord } from '../formats/records.ts';
import { compile, type Conversion, convertRow } from './compile.ts';
import { isAdmitted, joinedColumns } from './conversions/admission.ts';
import { mapInTime } from './conversions/time-limit.ts';
import { entitiesOf } from './convert-entities.ts';
import { withoutTerms } from './search/word-index.ts';

const SHOWN_CELL_LENGTH = 200;

/** Records as they would be stored. Empty ones are left out. */
export function previewRecords(
  conversion: Conversion,
  records: readonly { line: number; record: InputRecord }[],
): PreviewRow[] {
  const compiled = compile(conversion);
  const joined = joinedColumns(conversion.mapping, conversion.attached).length;
  return mapInTime(compiled.rowSeconds, records, ({ line, record }): PreviewRow[] => {
    if (record === null) return [];
    const bare = { line, cells: [], properties: [], entity: undefined, rejection: undefined };
    if (!hasCells(record)) return [{ ...bare, rejection: { problem: record } }];

    const widened = compiled.widen(record);
    const texts = isAdmitted(widened) ? [...record, ...widened.slice(widened.length - joined)] : record;
    const cells = texts.map((cell) => shorten(cell, SHOWN_CELL_LENGTH));
    if (!isAdmitted(widened)) return [{ ...bare, cells, rejection: widened ?? undefined, isSkipped: !widened }];
    const properties = compiled.properties.map(({ convert }): PreviewCell => {
      const value = convert(widened);
      if (value === undefined) return {};
      return 'code' in value ? { problem: value } : { value: showValue(value) };
    });
    const shown = { ...bare, cells, properties };
    const row = convertRow(compiled, record)!;
    const made = 'problem' in row ? row : entitiesOf(compiled, conversion.partition, row);
    if ('problem' in made) return [{ ...shown, rejection: made }];
    const [entity, ...others] = made.map(withoutTerms).map(showEntity);
    return [{ ...shown, entity, others, isSkipped: !entity }];
  }).flat();
}
