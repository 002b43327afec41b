// Decides what a download makes of a table, from one look at every row and before any is sent.
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import type { Binder } from '../../formats/sql/binders.ts';
import { type Dialect, MAX_KEY_LENGTH, type TableColumn } from '../../formats/sql/database.ts';
import type { Defined, LoadPlan } from '../../formats/sql/loading.ts';
import { MARKS_COLUMN } from '../../formats/sql/marks.ts';
import { legalNames } from '../../formats/sql/names.ts';
import type { Column } from '../../formats/writers.ts';
import { nameFinder } from '../../mapping/columns.ts';
import type { Destination } from './destination.ts';
import { bindCell, type TableRow } from './table-rows.ts';

export interface TablePlan extends Pick<LoadPlan, 'action' | 'primaryKey' | 'newColumn'> {
  /** One for each of the mapping's columns. */
  readonly columns: readonly Defined[];
  readonly marks: Defined | undefined;
  /** How many rows have marks for which the table has no room. */
  readonly unmarked: number;
}

interface Planning {
  readonly dialect: Dialect;
  readonly destination: Destination;
  readonly columns: readonly Column[];
  /** The place of the column that holds whole keys, if one does. */
  readonly keyAt: number | undefined;
}

const legalNamesOf = (columns: readonly Column[]): string[] =>
  legalNames(
    columns.map(({ name }) => name),
    [MARKS_COLUMN],
  );

/** The existing table's column for each of the mapping's, or why there is none. */
export function matched(destination: Destination, columns: readonly Column[]): TableColumn[] | Problem {
  const legal = legalNamesOf(columns);
  const { label: table, existing, saved } = destination;
  const own = existing.filter(({ name }) => name !== MARKS_COLUMN);
  const headers = own.map(({ name }) => saved?.columns.get(name)?.name ?? name);
  const find = nameFinder(headers);
  const exact = columns.map(({ name }) => headers.indexOf(name));
  const taken = new Set(exact);
  const found = columns.map(({ name }, at) => {
    if (exact[at]! >= 0) return own[exact[at]!];
    const alike = find(name) ?? find(legal[at]!) ?? -1;
    return taken.size < taken.add(alike).size ? own[alike] : undefined;
  });
  const missing = columns.filter((_, at) => !found[at]).map(({ name }) => name);
  if (missing.length > 0) return { code: 'tableLacksColumns', table, missing, present: own.map(({ name }) => name) };
  const unfilled = own.filter((column) => !column.isNullable && !column.hasDefault && !found.includes(column));
  if (unfilled.length > 0) return { code: 'tableNeedsColumns', table, needed: unfilled.map(({ name }) => name) };
  return found as TableColumn[];
}

export async function planTable(planning: Planning, rows: AsyncIterable<readonly TableRow[]>): Promise<TablePlan> {
  const { dialect, destination, columns, keyAt } = planning;
  const { label: table, existing, isAsMade, mayRecreate, overwrite } = destination;
  const legal = legalNamesOf(columns);
  const natives = columns.map(({ type }) => dialect.natives[type]);
  const nativeBinders: (Binder | undefined)[] = natives.map((each) => (each ? dialect.binderFor(each) : undefined));
  const match = existing.length > 0 ? matched(destination, columns) : [];
  const found = Array.isArray(match) ? match : [];
  const binders = found.map(({ definition }) => dialect.binderFor(definition));
  let misfit = Array.isArray(match) ? undefined : match;
  let [marked, longestKey] = [0, 0];

  const misfitIn = ({ cells, key }: TableRow): Problem | undefined => {
    const at = found.findIndex(({ isNullable }, place) =>
      cells[place] ? bindCell(binders[place]!, cells[place]) === undefined : !isNullable,
    );
    if (at < 0) return undefined;
    const { name: column, definition } = found[at]!;
    const value = cells[at] && excerpt(cells[at].text);
    return { code: 'columnMisfit', table, column, definition, value: value ?? null, key: key() };
  };
  for await (const some of rows) {
    for (const row of some) {
      misfit ??= misfitIn(row);
      if (misfit && !mayRecreate) throw new Failure(misfit);
      if (row.marks.length > 0) marked++;
      if (keyAt !== undefined) longestKey = Math.max(longestKey, row.cells[keyAt]!.text.length);
      for (const [at, bind] of nativeBinders.entries())
        if (bind && bindCell(bind, row.cells[at]!) === undefined) nativeBinders[at] = undefined;
    }
  }
  if (misfit && !mayRecreate) throw new Failure(misfit);

  const marks = marked > 0 ? { name: MARKS_COLUMN, definition: dialect.natives.string } : undefined;
  const keyPlace = longestKey <= MAX_KEY_LENGTH ? keyAt : undefined;
  const hasMarks = existing.some(({ name }) => name === MARKS_COLUMN);
  const hasSpareColumns = existing.length - Number(hasMarks) > found.length;
  if (existing.length === 0 || (mayRecreate && (misfit || hasSpareColumns))) {
    const definitionAt = (at: number): string =>
      at === keyPlace ? dialect.keyDefinition : nativeBinders[at] ? natives[at]! : dialect.natives.string;
    return {
      action: existing.length === 0 ? 'create' : 'recreate',
      columns: legal.map((name, at) => ({ name, definition: definitionAt(at) })),
      primaryKey: keyPlace === undefined ? undefined : legal[keyPlace],
      marks,
      newColumn: undefined,
      unmarked: 0,
    };
  }
  const hasRoom = hasMarks || isAsMade;
  return {
    action: overwrite ? 'refill' : 'add',
    columns: found.map(({ name, definition }) => ({ name, definition })),
    // Some servers allow no table without one, not even a draft.
    primaryKey:
      keyPlace !== undefined && isAsMade && found[keyPlace]!.definition.toUpperCase() === dialect.keyDefinition
        ? found[keyPlace]!.name
        : undefined,
    marks: hasRoom ? marks : undefined,
    newColumn: isAsMade && !hasMarks ? marks : undefined,
    unmarked: hasRoom ? 0 : marked,
  };
}
