import { columnsOfKey, columnsOfProperty, type Mapping } from '../../../common/mapping.ts';
import type { ColumnReport } from '../../../common/proposal.ts';

/** A column of the grid: one of the file's, or a further property made from them. */
export interface GridColumn {
  readonly id: string;
  readonly title: string;
  readonly report: ColumnReport;
  /** Its place in the file, and among the mapping's properties if it is stored as one. */
  readonly cell: number;
  readonly property: number | undefined;
  readonly role: 'key' | 'parent' | 'point' | undefined;
}

export function gridColumns(mapping: Mapping, reports: readonly ColumnReport[]): GridColumn[] {
  const places = new Map(reports.flatMap(({ name }, cell) => [[name.toLowerCase(), cell] as const]));
  for (const [cell, { name }] of reports.entries()) places.set(name, cell);
  const cellOf = (name: string): number | undefined => places.get(name) ?? places.get(name.toLowerCase());
  const sources = mapping.properties.map((rule) => columnsOfProperty(rule).map(cellOf));
  const byCell = Map.groupBy(sources.keys(), (property) => Math.max(...sources[property]!.map((cell) => cell ?? -1)));
  const roles = new Map<number | undefined, GridColumn['role']>([
    ...sources.flatMap((cells) => (cells.length > 1 ? cells.map((cell) => [cell, 'point'] as const) : [])),
    ...(mapping.parent ?? []).flatMap(columnsOfKey).map((name) => [cellOf(name), 'parent'] as const),
    ...columnsOfKey(mapping.key).map((name) => [cellOf(name), 'key'] as const),
  ]);

  return reports.flatMap((report, cell) => {
    const properties = byCell.get(cell) ?? [];
    const own = properties.find((property) => sources[property]!.length === 1);
    const further = properties
      .filter((property) => property !== own)
      .map((property) => ({
        id: `+${property}`,
        title: columnsOfProperty(mapping.properties[property]!).join(', '),
        report,
        cell,
        property,
        role: undefined,
      }));
    return [{ id: String(cell), title: report.name, report, cell, property: own, role: roles.get(cell) }, ...further];
  });
}
