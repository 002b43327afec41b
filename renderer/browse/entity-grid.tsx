import { Skeleton, Text, UnstyledButton } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { KEY_COLUMN } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import type { Selection } from '../../common/selection.ts';
import type { ShownEntity } from '../../common/shown.ts';
import type { InputOf } from '../../preload/contract.ts';
import { call, problemOf } from '../engine.ts';
import { EntityDialog, selectableRow, ValueCell } from '../parts/entity-views.tsx';
import { ProblemCard, SmallButton } from '../parts/layout.tsx';

const ROW_HEIGHT = 31;
const LOAD_AHEAD_ROWS = 40;
const MEASURED_ROWS = 50;

type Order = InputOf<'browse'>['order'];

function widthFor(texts: readonly string[]): number {
  const widest = Math.max(...texts.map((text) => text.slice(0, 60).replace(/[\u2e80-\uffef]/g, 'xx').length));
  return Math.min(320, 36 + Math.round(widest * 8.4));
}

function columnsOf(entities: readonly ShownEntity[]): { name: string; width: number }[] {
  const names = [...new Set(entities.flatMap(({ properties }) => properties.map(({ name }) => name)))].toSorted();
  const measured = entities
    .slice(0, MEASURED_ROWS)
    .map(
      ({ key, properties }) =>
        new Map([[KEY_COLUMN, key], ...properties.map(({ name, text }) => [name, text] as const)]),
    );
  return [KEY_COLUMN, ...names].map((name) => ({
    name,
    width: widthFor([name, ...measured.map((texts) => texts.get(name) ?? '')]),
  }));
}

interface TableProps {
  entities: readonly ShownEntity[];
  label: string;
  sorting?: { order: Order; onChange: (order: Order) => void };
  onNearEnd?: () => void;
}

/** Only the rows and columns in view are drawn. */
export function EntityTable({ entities, label, sorting, onNearEnd }: TableProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [inspected, inspect] = useState<ShownEntity>();
  const columns = useMemo(() => columnsOf(entities), [entities]);
  const getScrollElement = (): HTMLDivElement | null => scroller.current;
  const rows = useVirtualizer({
    count: entities.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
    getScrollElement,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    estimateSize: (at) => columns[at]!.width,
    overscan: 3,
    getScrollElement,
  });
  useEffect(() => across.measure(), [across, columns]);
  const shownRows = rows.getVirtualItems();
  const shownColumns = across.getVirtualItems().flatMap(({ index }) => columns[index] ?? []);
  const isNearEnd = (shownRows.at(-1)?.index ?? 0) > entities.length - LOAD_AHEAD_ROWS;
  useEffect(() => {
    if (isNearEnd) onNearEnd?.();
  }, [isNearEnd, entities, onNearEnd]);

  const isNumeric = (property: string): boolean =>
    ['integer', 'double'].includes(entities[0]?.properties.find(({ name }) => name === property)?.type ?? '');
  const heading = (property: string): ReactNode => {
    const title = property === KEY_COLUMN ? say.window.key : property;
    const descending = sorting?.order?.property === property ? sorting.order.descending : undefined;
    const next = descending ? undefined : { property, descending: descending === false };
    return (
      <th
        key={property}
        style={isNumeric(property) ? { textAlign: 'right' } : undefined}
        aria-sort={descending === undefined ? undefined : descending ? 'descending' : 'ascending'}
      >
        {sorting ? (
          <UnstyledButton fw={600} title={say.window.entity.sortBy(title)} onClick={() => sorting.onChange(next)}>
            {title} {descending === undefined ? '' : descending ? '▾' : '▴'}
          </UnstyledButton>
        ) : (
          title
        )}
      </th>
    );
  };

  return (
    <div className="card sheet fills" ref={scroller} tabIndex={0} role="region" aria-label={label}>
      <div
        style={{
          width: across.getTotalSize(),
          minWidth: '100%',
          height: rows.getTotalSize() + ROW_HEIGHT + 1,
          paddingTop: shownRows[0]?.start,
          paddingLeft: across.getVirtualItems()[0]?.start,
        }}
      >
        <table
          className="fixed"
          style={{
            width: shownColumns.reduce((total, { width }) => total + width, 0),
            minWidth: shownColumns.length === columns.length ? '100%' : undefined,
          }}
          aria-label={label}
          aria-rowcount={entities.length + 1}
        >
          <colgroup>
            {shownColumns.map(({ name, width }) => (
              <col key={name} style={{ width }} />
            ))}
          </colgroup>
          <thead>
            <tr>{shownColumns.map(({ name }) => heading(name))}</tr>
          </thead>
          <tbody>
            {shownRows.map(({ index }, place) => {
              const entity = entities[index]!;
              return (
                <tr key={entity.key} aria-rowindex={index + 2} {...selectableRow(place === 0, () => inspect(entity))}>
                  {shownColumns.map(({ name }) =>
                    name === KEY_COLUMN ? (
                      <td key={name} className="mono" title={entity.key}>
                        {entity.key}
                      </td>
                    ) : (
                      <ValueCell key={name} value={entity.properties.find((each) => each.name === name)} />
                    ),
                  )}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <EntityDialog entity={inspected} onClose={() => inspect(undefined)} />
    </div>
  );
}

/** The entities of one kind that match, fetched as the user scrolls. */
export function EntityGrid({ selection, label }: { selection: Selection; label: string }): ReactNode {
  const [order, setOrder] = useState<Order>();
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ['browse', selection, order],
    queryFn: ({ pageParam: cursor, signal }) => call('browse', { ...selection, order, cursor }, { signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ cursor }) => cursor,
  });
  // An array can bring one entity up on several pages.
  const entities = useMemo(
    () => [
      ...new Map(data?.pages.flatMap((page) => page.entities.map((entity) => [entity.key, entity] as const))).values(),
    ],
    [data],
  );
  const unsort = order && <SmallButton onClick={() => setOrder(undefined)}>{say.data.unsort}</SmallButton>;

  if (error) return <ProblemCard problem={problemOf(error)}>{unsort}</ProblemCard>;
  if (!data) return <Skeleton className="fills" />;
  if (entities.length === 0)
    return (
      <div className="card welcome fills">
        <Text c="dimmed">{order ? say.data.notIndexed(order.property) : say.window.entity.none}</Text>
        {unsort}
      </div>
    );
  return (
    <EntityTable
      entities={entities}
      label={label}
      sorting={{ order, onChange: setOrder }}
      onNearEnd={hasNextPage && !isFetching ? () => void fetchNextPage() : undefined}
    />
  );
}
