import type { ReactNode } from 'react';
import type { Attachments } from '../../common/conversions.ts';
import type { Mapping } from '../../common/mapping.ts';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import type { Check } from '../../common/upload.ts';
import { Note, SmallButton } from '../parts/layout.tsx';
import { changeDraft, useDraft } from '../upload/draft.ts';
import { type AttachmentProps, chooseAttachment } from './attachment-fields.tsx';
import { chooseJoined } from './join-editor.tsx';

export const useUploadAttachments = (): AttachmentProps => ({
  attachments: useDraft((draft) => draft.attachments),
  onChange: (attachments) => changeDraft({ attachments }),
});

export function HooksNote({ attachments }: { attachments: Attachments | undefined }): ReactNode {
  return (
    attachments?.hooks && (
      <Note tag={say.wizard.columns.note} tone="warn">
        {say.conversions.told.hooks(attachments.hooks)}
      </Note>
    )
  );
}

/** So that no file is run or read, and no row is passed over, unnoticed. */
export function AttachmentNotes({ mapping, check }: { mapping: Mapping; check: Check | undefined }): ReactNode {
  const words = say.conversions.told;
  const { file, attachments } = useDraft();
  const { join = [], filter, properties } = mapping;
  const notes = [
    ...join.map((rule) => words.join(attachments?.joins?.find((each) => fileName(each) === rule.file) ?? rule.file)),
    properties.some(({ encoding }) => encoding === 'file') && words.blobs(attachments?.blobs ?? `${file!}.files`),
    check && (filter ?? attachments?.hooks ?? join[0]) && check.skipped > 0 && words.skipped(check.skipped),
  ];
  return (
    <>
      <HooksNote attachments={attachments} />
      {notes.map(
        (note, at) =>
          note && (
            <Note key={at} tag={say.wizard.columns.note}>
              {note}
            </Note>
          ),
      )}
    </>
  );
}

/** The button that supplies what a mapping may not name by itself. */
export function AttachmentRemedy({ problem }: { problem: Problem | undefined }): ReactNode {
  const words = say.conversions;
  const attaching = useUploadAttachments();
  const offer = (which: 'hooks' | 'blobs'): ReactNode => (
    <SmallButton onClick={() => void chooseAttachment(which, attaching)}>{words.attachments[which].choose}</SmallButton>
  );
  const code = problem?.code;
  if (code === 'joinNotFound')
    return <SmallButton onClick={() => void chooseJoined()}>{words.join.locate}</SmallButton>;
  if (code === 'blobsNeeded' || code === 'noBlobsFolder') return offer('blobs');
  return (code === 'hooksNeeded' || code === 'noSuchHook') && offer('hooks');
}
