import { columnsUsed, type Mapping } from '../../common/mapping.ts';
import { Failure } from '../../common/problems.ts';

/** Spelling that people do not mean as a difference: letter case, width and how accents are composed. */
export const looseName = (name: string): string => name.normalize('NFKC').toLowerCase().trim();

/** Finds a name among `names`: exactly, or else loosely if only one fits. */
export function nameFinder(names: readonly string[]): (name: string) => number | undefined {
  const exact = new Map(names.map((name, place) => [name, place]));
  const loose = Map.groupBy(names.keys(), (place) => looseName(names[place]!));
  return (name) => {
    const alike = loose.get(looseName(name));
    return exact.get(name) ?? (alike?.length === 1 ? alike[0] : undefined);
  };
}

/** Where each column that the mapping names is in the file. A missing column stops the job. */
export function bindColumns(mapping: Mapping, columns: readonly string[]): (name: string) => number {
  const find = nameFinder(columns);
  const missing = [...new Set(columnsUsed(mapping).filter((name) => find(name) === undefined))];
  if (missing.length > 0) throw new Failure({ code: 'missingColumns', missing, present: columns.slice(0, 20) });
  return (name) => find(name)!;
}

/** The file's columns that the mapping neither uses nor skips. */
export function unmappedColumns(mapping: Mapping, columns: readonly string[]): string[] {
  if (mapping.others === 'skip') return [];
  const find = nameFinder(columns);
  // A path such as `address/city` uses the column that it leads into.
  const known = new Set(
    [...columnsUsed(mapping), ...(mapping.skip ?? [])].map((name) => find(name) ?? find(name.split('/')[0]!)),
  );
  return columns.filter((_, place) => !known.has(place));
}
