import type { PreviewCell, PreviewRow } from '../../common/proposal.ts';
import { checkTotals } from '../datastore/limits.ts';
import { shorten, showEntity, showValue } from '../datastore/show.ts';
import { hasCells, type InputRecord } from '../formats/records.ts';
import { compile, type Conversion, convertRow, propertiesOf } from './compile.ts';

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
    const entity = {
      key: { partition: conversion.partition, path: row.path },
      properties: propertiesOf(compiled, row),
    };
    const problem = checkTotals(entity);
    return [{ ...shown, entity: problem ? undefined : showEntity(entity), rejection: problem && { problem } }];
  });
}
