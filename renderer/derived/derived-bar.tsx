import { Checkbox, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { IndexRule } from '../../common/derived-rules.ts';
import type { Mapping } from '../../common/mapping.ts';
import { list } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { SmallButton } from '../parts/layout.tsx';
import { DerivedDialog } from './derived-dialog.tsx';
import { namesOf, type Offered, withCounter, withCounters, withIndex, withIndexes } from './suggestions.ts';

interface Props {
  mapping: Mapping;
  fields: readonly Offered[];
  /** Where there is no point yet but two columns could make one: the mapping that joins them, and the point's name. */
  joined?: { mapping: Mapping; name: string } | undefined;
  onChange: (mapping: Mapping) => void;
}

/** A word index, a distance index and a counter, each with one click. */
export function DerivedBar({ mapping, fields, joined, onChange }: Props): ReactNode {
  const words = say.search.derived;
  const [isChoosing, setChoosing] = useState(false);
  const { indexes = [], counters = [] } = mapping;
  const hasPoint = namesOf(fields, 'point').length > 0;
  const added = (type: IndexRule['type']): Mapping =>
    type === 'geohash' && !hasPoint
      ? withIndex(joined!.mapping, [...fields, { name: joined!.name, sort: 'point', values: [] }], type)
      : withIndex(mapping, fields, type);
  const indexBox = (type: IndexRule['type'], isPossible: boolean, whyNot: string): ReactNode => {
    const isOn = indexes.some((rule) => rule.type === type);
    const others = indexes.filter((rule) => rule.type !== type);
    return (
      <Checkbox
        label={words[type]}
        checked={isOn}
        disabled={!isOn && !isPossible}
        wrapperProps={{ title: isOn || isPossible ? undefined : whyNot }}
        onChange={() => onChange(isOn ? withIndexes(mapping, others) : added(type))}
      />
    );
  };
  const chosen = [
    ...indexes.map((rule) => (rule.type === 'words' ? list([rule.from].flat()) : rule.of)),
    ...counters.map(({ kind }) => kind),
  ].join(' · ');

  return (
    <div className="card notes" role="group" aria-label={words.title}>
      <div className="note" style={{ gap: 18, minHeight: 36, padding: 0 }}>
        {indexBox('words', namesOf(fields, 'text').length > 0, words.noText)}
        {indexBox('geohash', hasPoint || joined !== undefined, words.noPoint)}
        <Checkbox
          label={words.counter}
          checked={counters.length > 0}
          onChange={() => onChange(counters.length > 0 ? withCounters(mapping) : withCounter(mapping, fields))}
        />
        <Text className="text" c="dimmed" size="sm" truncate title={chosen}>
          {chosen}
        </Text>
        {chosen && <SmallButton onClick={() => setChoosing(true)}>{words.options}</SmallButton>}
      </div>
      <DerivedDialog
        opened={isChoosing}
        mapping={mapping}
        fields={fields}
        onChange={onChange}
        onClose={() => setChoosing(false)}
      />
    </div>
  );
}
