import { useElementSize } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useRef } from 'react';
import { describeProblem, say } from '../../../common/messages/index.ts';
import type { PreviewRow } from '../../../common/proposal.ts';
import { selectableRow, ValueCell } from '../../parts/entity-views.tsx';
import { ColumnHead, type Editing } from './column-head.tsx';
import type { GridColumn } from './grid-columns.ts';

const MIN_COLUMN_WIDTH = 156;

interface Props {
  columns: readonly GridColumn[];
  editing: Editing;
  rows: readonly PreviewRow[];
  /** False while the rows still show an earlier mapping. */
  isCurrent: boolean;
  selected: number;
  onSelect: (row: number) => void;
  onInspect: () => void;
}

function Cell({ row, column, isCurrent }: { row: PreviewRow; column: GridColumn; isCurrent: boolean }): ReactNode {
  const text = row.cells[column.cell]?.replaceAll(/\r?\n/g, ' ↵ ');
  const converted = column.property === undefined || !isCurrent ? undefined : row.properties[column.property];
  const blamesKey = row.rejection && column.role === 'key' && !row.properties.some(({ problem }) => problem);
  const problem =
    converted?.problem ?? (blamesKey || row.rejection?.column === column.title ? row.rejection?.problem : undefined);
  if (row.isSkipped)
    return (
      <td className="absent" title={say.conversions.rows.skipped}>
        <s>{text}</s>
      </td>
    );
  if (problem)
    return (
      <td className="misfit" title={describeProblem(problem)}>
        {text}
      </td>
    );
  if (converted)
    return converted.value ? (
      <ValueCell value={converted.value} />
    ) : (
      <td className="absent">{say.wizard.columns.omitted}</td>
    );
  return (
    <td className={column.role || column.property !== undefined ? undefined : 'absent'} title={text}>
      {text}
    </td>
  );
}

/** Only the columns in view are drawn, so that a file of hundreds stays quick. */
export function ColumnGrid({ columns, editing, rows, isCurrent, selected, onSelect, onInspect }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { ref: sized, width } = useElementSize<HTMLDivElement>();
  const columnWidth = Math.max(MIN_COLUMN_WIDTH, Math.floor(width / columns.length));
  const virtual = useVirtualizer({
    horizontal: true,
    count: columns.length,
    overscan: 2,
    estimateSize: () => columnWidth,
    getScrollElement: () => scroller.current,
  });
  useEffect(() => virtual.measure(), [virtual, columnWidth]);
  const items = virtual.getVirtualItems();
  const shown = items.flatMap(({ index }) => columns[index] ?? []);

  return (
    <div className="card sheet fills" ref={scroller}>
      {/* Measures the room inside the border and the scroll bar. */}
      <div ref={sized} />
      <div style={{ width: virtual.getTotalSize(), paddingLeft: items[0]?.start }}>
        <table className="fixed" style={{ width: shown.length * columnWidth }} aria-label={say.wizard.columns.table}>
          <thead>
            <tr>
              {shown.map((column) => (
                <th key={column.id} className="column">
                  <ColumnHead column={column} editing={editing} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr
                key={row.line}
                data-selected={at === selected || undefined}
                {...selectableRow(at === selected, onInspect, () => onSelect(at))}
              >
                {row.cells.length === 0 && row.rejection ? (
                  <td className="misfit" colSpan={shown.length}>
                    {say.wizard.file.line(row.line)}: {describeProblem(row.rejection.problem)}
                  </td>
                ) : (
                  shown.map((column) => <Cell key={column.id} row={row} column={column} isCurrent={isCurrent} />)
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
