import type { ReactNode } from 'react';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { useAnswer } from '../engine.ts';
import { Note, SmallButton } from '../parts/layout.tsx';
import { applyMapping, changeDraft, useDraft } from './draft.ts';

/** Offers the mapping of the last upload that had these columns. */
export function EarlierMapping({ columns }: { columns: readonly string[] }): ReactNode {
  const words = say.wizard.file;
  const { data } = useAnswer('earlierUpload', { columns: [...columns] });
  const edited = useDraft((draft) => draft.edited);
  const isUsed = edited !== undefined && JSON.stringify(edited.mapping) === JSON.stringify(data?.mapping);
  if (!data || (edited && !isUsed)) return null;
  const action = isUsed ? (
    <SmallButton onClick={() => changeDraft({ edited: undefined, kind: undefined })}>{words.ignoreMapping}</SmallButton>
  ) : (
    <SmallButton onClick={() => applyMapping(data.mapping)}>{words.useEarlier}</SmallButton>
  );
  return (
    <div className="card notes">
      <Note tag={say.wizard.columns.note} tone="good" actions={action}>
        {isUsed ? words.usingEarlier(fileName(data.file)) : words.sameColumns(fileName(data.file), data.mapping.kind)}
      </Note>
    </div>
  );
}
