import { Autocomplete, Group, Input, TagsInput, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Shape } from '../../common/conversions.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { DownloadRequest } from '../../common/selection.ts';
import type { ShownEntity } from '../../common/shown.ts';
import { call, problemOf, useAction, useAnswer } from '../engine.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { SmallButton } from '../parts/layout.tsx';
import { changeDownload, useDownload } from '../selection/download-draft.ts';
import { ZoneInput } from '../upload/reading-form.tsx';
import { useSettled } from '../upload/use-upload.ts';
import { AttachmentField, type AttachmentProps, HooksFields } from './attachment-fields.tsx';
import { EditorDialog } from './editor-dialog.tsx';

const DATE_FORMATS = [
  'yyyy-MM-dd',
  'yyyy-MM-dd HH:mm:ss',
  'dd/MM/yyyy',
  'MM/dd/yyyy',
  'yyyy年M月d日',
  'unix-seconds',
  'unix-millis',
];
const NUMBER_FORMATS = ['0', '0.00', '#,##0', '#,##0.00', '0.0%'];

const change = (changes: Shape): void => changeDownload({ shape: { ...useDownload.getState().shape, ...changes } });

function FormatField({
  label,
  isDate,
  value,
  onChange,
}: {
  label: string;
  isDate: boolean;
  value: string | undefined;
  onChange: (format: string | undefined) => void;
}): ReactNode {
  return (
    <Autocomplete
      label={label}
      placeholder={say.conversions.download.exact}
      comboboxProps={{ withinPortal: false }}
      data={isDate ? DATE_FORMATS : NUMBER_FORMATS}
      value={value ?? ''}
      onChange={(format) => onChange(format || undefined)}
    />
  );
}

function FormatFields({ sample }: { sample: readonly ShownEntity[] }): ReactNode {
  const words = say.conversions.download;
  const { formats = [], zone, decimal } = useDownload().shape ?? {};
  const formattable = sample
    .flatMap(({ properties }) => properties)
    .filter(({ type }) => /^(?:timestamp|integer|double)$/.test(type));
  const types = new Map(formattable.map(({ name, type }) => [name, type]));
  const setFormat = (property: string, format: string | undefined): void =>
    change({
      formats: [...formats.filter((each) => each.property !== property), ...(format ? [{ property, format }] : [])],
    });
  return (
    <>
      {[...types.keys()].toSorted().map((name) => (
        <FormatField
          key={name}
          label={words.formatOf(name)}
          isDate={types.get(name) === 'timestamp'}
          value={formats.find(({ property }) => property === name)?.format}
          onChange={(format) => setFormat(name, format)}
        />
      ))}
      {types.size > 0 && (
        <Group grow gap="xs" align="flex-start">
          <ZoneInput value={zone} fallback="UTC" onChange={(chosen) => change({ zone: chosen })} />
          <ChoiceSelect
            label={say.wizard.file.decimal}
            choices={say.wizard.file.decimals}
            value={decimal ?? 'point'}
            onChange={(chosen) => change({ decimal: chosen === 'point' ? undefined : chosen })}
          />
        </Group>
      )}
    </>
  );
}

interface Props {
  request: Omit<DownloadRequest, 'pace'>;
  sample: readonly ShownEntity[];
  onClose: () => void;
}

export function DownloadDialog({ request, sample, onClose }: Props): ReactNode {
  const words = say.conversions.download;
  const { shape, attachments, mapping } = useDownload();
  const [settled] = useSettled(request);
  const preview = useAnswer('previewDownload', settled, { keepLast: true });
  const paths = useAnswer('pathsToFollow', { target: request.target, kinds: request.kinds }).data;
  const opening = useAction(async () => {
    const file = await call('chooseFile', { purpose: 'mapping' });
    if (file) changeDownload({ mapping: await call('readMapping', { file }) });
  });
  const attaching: AttachmentProps = { attachments, onChange: (changed) => changeDownload({ attachments: changed }) };
  const { columns = [words.noEntities], rows = [] } = preview.data?.rows.length ? preview.data : {};
  const shown = rows.map((row, at) => (
    <tr key={at}>
      {'problem' in row ? (
        <td className="misfit" colSpan={columns.length} title={describeProblem(row.problem)}>
          {row.key}: {describeProblem(row.problem)}
        </td>
      ) : (
        row.map((cell, column) => (
          <td key={column} title={cell}>
            {cell}
          </td>
        ))
      )}
    </tr>
  ));

  return (
    <EditorDialog
      title={words.title}
      problem={problemOf(opening.error ?? preview.error)}
      preview={{ headings: columns, rows: shown }}
      onClose={onClose}
    >
      <TagsInput
        label={words.follow}
        description={words.followNote}
        comboboxProps={{ withinPortal: false }}
        splitChars={[]}
        data={paths ?? []}
        value={shape?.follow ?? []}
        onChange={(follow) => change({ follow })}
      />
      <FormatFields sample={sample} />
      <AttachmentField which="blobs" note={say.conversions.attachments.blobsTo} {...attaching} />
      {attachments?.blobs && (
        <TextInput
          label={words.blobName}
          description={words.blobNameNote}
          placeholder="{__sha1__}"
          value={shape?.blobName ?? ''}
          onChange={({ target }) => change({ blobName: target.value || undefined })}
        />
      )}
      <HooksFields {...attaching} />
      <div>
        <Input.Label component="div">{say.data.copying.mapping}</Input.Label>
        <Text size="xs" c="dimmed" mb={4}>
          {words.mappingNote}
        </Text>
        <SmallButton onClick={mapping ? () => changeDownload({ mapping: undefined }) : opening.mutate}>
          {mapping ? say.data.copying.removeMapping : say.wizard.columns.openMapping}
        </SmallButton>
      </div>
    </EditorDialog>
  );
}
