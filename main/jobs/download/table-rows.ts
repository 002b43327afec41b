import { formatKeyPath } from '../../../common/key-path.ts';
import { columnsOfProperty, type Mapping, type PropertyType } from '../../../common/mapping.ts';
import type { Entity, Partition } from '../../datastore/values.ts';
import { SORT, sortAt } from '../../formats/records.ts';
import type { Binder, Parameter } from '../../formats/sql/binders.ts';
import { SQL_CAPACITY } from '../../formats/sql/database.ts';
import { type Mark, splitCell } from '../../formats/sql/marks.ts';
import type { Column } from '../../formats/writers.ts';
import { isTypedCell } from '../../mapping/cells/typed.ts';
import { compileRenderer } from '../../mapping/render.ts';

/** Null is NULL. */
type TableCell = { readonly text: string; readonly type: PropertyType } | null;

export interface TableRow {
  readonly cells: readonly TableCell[];
  readonly marks: readonly (readonly [place: number, mark: Mark])[];
  readonly key: () => string;
}

export interface TableRenderer {
  readonly columns: readonly Column[];
  readonly render: (entity: Entity) => TableRow;
  /** The properties that have had a typed cell written whole so far. */
  readonly typed: ReadonlySet<string>;
}

export const bindCell = (bind: Binder, cell: TableCell): Parameter | undefined => cell && bind(cell.text, cell.type);

export function compileTableRenderer(mapping: Mapping, home: Partition): TableRenderer {
  const renderer = compileRenderer(mapping, home, SQL_CAPACITY);
  const ruleOf = new Map(mapping.properties.flatMap((rule) => columnsOfProperty(rule).map((name) => [name, rule])));
  const rules = renderer.columns.map(({ name }) => ruleOf.get(name));
  // Only base64 stands for the bytes themselves.
  const columns = renderer.columns.map((column, at): Column =>
    column.type === 'blob' && (rules[at]?.encoding ?? 'base64') !== 'base64' ? { ...column, type: 'string' } : column,
  );
  // A time that the user has had spelled is still one to a column of times, unless it is spelled in another zone.
  const spelled = columns.map(({ type }, at) =>
    rules[at]?.outputFormat && rules[at].type === 'timestamp' && (rules[at].zone ?? 'UTC') === 'UTC'
      ? 'timestamp'
      : type,
  );
  const typed = new Set<string>();

  function render(entity: Entity): TableRow {
    const rendered = renderer.render(entity);
    const marks: [number, Mark][] = [];
    const cells = rendered.map((text, at): TableCell => {
      const { type } = columns[at]!;
      if (text === '') return sortAt(rendered, at) === SORT.text ? { text, type: 'string' } : null;
      if (!rules[at] || !isTypedCell(text)) return { text, type: spelled[at]! };
      const split = splitCell(text, type);
      if (!split || (split.text && (isTypedCell(split.text) || SQL_CAPACITY.unfit!.test(split.text)))) {
        typed.add(rules[at].name);
        return { text, type: 'json' };
      }
      marks.push([at, split.mark]);
      return split.text === null ? null : { text: split.text, type };
    });
    return { cells, marks, key: () => formatKeyPath(entity.key!.path) };
  }
  return { columns, render, typed };
}
