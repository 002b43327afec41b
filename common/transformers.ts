import { columnsUsed, type Mapping } from './mapping.ts';
import type { Problem } from './problems.ts';

export type Direction = 'upload' | 'download';

/** One transformer of a bulkloader.yaml, and what stands in its way. Unless it `isBarred`, hooks can remove that. */
export interface TransformerReport extends Record<
  Direction,
  { readonly problems: readonly Problem[]; readonly isBarred: boolean }
> {
  readonly name: string;
  readonly kind: string;
  readonly connector: string;
  readonly mapping: Mapping | undefined;
}

/** The columns that a translated mapping names and the file lacks, which therefore read as null. */
export function absentColumns(mapping: Mapping, columns: readonly string[]): string[] {
  if (!mapping.bulkloader) return [];
  const loose = (name: string): string => name.normalize('NFKC').toLowerCase().trim();
  // In XML, `tags` is there if `tags/tag` is.
  const present = new Set(columns.flatMap((column) => [column, column.split('/')[0]!]).map(loose));
  const reading = {
    ...mapping,
    properties: mapping.properties.filter(({ python }) => !python?.includes('with_template(None')),
  };
  return [...new Set(columnsUsed(reading))].filter((name) => !present.has(loose(name)));
}
