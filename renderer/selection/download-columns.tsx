import { ActionIcon, Checkbox, Group, Text, TextInput } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { KEY_COLUMN } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import type { ShownEntity } from '../../common/shown.ts';
import { changeDownload, type ColumnDraft, useDownload } from './download-draft.ts';
import { FormatCard } from './download-format.tsx';

function columnsIn(sample: readonly ShownEntity[]): ColumnDraft[] {
  const names = [...new Set(sample.flatMap(({ properties }) => properties.map(({ name }) => name)))].toSorted();
  return [KEY_COLUMN, ...names].map((property) => ({ property, header: property, isIncluded: true }));
}

export function DownloadColumns({ sample }: { sample: readonly ShownEntity[] }): ReactNode {
  const words = say.data.downloading;
  const { kinds, mapping, withOthers, columns = columnsIn(sample) } = useDownload();
  if (kinds.length > 1 || mapping)
    return (
      <>
        <FormatCard />
        <div className="card">{mapping ? say.conversions.download.byMapping : words.everyColumn(kinds.length)}</div>
      </>
    );

  const change = (at: number, changes: Partial<ColumnDraft>): void =>
    changeDownload({ columns: columns.with(at, { ...columns[at]!, ...changes }) });
  const swap = (at: number, other: number): void =>
    changeDownload({ columns: columns.with(at, columns[other]!).with(other, columns[at]!) });
  const exampleOf = (property: string): string | undefined =>
    property === KEY_COLUMN
      ? sample[0]?.key
      : sample
          .flatMap(({ properties }) => properties)
          .find(({ name, type }) => name === property && type !== 'null')
          ?.text.slice(0, 80);
  return (
    <>
      <FormatCard />
      <div className="card sheet roomy fills">
        <table aria-label={words.columns}>
          <thead>
            <tr>
              <th>{words.property}</th>
              <th>{words.header}</th>
              <th>{words.example}</th>
              <th>{words.order}</th>
            </tr>
          </thead>
          <tbody>
            {columns.map(({ property, header, isIncluded }, at) => (
              <tr key={property}>
                <td>
                  <Checkbox
                    label={property}
                    aria-label={words.include(property)}
                    checked={isIncluded}
                    onChange={() => change(at, { isIncluded: !isIncluded })}
                  />
                </td>
                <td>
                  <TextInput
                    size="xs"
                    aria-label={words.headerOf(property)}
                    disabled={!isIncluded}
                    placeholder={property}
                    value={header}
                    onChange={({ target }) => change(at, { header: target.value })}
                  />
                </td>
                <td>{exampleOf(property)?.replaceAll('\n', ' ')}</td>
                <td>
                  {/* The key stays first, where an upload looks for it. */}
                  {at > 0 && (
                    <Group gap={4} wrap="nowrap">
                      <ActionIcon
                        variant="default"
                        aria-label={words.up(property)}
                        disabled={at === 1}
                        onClick={() => swap(at, at - 1)}
                      >
                        <IconArrowUp size={15} />
                      </ActionIcon>
                      <ActionIcon
                        variant="default"
                        aria-label={words.down(property)}
                        disabled={at === columns.length - 1}
                        onClick={() => swap(at, at + 1)}
                      >
                        <IconArrowDown size={15} />
                      </ActionIcon>
                    </Group>
                  )}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Group justify="space-between">
        <Checkbox
          label={words.others}
          checked={withOthers}
          onChange={() => changeDownload({ withOthers: !withOthers, columns })}
        />
        {!columns[0]!.isIncluded && <Text c="dimmed">{words.noKey}</Text>}
      </Group>
    </>
  );
}
