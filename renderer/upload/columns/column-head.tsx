import { ActionIcon, Checkbox, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconWand } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { isConverted, type Mapping, PROPERTY_TYPES, type PropertyRule } from '../../../common/mapping.ts';
import { say } from '../../../common/messages/index.ts';
import type { Check } from '../../../common/upload.ts';
import { ChoiceSelect } from '../../parts/choice-select.tsx';
import { Tag } from '../../parts/tag.tsx';
import { useDraft } from '../draft.ts';
import { type MappingEdits, renamed, retyped } from '../mapping-edits.ts';
import type { GridColumn } from './grid-columns.ts';
import { PropertyOptions } from './property-options.tsx';

export interface Editing {
  readonly mapping: Mapping;
  readonly edits: MappingEdits;
  readonly setMapping: (mapping: Mapping) => void;
  readonly columnNames: readonly string[];
  readonly check: Check | undefined;
  /** Opens the conversions of the property at this place. */
  readonly convert: (property: number) => void;
}

function summaryOf({ type, format, zone, order, split, typed, python }: PropertyRule, { source }: Mapping): string {
  if (python) return python.replaceAll('transform.', '');
  const parts = [
    typed && say.wizard.columns.typed,
    split && say.wizard.columns.list,
    format,
    type === 'timestamp' && (zone ?? source?.zone ?? 'UTC'),
    order && say.wizard.options.orders[order],
  ];
  return parts.filter(Boolean).join(' · ');
}

export function ColumnHead({ column, editing }: { column: GridColumn; editing: Editing }): ReactNode {
  const words = say.wizard.columns;
  const { title, report, property, role } = column;
  const { mapping, edits, setMapping, check } = editing;
  const rule = property === undefined ? undefined : mapping.properties[property];
  const change = (changed: PropertyRule): void => setMapping(edits.withProperty(property!, changed));
  const misfits = check?.groups.reduce((sum, group) => sum + (group.column === title ? group.count : 0), 0) ?? 0;
  const isUnique =
    role === 'key' &&
    check &&
    useDraft.getState().duplicates === 'reject' &&
    check.groups.every(({ problem }) => problem.code !== 'duplicateKey');
  const marks = (
    <>
      {(role === 'key' || role === 'parent') && <Tag tone="good">{role === 'key' ? words.inKey : words.inParent}</Tag>}
      {misfits > 0 && <Tag tone="bad">{words.misfits(misfits)}</Tag>}
    </>
  );
  const idleNote = {
    key: isUnique && words.allUnique,
    parent: false,
    point: words.joined,
    part: say.conversions.property.part,
    none: words.skipped,
  }[role ?? 'none'];

  return (
    <Stack gap={5}>
      <Checkbox
        size="xs"
        fw={600}
        styles={{ label: { fontSize: 14 } }}
        label={title}
        title={title}
        aria-label={words.include(title)}
        checked={rule !== undefined}
        onChange={() => setMapping(rule ? edits.withoutProperty(property!) : edits.withColumns([report.name]))}
      />
      {rule && (
        <>
          <Group gap={4} wrap="nowrap">
            <TextInput
              size="xs"
              flex={1}
              aria-label={words.nameOf(title)}
              value={rule.name}
              error={rule.name === ''}
              onChange={({ target }) => change(renamed(rule, target.value))}
            />
            <ActionIcon
              variant={isConverted(rule) || rule.embed ? 'filled' : 'default'}
              size="input-xs"
              aria-label={say.conversions.property.title(rule.name)}
              title={say.conversions.property.title(rule.name)}
              onClick={() => editing.convert(property!)}
            >
              <IconWand size={15} />
            </ActionIcon>
          </Group>
          <Group gap={4} wrap="nowrap">
            <ChoiceSelect
              size="xs"
              flex={1}
              miw={0}
              aria-label={words.typeOf(title)}
              choices={PROPERTY_TYPES.map((type) => [type, say.window.types[type]] as const)}
              value={rule.type}
              onChange={(type) => change(retyped(rule, { ...report.typings[type!], split: rule.split }))}
            />
            <PropertyOptions
              label={words.optionsOf(title)}
              rule={rule}
              columns={editing.columnNames}
              onChange={change}
            />
          </Group>
        </>
      )}
      <Group gap={6} style={{ rowGap: 2 }}>
        {rule && (
          <Checkbox
            size="xs"
            c="dimmed"
            label={words.indexed}
            aria-label={words.indexOf(title)}
            checked={rule.indexed ?? true}
            onChange={({ target }) => change({ ...rule, indexed: target.checked ? undefined : false })}
          />
        )}
        {marks}
        <Text size="xs" c="dimmed" truncate>
          {rule ? summaryOf(rule, mapping) : idleNote}
        </Text>
      </Group>
    </Stack>
  );
}
