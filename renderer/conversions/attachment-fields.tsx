import { Group, Input, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Attachments } from '../../common/conversions.ts';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { call } from '../engine.ts';
import { SmallButton } from '../parts/layout.tsx';
import { RemoveButton } from './remove-button.tsx';

export interface AttachmentProps {
  attachments: Attachments | undefined;
  onChange: (attachments: Attachments) => void;
}

export async function chooseAttachment(
  which: 'hooks' | 'blobs',
  { attachments, onChange }: AttachmentProps,
): Promise<void> {
  const chosen = await (which === 'hooks' ? call('chooseFile', { purpose: 'hooks' }) : call('chooseFolder', {}));
  if (chosen) onChange({ ...attachments, [which]: chosen });
}

export function AttachmentField({
  which,
  note,
  ...props
}: AttachmentProps & { which: 'hooks' | 'blobs'; note: string }): ReactNode {
  const words = say.conversions.attachments[which];
  const { attachments, onChange } = props;
  const chosen = attachments?.[which];
  return (
    <div role="group" aria-label={words.label}>
      <Input.Label component="div">{words.label}</Input.Label>
      <Text size="xs" c="dimmed" mb={4}>
        {note}
      </Text>
      <Group gap={6} wrap="nowrap">
        {chosen && (
          <Text className="mono" truncate title={chosen}>
            {fileName(chosen)}
          </Text>
        )}
        {chosen && (
          <RemoveButton
            label={words.remove}
            onClick={() =>
              onChange({ ...attachments, [which]: undefined, ...(which === 'hooks' && { hookOptions: undefined }) })
            }
          />
        )}
        {!chosen && <SmallButton onClick={() => void chooseAttachment(which, props)}>{words.choose}</SmallButton>}
      </Group>
    </div>
  );
}

export function HooksFields(props: AttachmentProps): ReactNode {
  const words = say.conversions.attachments;
  const { attachments, onChange } = props;
  return (
    <>
      <AttachmentField which="hooks" note={words.hooksNote} {...props} />
      {attachments?.hooks && (
        <TextInput
          label={words.hookOptions}
          value={attachments.hookOptions ?? ''}
          onChange={({ target }) => onChange({ ...attachments, hookOptions: target.value || undefined })}
        />
      )}
    </>
  );
}
