import {
  columnsOfKey,
  columnsOfProperty,
  type Mapping,
  type PropertyRule,
  readsOneColumn,
} from '../../../common/mapping.ts';
import { say } from '../../../common/messages/index.ts';
import type { ColumnReport } from '../../../common/proposal.ts';

/** A column of the grid: one of the file's, or a further property made from them. */
export interface GridColumn {
  readonly id: string;
  readonly title: string;
  readonly report: ColumnReport;
  /** Its place in the file, and among the mapping's properties if it is stored as one. */
  readonly cell: number;
  readonly property: number | undefined;
  readonly role: 'key' | 'parent' | 'point' | 'part' | undefined;
}

export function gridColumns(mapping: Mapping, reports: readonly ColumnReport[]): GridColumn[] {
  const places = new Map(reports.flatMap(({ name }, cell) => [[name.toLowerCase(), cell] as const]));
  for (const [cell, { name }] of reports.entries()) places.set(name, cell);
  const cellOf = (name: string): number | undefined => places.get(name) ?? places.get(name.toLowerCase());
  const sources = mapping.properties.map((rule) => columnsOfProperty({ ...rule, parent: undefined }).map(cellOf));
  // One that is made of no column of the file comes last.
  const lastCell = (property: number): number => Math.max(-1, ...sources[property]!.map((cell) => cell ?? -1));
  const byCell = Map.groupBy(sources.keys(), (property) =>
    lastCell(property) < 0 ? reports.length - 1 : lastCell(property),
  );
  const isPlain = (property: number): boolean => readsOneColumn(mapping.properties[property]!);
  const titleOf = (rule: PropertyRule): string =>
    [...new Set(columnsOfProperty(rule))].join(', ') || say.conversions.property.constant;
  const roles = new Map<number | undefined, GridColumn['role']>([
    ...sources.flatMap((cells, property) => {
      const role = mapping.properties[property]!.latitude ? 'point' : 'part';
      return cells.length > 1 || !isPlain(property) ? cells.map((cell) => [cell, role] as const) : [];
    }),
    ...(mapping.parent ?? []).flatMap(columnsOfKey).map((name) => [cellOf(name), 'parent'] as const),
    ...columnsOfKey(mapping.key).map((name) => [cellOf(name), 'key'] as const),
  ]);

  return reports.flatMap((report, cell) => {
    const properties = byCell.get(cell) ?? [];
    const own = properties.find((property) => isPlain(property) && sources[property]![0] === cell);
    const further = properties
      .filter((property) => property !== own)
      .map((property) => ({
        id: `+${property}`,
        title: titleOf(mapping.properties[property]!),
        report,
        cell,
        property,
        role: undefined,
      }));
    return [{ id: String(cell), title: report.name, report, cell, property: own, role: roles.get(cell) }, ...further];
  });
}
