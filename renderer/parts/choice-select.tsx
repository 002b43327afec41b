import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props<Value extends string> extends Omit<NativeSelectProps, 'data' | 'value' | 'onChange'> {
  /** Each value and its label, in order. */
  choices: Readonly<Partial<Record<Value, string>>> | readonly (readonly [Value, string])[];
  value: Value | undefined;
  /** The label of having no value. Without it, one must be chosen. */
  none?: string | undefined;
  onChange: (value: Value | undefined) => void;
}

export function ChoiceSelect<Value extends string>({
  choices,
  value,
  none,
  onChange,
  ...rest
}: Props<Value>): ReactNode {
  const entries = (Array.isArray(choices) ? choices : Object.entries(choices)) as (readonly [Value, string])[];
  const data = [...(none === undefined ? [] : [['', none] as const]), ...entries].map(([each, label]) => ({
    value: each,
    label,
  }));
  return (
    <NativeSelect
      {...rest}
      data={data}
      value={value ?? ''}
      onChange={({ target }) => onChange((target.value || undefined) as Value | undefined)}
    />
  );
}

export const asChoices = (names: readonly string[]): (readonly [string, string])[] => names.map((name) => [name, name]);
