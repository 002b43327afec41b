import {
  ActionIcon,
  Button,
  Checkbox,
  Group,
  InputBase,
  MultiSelect,
  NativeSelect,
  Popover,
  Stack,
  TextInput,
} from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import {
  type IdentifierRule,
  isWholePath,
  KEY_COLUMN,
  type KeyRule,
  type ParentRule,
} from '../../../common/mapping.ts';
import { say } from '../../../common/messages/index.ts';
import type { ColumnReport } from '../../../common/proposal.ts';
import { PythonField } from '../../bulkloader/python-field.tsx';
import { StepsEditor } from '../../conversions/steps-editor.tsx';
import { ChoiceSelect } from '../../parts/choice-select.tsx';
import { SmallButton } from '../../parts/layout.tsx';

type Columns = readonly ColumnReport[];

/** A select's value: the place of a column, or the name of another way. */
function sourceOf(rule: KeyRule, columns: Columns): string {
  if (rule === 'auto') return rule;
  if ('template' in rule) return 'template';
  return 'hash' in rule
    ? 'hash'
    : String(columns.findIndex(({ name }) => name.toLowerCase() === rule.from.toLowerCase()));
}

function identifierFrom(source: string, columns: Columns): IdentifierRule {
  const first = columns.slice(0, 2).map(({ name }) => name);
  if (source === 'template') return { template: first.map((name) => `{${name}}`).join('-') };
  if (source === 'hash') return { hash: 'md5', from: first.slice(0, 1) };
  const { name, keyType } = columns[Number(source)]!;
  return { from: name, type: keyType };
}

function IdentifierOptions({
  rule,
  columns,
  onChange,
}: {
  rule: IdentifierRule;
  columns: Columns;
  onChange: (rule: IdentifierRule) => void;
}): ReactNode {
  const words = say.wizard.columns;
  if ('hash' in rule) {
    return (
      <>
        <ChoiceSelect
          label={words.hash}
          choices={{ md5: 'MD5', sha1: 'SHA-1', sha256: 'SHA-256' }}
          value={rule.hash}
          onChange={(hash) => onChange({ ...rule, hash: hash! })}
        />
        <MultiSelect
          label={words.madeFrom}
          comboboxProps={{ withinPortal: false }}
          data={columns.map(({ name }) => name)}
          value={rule.from}
          onChange={(from) => from.length > 0 && onChange({ ...rule, from })}
        />
      </>
    );
  }
  const { name, id } = words.keyTypes;
  return (
    <>
      {'template' in rule && (
        <TextInput
          label={words.template}
          description={words.templateNote}
          value={rule.template}
          onChange={({ target }) => onChange({ ...rule, template: target.value })}
        />
      )}
      <ChoiceSelect
        label={words.storedAs}
        choices={{ name, id }}
        value={rule.type ?? 'name'}
        onChange={(type) => onChange({ ...rule, type: type!, prefix: undefined })}
      />
      <Checkbox
        label={words.hashPrefix}
        checked={rule.prefix === 'hash'}
        onChange={({ target }) => onChange({ ...rule, type: 'name', prefix: target.checked ? 'hash' : undefined })}
      />
    </>
  );
}

export function KeyEditor({
  rule,
  columns,
  onChange,
}: {
  rule: KeyRule;
  columns: Columns;
  onChange: (rule: KeyRule) => void;
}): ReactNode {
  const words = say.wizard.columns;
  const source = sourceOf(rule, columns);
  const isPath = ({ name, type }: ColumnReport): boolean => name === KEY_COLUMN || type === 'key';
  const options = columns.map((column, place) => {
    const type =
      source === String(place) && rule !== 'auto' && 'type' in rule
        ? rule.type!
        : isPath(column)
          ? 'path'
          : column.keyType;
    return { value: String(place), label: words.keyFrom(type, column.name), isUnique: column.looksUnique };
  });
  const groups = [
    { group: words.uniqueColumns, items: options.filter(({ isUnique }) => isUnique) },
    {
      group: words.built,
      items: [
        { value: 'template', label: words.template },
        { value: 'hash', label: words.hash },
      ],
    },
    { group: words.otherColumns, items: options.filter(({ isUnique }) => !isUnique) },
  ].flatMap(({ group, items }) =>
    items.length > 0 ? [{ group, items: items.map(({ value, label }) => ({ value, label })) }] : [],
  );
  const choose = (chosen: string): void => {
    const column = columns[Number(chosen)];
    if (column && isPath(column)) onChange({ from: column.name, type: 'path' });
    else onChange(chosen === 'auto' ? chosen : identifierFrom(chosen, columns));
  };

  return (
    <Group gap={6} align="flex-end" wrap="nowrap">
      <NativeSelect
        flex={1}
        miw={0}
        label={say.window.key}
        data={[{ value: 'auto', label: words.allocated }, ...groups]}
        value={source}
        onChange={({ target }) => choose(target.value)}
      />
      {rule !== 'auto' && !isWholePath(rule) && (
        <Popover width={300}>
          <Popover.Target>
            <ActionIcon variant="default" size="input-sm" aria-label={words.keyOptions}>
              <IconAdjustmentsHorizontal size={16} />
            </ActionIcon>
          </Popover.Target>
          <Popover.Dropdown>
            <Stack gap="xs">
              {'python' in rule && rule.python ? (
                <PythonField python={rule.python} onChange={(python) => onChange({ ...rule, python })} />
              ) : (
                <IdentifierOptions rule={rule} columns={columns} onChange={onChange} />
              )}
              <StepsEditor steps={rule.steps} onChange={(steps) => onChange({ ...rule, steps })} />
            </Stack>
          </Popover.Dropdown>
        </Popover>
      )}
    </Group>
  );
}

interface ParentProps {
  parents: readonly ParentRule[];
  columns: Columns;
  disabled: boolean;
  onChange: (parents: ParentRule[]) => void;
}

export function ParentEditor({ parents, columns, disabled, onChange }: ParentProps): ReactNode {
  const words = say.wizard.columns;
  const sources: [string, string][] = [
    ...columns.map(({ name }, place): [string, string] => [String(place), name]),
    ['template', words.template],
    ['hash', words.hash],
  ];
  const add = (): void => {
    const place = Math.max(
      0,
      columns.findIndex(({ looksUnique }) => !looksUnique),
    );
    onChange([...parents, { kind: columns[place]!.name, ...identifierFrom(String(place), columns) }]);
  };
  return (
    <Popover width={340}>
      <Popover.Target>
        <InputBase
          component="button"
          type="button"
          pointer
          disabled={disabled}
          label={words.parent}
          rightSection="▾"
          styles={{ input: { overflow: 'hidden', whiteSpace: 'nowrap' } }}
        >
          {parents.map(({ kind }) => kind).join(' / ') || words.noParent}
        </InputBase>
      </Popover.Target>
      <Popover.Dropdown mah="75vh" style={{ overflow: 'auto' }}>
        <Stack gap="sm">
          {parents.map((parent, level) => {
            const change = (rule: IdentifierRule, kind = parent.kind): void =>
              onChange(parents.with(level, { ...rule, kind }));
            return (
              <Stack key={level} className="card" gap="xs">
                <Group grow>
                  <TextInput
                    label={words.parentKind}
                    value={parent.kind}
                    onChange={({ target }) => change(parent, target.value)}
                  />
                  <ChoiceSelect
                    label={words.madeFrom}
                    choices={sources}
                    value={sourceOf(parent, columns)}
                    onChange={(source) => change(identifierFrom(source!, columns))}
                  />
                </Group>
                <IdentifierOptions rule={parent} columns={columns} onChange={change} />
                <StepsEditor
                  key={`${parents.length} ${sourceOf(parent, columns)}`}
                  steps={parent.steps}
                  onChange={(steps) => change({ ...parent, steps })}
                />
                <SmallButton onClick={() => onChange(parents.toSpliced(level, 1))}>{words.removeParent}</SmallButton>
              </Stack>
            );
          })}
          <Button variant="default" onClick={add}>
            {words.addParent}
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
