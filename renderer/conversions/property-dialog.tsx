import { Checkbox, Input, MultiSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { columnsOfProperty, type PropertyRule } from '../../common/mapping.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import type { ColumnReport, PreviewRow } from '../../common/proposal.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';
import { ValueCell } from '../parts/entity-views.tsx';
import { ParentEditor } from '../upload/columns/key-editors.tsx';
import { renamed } from '../upload/mapping-edits.ts';
import { EditorDialog } from './editor-dialog.tsx';
import { StepsEditor } from './steps-editor.tsx';

type Source = 'from' | 'template' | 'value' | 'items';

const NO_SOURCE = { from: undefined, template: undefined, value: undefined, items: undefined };

interface RuleProps {
  rule: PropertyRule;
  columns: readonly ColumnReport[];
  onChange: (rule: PropertyRule) => void;
}

function SourceFields({ rule, columns, onChange }: RuleProps): ReactNode {
  const words = say.conversions.property;
  const [source, setSource] = useState<Source>(
    (['template', 'value', 'items'] as const).find((each) => rule[each] !== undefined) ?? 'from',
  );
  const names = columns.map(({ name }) => name);
  const set = (changes: Partial<PropertyRule>): void => onChange({ ...rule, ...NO_SOURCE, ...changes });
  const choose = (chosen: Source): void => {
    const column = columnsOfProperty(rule).find((name) => names.includes(name)) ?? names[0]!;
    setSource(chosen);
    set(
      {
        from: { from: column },
        template: { template: `{${column}}` },
        value: { value: '' },
        items: { items: [column], split: undefined, findAll: undefined },
      }[chosen],
    );
  };
  return (
    <>
      <ChoiceSelect
        label={words.source}
        choices={words.sources}
        value={source}
        onChange={(chosen) => choose(chosen!)}
      />
      {source === 'from' && (
        <ChoiceSelect
          label={say.wizard.options.from}
          choices={asChoices(names)}
          value={rule.from ?? rule.name}
          onChange={(from) => set({ from })}
        />
      )}
      {source === 'template' && (
        <TextInput
          label={say.wizard.columns.template}
          description={say.wizard.columns.templateNote}
          value={rule.template ?? ''}
          onChange={({ target }) => set(target.value ? { template: target.value } : { value: '' })}
        />
      )}
      {source === 'value' && (
        <TextInput label={words.value} value={rule.value} onChange={({ target }) => set({ value: target.value })} />
      )}
      {source === 'items' && (
        <MultiSelect
          label={words.items}
          comboboxProps={{ withinPortal: false }}
          data={names}
          value={rule.items}
          onChange={(items) => items.length > 0 && set({ items })}
        />
      )}
    </>
  );
}

function TextFields({ rule, columns, onChange }: RuleProps): ReactNode {
  const words = say.conversions.property;
  const field = (option: 'default' | 'findAll' | 'hook', others?: Partial<PropertyRule>): ReactNode => (
    <TextInput
      label={words[option]}
      placeholder={words.none}
      spellCheck={false}
      value={rule[option] ?? ''}
      onChange={({ target }) => onChange({ ...rule, ...others, [option]: target.value || undefined })}
    />
  );
  return (
    <>
      <SourceFields rule={rule} columns={columns} onChange={onChange} />
      <div>
        <Input.Label component="div">{words.steps}</Input.Label>
        <StepsEditor steps={rule.steps} onChange={(steps) => onChange({ ...rule, steps })} />
      </div>
      {field('default')}
      {!rule.items && field('findAll', { split: undefined })}
      {field('hook')}
      {rule.type === 'key' && rule.kind && (
        <ParentEditor
          parents={rule.parent ?? []}
          columns={columns}
          disabled={false}
          onChange={(parent) => onChange({ ...rule, parent: parent.length > 0 ? parent : undefined })}
        />
      )}
    </>
  );
}

interface Props extends RuleProps {
  /** The rule's place among the mapping's properties. */
  place: number;
  rows: readonly PreviewRow[];
  problem: Problem | undefined;
  onClose: () => void;
}

export function PropertyDialog({ place, rows, problem, onClose, ...props }: Props): ReactNode {
  const words = say.conversions.property;
  const { rule, columns, onChange } = props;
  const sources = [...new Set(columnsOfProperty(rule))];
  const shown = rows.map(
    ({ line, cells, properties: { [place]: converted } }) =>
      converted && (
        <tr key={line}>
          {sources.map((source) => (
            <td key={source} style={{ whiteSpace: 'pre' }}>
              {cells[columns.findIndex(({ name }) => name === source)]?.replaceAll(/\r?\n/g, ' ↵ ')}
            </td>
          ))}
          {converted.problem && (
            <td className="misfit" title={describeProblem(converted.problem)}>
              {describeProblem(converted.problem)}
            </td>
          )}
          {converted.value && <ValueCell value={converted.value} />}
          {!converted.problem && !converted.value && <td className="absent">{say.wizard.columns.omitted}</td>}
        </tr>
      ),
  );
  return (
    <EditorDialog
      title={words.title(rule.name)}
      problem={problem}
      preview={{ headings: [...sources, words.stored], rows: shown }}
      onClose={onClose}
    >
      {!rule.latitude && <TextFields {...props} />}
      <TextInput
        label={words.name}
        value={rule.name}
        onChange={({ target }) => onChange(renamed(rule, target.value))}
      />
      <Checkbox
        label={words.embed}
        description={words.embedNote}
        checked={rule.embed ?? false}
        onChange={({ target }) => onChange({ ...rule, embed: target.checked || undefined })}
      />
    </EditorDialog>
  );
}
