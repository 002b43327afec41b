import { Button, Checkbox, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { say } from '../../common/messages/index.ts';
import type { Selection } from '../../common/selection.ts';
import { EntityTable } from '../browse/entity-grid.tsx';
import { Note, ProblemCard, Screen } from '../parts/layout.tsx';
import { TargetTag } from '../parts/tag.tsx';
import { show } from '../shell/state.ts';
import { useSelectionJob } from './use-selection-job.tsx';

export function DeleteScreen({ selection }: { selection: Selection }): ReactNode {
  const words = say.data.deleting;
  const { target } = selection;
  const kind = selection.kinds.join(', ');
  const [noUndo, setNoUndo] = useState(false);
  const [typed, setTyped] = useState('');
  const { survey, problem, isReady, estimateCards, paceCard, commandNote, starting } = useSelectionJob({
    type: 'delete',
    ...selection,
    noUndo,
  });
  const isConfirmed = target.type !== 'cloud' || typed === kind;
  const footer = (
    <>
      <Button variant="default" onClick={() => show({ name: 'browse' })}>
        {say.window.back}
      </Button>
      <span className="push" />
      {target.type === 'cloud' && (
        <TextInput
          w={360}
          aria-label={words.typeKind(kind)}
          placeholder={words.typeKind(kind)}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      )}
      <Button color="red.9" disabled={!isReady || !isConfirmed || !survey?.count} onClick={() => starting.mutate({})}>
        {words.start(survey?.count ?? 0)}
      </Button>
    </>
  );
  return (
    <Screen
      title={words.title(kind)}
      badge={<TargetTag target={target} />}
      subtitle={`${say.jobs.shortTargetName(target)} · ${say.jobs.place(target)}`}
      footer={footer}
    >
      <ProblemCard problem={problem} />
      {estimateCards}
      {survey && survey.sample.length > 0 && <EntityTable entities={survey.sample} label={words.first} />}
      {paceCard(false)}
      <div className="card notes">
        <Note
          actions={<Checkbox label={say.wizard.review.noUndo} checked={noUndo} onChange={() => setNoUndo(!noUndo)} />}
        >
          {noUndo ? <strong className="bad">{words.notUndoable}</strong> : words.undoable}
        </Note>
        {commandNote}
      </div>
    </Screen>
  );
}
