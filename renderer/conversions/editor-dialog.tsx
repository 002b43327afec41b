import { Button, FocusTrap, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import { ProblemCard } from '../parts/layout.tsx';

interface Props {
  title: string;
  problem: Problem | undefined;
  /** The headings and rows of a table that follows every change. */
  preview: { readonly headings: readonly string[]; readonly rows: ReactNode };
  onClose: () => void;
  children: ReactNode;
}

/** Controls at the left, and what they lead to at the right. */
export function EditorDialog({ title, problem, preview, onClose, children }: Props): ReactNode {
  const words = say.conversions;
  return (
    <Modal opened size={900} title={<strong>{title}</strong>} withCloseButton={false} onClose={onClose}>
      {/* Given the focus, the first field would open its suggestions over the others. */}
      <FocusTrap.InitialFocus />
      <Group align="stretch" wrap="nowrap" h="min(520px, 66vh)">
        <Stack gap="sm" w={380} flex="none" p={3} style={{ overflowY: 'auto' }}>
          {children}
        </Stack>
        <Stack gap="xs" flex={1} miw={0}>
          <ProblemCard problem={problem} />
          <div className="card sheet fills" tabIndex={0} role="region" aria-label={words.preview}>
            <table>
              <thead>
                <tr>
                  {preview.headings.map((heading, at) => (
                    <th key={at}>{heading}</th>
                  ))}
                </tr>
              </thead>
              <tbody>{!problem && preview.rows}</tbody>
            </table>
          </div>
        </Stack>
      </Group>
      <Group justify="flex-end" mt="md">
        <Button onClick={onClose}>{words.done}</Button>
      </Group>
    </Modal>
  );
}
