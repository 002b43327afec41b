import { Button } from '@mantine/core';
import { IconCloud } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Target } from '../../common/target.ts';
import { TargetTag } from './tag.tsx';

interface Props {
  target: Target;
  disabled: boolean;
  onClick: () => void;
  children: string;
}

/** Starts a job that writes. On Google Cloud it looks like no other button. */
export function StartButton({ target, disabled, onClick, children }: Props): ReactNode {
  const isCloud = target.type === 'cloud';
  return (
    <>
      {isCloud && <TargetTag target={target} />}
      <Button
        color={isCloud ? '#a34a00' : undefined}
        leftSection={isCloud ? <IconCloud size={17} aria-hidden /> : undefined}
        disabled={disabled}
        onClick={onClick}
      >
        {children}
      </Button>
    </>
  );
}
