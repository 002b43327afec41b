import { ActionIcon, Autocomplete, Popover, Stack, TextInput } from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type PropertyRule, readsOneColumn } from '../../../common/mapping.ts';
import { say } from '../../../common/messages/index.ts';
import { PythonField } from '../../bulkloader/python-field.tsx';
import { asChoices, ChoiceSelect } from '../../parts/choice-select.tsx';
import { useDraft } from '../draft.ts';
import { ZoneInput } from '../reading-form.tsx';

const DATE_FORMATS = ['day-first', 'month-first', 'unix-seconds', 'unix-millis', 'yyyyMMdd', 'dd/MM/yy', 'MM/dd/yy'];

interface Props {
  rule: PropertyRule;
  columns: readonly string[];
  onChange: (rule: PropertyRule) => void;
}

function TypeOptions({ rule, columns, onChange }: Props): ReactNode {
  const words = say.wizard.options;
  const fileZone = useDraft((draft) => draft.reading.zone);
  const set = (changes: Partial<PropertyRule>): void => onChange({ ...rule, ...changes });
  if (rule.python) return <PythonField python={rule.python} onChange={(python) => set({ python })} />;
  switch (rule.type) {
    case 'integer':
    case 'double':
      return (
        <ChoiceSelect
          label={say.wizard.file.decimal}
          none={say.wizard.file.detected}
          choices={say.wizard.file.decimals}
          value={rule.decimal}
          onChange={(decimal) => set({ decimal })}
        />
      );
    case 'timestamp':
      return (
        <>
          <Autocomplete
            label={words.format}
            description={words.formatNote}
            placeholder={say.wizard.file.detected}
            comboboxProps={{ withinPortal: false }}
            data={DATE_FORMATS}
            value={rule.format ?? ''}
            onChange={(format) => set({ format: format || undefined })}
          />
          <ZoneInput value={rule.zone} fallback={fileZone ?? 'UTC'} onChange={(zone) => set({ zone })} />
        </>
      );
    case 'geo': {
      const column = rule.from ?? rule.latitude ?? rule.name;
      const reorder = (order: PropertyRule['order'] | 'two'): void =>
        set(
          order === 'two'
            ? {
                from: undefined,
                order: undefined,
                split: undefined,
                latitude: column,
                longitude: columns[columns.indexOf(column) + 1] ?? columns[0],
              }
            : { from: column, order, latitude: undefined, longitude: undefined },
        );
      return (
        <>
          <ChoiceSelect
            label={words.order}
            choices={{ ...words.orders, two: words.twoColumns }}
            value={rule.latitude ? 'two' : (rule.order ?? 'latitude-first')}
            onChange={reorder}
          />
          {rule.latitude &&
            (['latitude', 'longitude'] as const).map((half) => (
              <ChoiceSelect
                key={half}
                label={words[half]}
                choices={asChoices(columns)}
                value={rule[half]}
                onChange={(chosen) => set({ [half]: chosen })}
              />
            ))}
        </>
      );
    }
    case 'key': {
      const { name, id } = say.wizard.columns.keyTypes;
      return (
        <>
          <TextInput
            label={words.keyKind}
            placeholder={words.wholeKeys}
            value={rule.kind ?? ''}
            onChange={({ target }) => set({ kind: target.value || undefined, by: target.value ? rule.by : undefined })}
          />
          {rule.kind && (
            <ChoiceSelect
              label={words.by}
              choices={{ name, id }}
              value={rule.by ?? 'name'}
              onChange={(by) => set({ by })}
            />
          )}
        </>
      );
    }
    case 'blob':
      return (
        <ChoiceSelect
          label={words.encoding}
          choices={{ ...words.encodings, file: say.conversions.property.fileNames }}
          value={rule.encoding ?? 'base64'}
          onChange={(encoding) => set({ encoding, ...(encoding === 'file' && { indexed: false }) })}
        />
      );
    default:
      return null;
  }
}

export function PropertyOptions({ label, ...props }: Props & { label: string }): ReactNode {
  const words = say.wizard.options;
  const { rule, columns, onChange } = props;
  return (
    <Popover width={270} position="bottom">
      <Popover.Target>
        <ActionIcon variant="default" size="input-xs" aria-label={label}>
          <IconAdjustmentsHorizontal size={15} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <TypeOptions {...props} />
          {!rule.python && !rule.latitude && !rule.items && !rule.findAll && (
            <TextInput
              label={words.split}
              placeholder={words.noSplit}
              value={rule.split ?? ''}
              onChange={({ target }) => onChange({ ...rule, split: target.value || undefined })}
            />
          )}
          {!rule.python && (
            <ChoiceSelect
              label={words.empty}
              choices={words.empties}
              value={rule.empty ?? 'null'}
              onChange={(empty) => onChange({ ...rule, empty: empty === 'null' ? undefined : empty })}
            />
          )}
          {readsOneColumn(rule) && (
            <ChoiceSelect
              label={words.from}
              choices={asChoices(columns)}
              value={rule.from ?? rule.name}
              onChange={(from) => onChange({ ...rule, from })}
            />
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
