import { Checkbox, NumberInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import type { Pace } from '../../common/pace.ts';

const CAPS = [
  ['rate', 1],
  ['bandwidth', 1000],
  ['dailyWrites', 1],
] as const;

export const hasCaps = (pace: Pace): boolean => CAPS.some(([name]) => pace[name] !== undefined);

export function PaceFields({ pace, onChange }: { pace: Pace; onChange: (pace: Pace) => void }): ReactNode {
  const words = say.window.pace;
  return (
    <>
      {CAPS.map(([name, unit]) => (
        <NumberInput
          key={name}
          label={words[name]}
          placeholder={words.noCap}
          hideControls
          allowDecimal={false}
          allowNegative={false}
          max={1e9}
          clampBehavior="strict"
          value={pace[name] === undefined ? '' : Math.round(pace[name] / unit)}
          onChange={(value) => onChange({ ...pace, [name]: Number(value) > 0 ? Number(value) * unit : undefined })}
        />
      ))}
      <Checkbox
        py={8}
        label={words.ramp}
        checked={pace.mode === 'safe'}
        onChange={({ target }) => onChange({ ...pace, mode: target.checked ? 'safe' : 'fast' })}
      />
    </>
  );
}
