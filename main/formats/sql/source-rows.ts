import { columnsOfProperty, type Mapping, type PropertyType } from '../../../common/mapping.ts';
import type { Problem } from '../../../common/problems.ts';
import type { Layout } from '../../../common/reading.ts';
import { nameColumns } from '../csv/header.ts';
import { SORT } from '../records.ts';
import type { SourceRow } from '../rows.ts';
import type { ResultBatch } from './database.ts';
import { MARKS_COLUMN, withMark } from './marks.ts';
import type { SavedMapping } from './tables.ts';
import { exactValue, jsonIfValid, jsonOf, type SqlValue } from './values.ts';

type Values = readonly (SqlValue | null)[];

export interface RowMaker {
  readonly columns: readonly string[];
  /** The type that all of a column's values have had so far. */
  readonly types: readonly (PropertyType | undefined)[];
  /** Those that have had a value in Datastore's own JSON so far. */
  readonly exactColumns: ReadonlySet<string>;
  readonly make: (values: Values, line: number) => SourceRow;
}

/** A cell with no text would be null. */
const NO_BYTES = exactValue({ blobValue: '' });

function marksIn(column: SqlValue | null | undefined): ReadonlyMap<string, unknown> | undefined {
  try {
    return new Map(column ? Object.entries(JSON.parse(column.text) as object) : []);
  } catch {
    return undefined;
  }
}

/** A downloaded table's values as they were written: JSON that had to be stored as text, and each with its mark. */
function restorer(
  names: readonly string[],
  { columns }: SavedMapping,
): (values: Values) => { values: Values; problem: Problem | undefined } {
  const marksAt = names.indexOf(MARKS_COLUMN);
  const isJson = names.map((name) => columns.get(name)?.type === 'json');
  return (values) => {
    const marks = marksIn(values[marksAt]);
    const restored = values.map((value, at) =>
      isJson[at] && value?.text && value.sort === SORT.text
        ? (jsonIfValid(value.text) ?? { ...value, sort: SORT.loose })
        : withMark(value, marks?.get(names[at]!)),
    );
    if (marksAt >= 0) restored.splice(marksAt, 1);
    return { values: restored, problem: marks ? undefined : { code: 'badMarks', column: MARKS_COLUMN } };
  };
}

export function rowMaker(result: ResultBatch['columns'], saved: SavedMapping | undefined): RowMaker {
  const shown = result.filter(({ name }) => !saved || name !== MARKS_COLUMN);
  const columns = nameColumns(shown.map(({ name }) => saved?.columns.get(name)?.name ?? name));
  const members = columns.map((name) => `${JSON.stringify(name)}:`);
  const types = shown.map(({ type }) => type);
  const hasValue = shown.map(() => false);
  const exactColumns = new Set<string>();
  const names = result.map(({ name }) => name);
  const restore = saved && restorer(names, saved);

  function make(stored: Values, line: number): SourceRow {
    const cells: string[] = [];
    let [sorts, raw] = ['', ''];
    const restored = restore?.(stored);
    let problem = restored?.problem;
    for (const [at, each] of (restored?.values ?? stored).entries()) {
      const value = each?.type === 'blob' && each.text === '' ? NO_BYTES : each;
      cells.push(value?.text ?? '');
      sorts += value?.sort ?? SORT.null;
      raw += `${at === 0 ? '{' : ','}${members[at]}${jsonOf(value)}`;
      problem ??= value?.problem;
      if (value?.sort === SORT.exact) exactColumns.add(columns[at]!);
      else if (value) {
        if (types[at] !== value.type) types[at] = hasValue[at] ? undefined : value.type;
        hasValue[at] = true;
      }
    }
    return { line, raw: `${raw}}`, content: problem ?? { cells, sorts } };
  }
  return { columns, types, exactColumns, make };
}

/** In a rejects file, only the mapping can say that an object is a value in Datastore's own JSON. */
export function mappingForRejects(mapping: Mapping, { frame = '[]' }: Layout): Mapping {
  const exactColumns = JSON.parse(frame) as string[];
  const properties = mapping.properties.map((rule) =>
    exactColumns.includes(columnsOfProperty(rule)[0]!) ? { ...rule, typed: true } : rule,
  );
  return { ...mapping, properties };
}
