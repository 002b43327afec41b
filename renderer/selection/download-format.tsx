import { Checkbox, Group, Radio, Stack, Text, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { OUTPUT_ENCODING_NAMES, outputEncodingLabel } from '../../common/encodings.ts';
import type { OutputFormat } from '../../common/formats.ts';
import { say } from '../../common/messages/index.ts';
import type { Writing } from '../../common/writing.ts';
import { DatabaseDestination } from '../database/database-destination.tsx';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { ChoiceCard } from '../parts/layout.tsx';
import { delimiterName } from '../upload/wizard-screen.tsx';
import { canCompress, changeDownload, useDownload } from './download-draft.ts';

const FEATURED = ['xlsx', 'csv', 'entities'] as const;
const OTHERS = ['json', 'ndjson', 'xml', 'sql', 'text'] as const;

const chooseFormat = (format: OutputFormat): void => changeDownload({ format, writing: {}, server: undefined });

function FormatOptions(): ReactNode {
  const words = say.data.downloading;
  const { format, writing } = useDownload();
  const set = (changes: Writing): void => changeDownload({ writing: { ...writing, ...changes } });
  const textOf = (name: 'records' | 'template' | 'prolog' | 'epilog'): object => ({
    flex: name === 'template' ? 2 : 1,
    value: writing[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) => set({ [name]: target.value || undefined }),
  });
  const encoding = (
    <ChoiceSelect
      label={say.wizard.file.encoding}
      choices={OUTPUT_ENCODING_NAMES.map((name) => [name, outputEncodingLabel(name)] as const)}
      value={writing.encoding ?? 'utf-8'}
      onChange={(chosen) => set({ encoding: chosen === 'utf-8' ? undefined : chosen })}
    />
  );
  switch (format) {
    case 'csv':
      return (
        <>
          {encoding}
          <ChoiceSelect
            label={say.wizard.file.delimiter}
            choices={[',', ';', '\t'].map((each) => [each, delimiterName(each)] as const)}
            value={writing.delimiter ?? ','}
            onChange={(chosen) => set({ delimiter: chosen === ',' ? undefined : chosen })}
          />
        </>
      );
    case 'xml':
      return (
        <>
          <TextInput label={say.wizard.file.parts.records} placeholder="/book/article" {...textOf('records')} />
          <ChoiceSelect
            label={words.xmlStyle}
            choices={words.xmlStyles}
            value={writing.xmlStyle ?? 'elements'}
            onChange={(xmlStyle) => set({ xmlStyle })}
          />
        </>
      );
    case 'sql':
      return <DatabaseDestination />;
    case 'text':
      return (
        <>
          <Textarea label={words.prolog} rows={2} {...textOf('prolog')} />
          <Textarea label={words.template} placeholder={words.templateHint} rows={2} required {...textOf('template')} />
          <Textarea label={words.epilog} rows={2} {...textOf('epilog')} />
          {encoding}
        </>
      );
    default:
      return undefined;
  }
}

export function FormatCard(): ReactNode {
  const words = say.data.downloading;
  const { format, isCompressed } = useDownload();
  const other = OTHERS.find((each) => each === format);
  return (
    <Stack className="card" gap="xs">
      <Radio.Group
        label={words.format}
        value={other ? 'other' : format}
        onChange={(chosen) => chooseFormat(FEATURED.find((each) => each === chosen) ?? OTHERS[0])}
      >
        <div className="cards">
          {FEATURED.map((each) => (
            <ChoiceCard key={each} value={each} title={say.data.formats[each]}>
              {words.formatNotes[each]}
            </ChoiceCard>
          ))}
          <ChoiceCard value="other" title={words.otherFormat}>
            {words.formatNotes.other}
          </ChoiceCard>
        </div>
      </Radio.Group>
      <Group gap={14} align="flex-end" wrap="nowrap">
        {other && (
          <ChoiceSelect
            label={words.whichFormat}
            choices={OTHERS.map((each) => [each, say.data.formats[each]] as const)}
            value={other}
            onChange={(chosen) => chooseFormat(chosen!)}
          />
        )}
        <FormatOptions />
        {format === 'xlsx' && (
          <Text c="dimmed" size="sm">
            {words.excelLimits}
          </Text>
        )}
        {canCompress(format) && (
          <Checkbox
            mb={8}
            flex="none"
            label={words.compress}
            checked={isCompressed}
            onChange={({ target }) => changeDownload({ isCompressed: target.checked })}
          />
        )}
      </Group>
    </Stack>
  );
}
