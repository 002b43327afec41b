import type { ReactNode } from 'react';
import { columnsUsed, type Mapping } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import { absentColumns } from '../../common/transformers.ts';
import { useUploadAttachments } from '../conversions/upload-notes.tsx';
import { Note, SmallButton } from '../parts/layout.tsx';
import { applyMapping, changeDraft, useDraft } from '../upload/draft.ts';
import { ConfigButton } from './config-button.tsx';

/** As in the bulk loader, a later row with the same key replaces an earlier one. */
function take(mapping: Mapping): void {
  applyMapping(mapping);
  changeDraft({ duplicates: 'last', isMappingFound: false });
}

export function UploadConfig({ columns = [] }: { columns: readonly string[] | undefined }): ReactNode {
  const fitOf = (mapping: Mapping): number => {
    const used = new Set(columnsUsed(mapping)).size;
    return (used - absentColumns(mapping, columns).length) / Math.max(used, columns.length, 1);
  };
  return <ConfigButton direction="upload" fitOf={fitOf} attaching={useUploadAttachments()} onUse={take} />;
}

export function ConfigNotes({ columns }: { columns: readonly string[] | undefined }): ReactNode {
  const words = say.bulkloader;
  const mapping = useDraft((draft) => draft.edited?.mapping);
  if (!mapping?.bulkloader) return null;
  const absent = columns ? absentColumns(mapping, columns) : [];
  const stop = (): void => changeDraft({ edited: undefined, kind: undefined, reading: {}, duplicates: 'reject' });
  return (
    <div className="card notes">
      <Note
        tag={say.wizard.columns.note}
        tone="good"
        actions={<SmallButton onClick={stop}>{words.window.stop}</SmallButton>}
      >
        {words.window.using(mapping.kind)}
      </Note>
      {absent.length > 0 && (
        <Note tag={say.wizard.columns.note} tone="warn">
          {words.told.absent(absent)}
        </Note>
      )}
    </div>
  );
}
