import type { ReactNode } from 'react';
import { fieldOf } from '../../common/derived.ts';
import { columnsOfProperty, type Mapping } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import type { PreviewRow, Proposal } from '../../common/proposal.ts';
import { MappingEdits } from '../upload/mapping-edits.ts';
import { DerivedBar } from './derived-bar.tsx';
import { type Offered, sortOfType } from './suggestions.ts';

interface Props {
  mapping: Mapping;
  proposal: Proposal;
  rows: readonly PreviewRow[];
  onChange: (mapping: Mapping) => void;
}

/** A field goes by its column where it can, so that it outlasts a change of the property's name. */
function fieldsOf({ mapping, proposal, rows }: Omit<Props, 'onChange'>): Offered[] {
  const inKey = proposal.columns.flatMap(({ name, keyType }, at): Offered[] =>
    typeof fieldOf(mapping, name) === 'number'
      ? [{ name, sort: keyType === 'name' ? 'text' : 'other', values: rows.map(({ cells }) => cells[at] ?? '') }]
      : [],
  );
  const stored = mapping.properties.map((rule, at): Offered => {
    const [column, ...others] = columnsOfProperty(rule);
    const isItsOwn = column !== undefined && others.length === 0 && fieldOf(mapping, column) === rule.name;
    const values = rows.map(({ properties }) => properties[at]?.value?.text ?? '');
    return { name: isItsOwn ? column : rule.name, sort: sortOfType(rule.type), values };
  });
  return [...inKey, ...stored];
}

export function DerivedOfUpload({ onChange, ...given }: Props): ReactNode {
  const { mapping, proposal } = given;
  const [pair] = proposal.coordinates;
  const joined =
    pair && new MappingEdits(mapping, proposal).withPoint(say.wizard.columns.joinedName, pair.latitude, pair.longitude);
  return (
    <DerivedBar
      mapping={mapping}
      fields={fieldsOf(given)}
      joined={joined && { mapping: joined, name: joined.properties.at(-1)!.name }}
      onChange={onChange}
    />
  );
}
