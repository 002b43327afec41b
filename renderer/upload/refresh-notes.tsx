import { Checkbox, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { problemOf, useAnswer, useProgress } from '../engine.ts';
import { Note, SmallButton } from '../parts/layout.tsx';
import { changeDraft } from './draft.ts';

/** What an upload would do to a kind that holds entities. Where reads are billed, it is found out only on request. */
export function RefreshNotes({ request, entities }: { request: UploadRequest; entities: number }): ReactNode {
  const words = say.wizard.review;
  const { file, mapping, target, duplicates, ifExists, deleteMissing, noUndo } = request;
  const [isWanted, setWanted] = useState(target.type !== 'cloud');
  const { data, error } = useAnswer(
    'compare',
    isWanted ? { file, mapping, target, duplicates, ifExists, deleteMissing: deleteMissing !== undefined } : undefined,
  );
  const fraction = useProgress((progress) => progress.compare) ?? 0;
  const failure = problemOf(error);
  const waiting = isWanted ? words.comparing(fraction) : words.compareNote;
  const missing = data?.missing;
  const isTooMany = missing !== undefined && missing.missing * 5 > missing.stored;

  return (
    <>
      <Note
        tag={words.refresh}
        actions={!isWanted && <SmallButton onClick={() => setWanted(true)}>{words.compare(entities)}</SmallButton>}
      >
        {data ? say.jobs.comparison(data) : failure ? describeProblem(failure) : waiting}{' '}
        {data && data.dropped.length > 0 && <strong>{say.jobs.dropped(data.dropped)}</strong>}
        <Group gap="lg" mt={6}>
          <Checkbox
            size="xs"
            label={words.deleteMissing}
            checked={deleteMissing !== undefined}
            onChange={() => changeDraft({ deleteMissing: deleteMissing ? undefined : 'careful' })}
          />
          <Checkbox
            size="xs"
            label={words.noUndo}
            checked={noUndo ?? false}
            onChange={() => changeDraft({ noUndo: !noUndo })}
          />
        </Group>
      </Note>
      {missing && (
        <Note
          tag={say.window.job.deleted}
          tone="bad"
          actions={
            isTooMany &&
            data.rejected === 0 && (
              <Checkbox
                label={words.deleteSoMany}
                checked={deleteMissing === 'confirmed'}
                onChange={({ target: box }) => changeDraft({ deleteMissing: box.checked ? 'confirmed' : 'careful' })}
              />
            )
          }
        >
          {data.rejected > 0
            ? describeProblem({ code: 'nothingDeleted' })
            : `${say.jobs.missing(missing)} ${isTooMany ? words.tooMany : ''}`}
        </Note>
      )}
    </>
  );
}
