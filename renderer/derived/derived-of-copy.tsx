import type { ReactNode } from 'react';
import type { Mapping } from '../../common/mapping.ts';
import type { Selection } from '../../common/selection.ts';
import type { ShownEntity } from '../../common/shown.ts';
import { useAnswer } from '../engine.ts';
import { changeCopy, useCopy } from '../selection/copy-draft.ts';
import { DerivedBar } from './derived-bar.tsx';
import { type Offered, sortOfType } from './suggestions.ts';

function fieldsOf(sample: readonly ShownEntity[]): Offered[] {
  const values = sample.flatMap(({ properties }) => properties).filter(({ type }) => type !== 'null');
  return [...Map.groupBy(values, ({ name }) => name)].map(([name, own]) => ({
    name,
    sort: sortOfType(own[0]!.type),
    values: own.map(({ text }) => text),
  }));
}

/** With no mapping file, the ticks make a mapping of their own, which keeps every property. */
export function DerivedOfCopy({ selection }: { selection: Selection }): ReactNode {
  const { mapping, mappingFile, toKind } = useCopy();
  const sample = useAnswer('survey', { ...selection, exactly: false }).data?.sample;
  const readiness = useAnswer('readiness', { target: selection.target, kind: selection.kinds[0]! }).data;
  if (!sample || !readiness) return null;
  // An index that is there already is made again under its name.
  const existing = new Set([...readiness.words, ...readiness.cells]);
  const change = (changed: Mapping): void => {
    const isNeeded = mappingFile ?? changed.indexes ?? changed.counters ?? changed.properties[0];
    changeCopy({ mapping: isNeeded ? changed : undefined });
  };
  return (
    <DerivedBar
      mapping={{ key: 'auto', properties: [], ...mapping, kind: toKind || selection.kinds[0]! }}
      fields={fieldsOf(sample).filter(({ name }) => !existing.has(name))}
      onChange={change}
    />
  );
}
