import { Anchor, Autocomplete, SimpleGrid } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { ENCODING_NAMES, ENCODINGS } from '../../common/encodings.ts';
import { hasHeaderRow, isDelimited } from '../../common/formats.ts';
import { say } from '../../common/messages/index.ts';
import { type Detection, DELIMITER_NAMES, newZoneSchema, type Reading } from '../../common/reading.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { changeDraft, useDraft } from './draft.ts';
import { delimiterName } from './wizard-screen.tsx';

export function changeReading(changes: Reading): void {
  changeDraft({ reading: { ...useDraft.getState().reading, ...changes } });
}

/** Reports only a zone that exists, or none. */
export function ZoneInput({
  value,
  fallback,
  onChange,
}: {
  value: string | undefined;
  fallback: string;
  onChange: (zone: string | undefined) => void;
}): ReactNode {
  const [typed, setTyped] = useState(value ?? '');
  const isValid = (zone: string): boolean => zone === '' || newZoneSchema.safeParse(zone).success;
  const type = (zone: string): void => {
    setTyped(zone);
    if (isValid(zone)) onChange(zone || undefined);
  };
  return (
    <Autocomplete
      label={say.wizard.file.zone}
      placeholder={fallback}
      limit={8}
      comboboxProps={{ withinPortal: false }}
      data={Intl.supportedValuesOf('timeZone')}
      value={typed}
      error={!isValid(typed)}
      onChange={type}
    />
  );
}

export function ReadingForm({ detection: { layout, firstRows } }: { detection: Detection }): ReactNode {
  const words = say.wizard.file;
  const { format } = layout;
  const reading = useDraft((draft) => draft.reading);
  const [showsMore, more] = useDisclosure(
    !isDelimited(format) || [reading.decimal, reading.zone, reading.quotes, reading.lineEnd].some(Boolean),
  );
  const lines = (shown: readonly number[]): [string, string][] =>
    [...new Set(shown)].toSorted((a, b) => a - b).map((line) => [String(line), words.line(line)]);
  const rowLines = firstRows.map(({ line }) => line);
  const encodings = ENCODING_NAMES.map(
    (name) =>
      [name, `${ENCODINGS[name][0]}${layout.bom && name === layout.encoding ? ` ${words.withBom}` : ''}`] as const,
  );
  const delimiters = [...new Set([...Object.values(DELIMITER_NAMES), layout.delimiter])].map(
    (each) => [each, delimiterName(each)] as const,
  );

  return (
    <div className="card">
      <SimpleGrid cols={4} spacing={14} verticalSpacing="xs">
        {format !== 'xlsx' && format !== 'sql' && (
          <ChoiceSelect
            label={words.encoding}
            choices={encodings}
            value={layout.encoding}
            onChange={(encoding) => changeReading({ encoding })}
          />
        )}
        {isDelimited(format) && (
          <ChoiceSelect
            label={words.delimiter}
            choices={delimiters}
            value={layout.delimiter}
            onChange={(delimiter) => changeReading({ delimiter })}
          />
        )}
        {hasHeaderRow(format) && (
          <ChoiceSelect
            label={words.header}
            none={words.noHeader}
            choices={lines([...rowLines, layout.headerRow ?? 1])}
            value={layout.headerRow?.toString()}
            onChange={(line) =>
              changeReading({
                header: line ? undefined : false,
                headerRow: line ? Number(line) : undefined,
                dataRow: undefined,
              })
            }
          />
        )}
        {hasHeaderRow(format) && (
          <ChoiceSelect
            label={words.dataRow}
            choices={lines([...rowLines.filter((line) => line > (layout.headerRow ?? 0)), layout.dataStart.line])}
            value={String(layout.dataStart.line)}
            onChange={(line) =>
              changeReading({
                dataRow: Number(line),
                headerRow: layout.headerRow,
                header: layout.headerRow ? undefined : false,
              })
            }
          />
        )}
        {showsMore && (
          <>
            <ChoiceSelect
              label={words.decimal}
              none={words.detected}
              choices={words.decimals}
              value={reading.decimal}
              onChange={(decimal) => changeReading({ decimal })}
            />
            <ZoneInput value={reading.zone} fallback="UTC" onChange={(zone) => changeReading({ zone })} />
            {isDelimited(format) && (
              <ChoiceSelect
                label={words.quotes}
                choices={words.quoteRules}
                value={layout.quotes}
                onChange={(quotes) => changeReading({ quotes })}
              />
            )}
            {isDelimited(format) && (
              <ChoiceSelect
                label={words.lineEnd}
                none={words.anyLineEnd}
                choices={{ lf: 'LF', crlf: 'CR LF', cr: 'CR' }}
                value={reading.lineEnd}
                onChange={(lineEnd) => changeReading({ lineEnd })}
              />
            )}
          </>
        )}
      </SimpleGrid>
      {!showsMore && (
        <Anchor component="button" size="sm" fw={600} mt="xs" onClick={more.open}>
          {words.more}
        </Anchor>
      )}
    </div>
  );
}
