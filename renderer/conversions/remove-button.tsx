import { ActionIcon } from '@mantine/core';
import { IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';

export function RemoveButton({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <ActionIcon variant="default" size="input-xs" aria-label={label} title={label} onClick={onClick}>
      <IconX size={14} />
    </ActionIcon>
  );
}
