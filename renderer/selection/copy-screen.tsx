import { Button, Group, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { type CopyRequest, isInPlace, type Selection } from '../../common/selection.ts';
import { targetSchema } from '../../common/target.ts';
import { ConnectionPicker } from '../connections/connection-picker.tsx';
import { HooksFields } from '../conversions/attachment-fields.tsx';
import { HooksNote } from '../conversions/upload-notes.tsx';
import { DerivedOfCopy } from '../derived/derived-of-copy.tsx';
import { call, problemOf, useAction, useAnswer } from '../engine.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { Note, ProblemCard, Screen, SmallButton, Steps } from '../parts/layout.tsx';
import { StartButton } from '../parts/start-button.tsx';
import { show } from '../shell/state.ts';
import { changeCopy, useCopy } from './copy-draft.ts';
import { useSelectionJob } from './use-selection-job.tsx';

type Copy = Pick<CopyRequest, 'target' | 'kinds' | 'where' | 'to' | 'toKind' | 'mapping' | 'attachments'> & {
  toKind: string;
};

interface FrameProps {
  selection: Selection;
  step: number;
  onBack: () => void;
  next: ReactNode;
  children: ReactNode;
}

function Frame({ selection: { kinds, where, target }, step, onBack, next, children }: FrameProps): ReactNode {
  const words = say.data.copying;
  const footer = (
    <>
      <Button variant="default" onClick={onBack}>
        {say.window.back}
      </Button>
      <span className="push" />
      {next}
    </>
  );
  const steps = <Steps names={words.steps} current={step} onPick={(picked) => picked < step && onBack()} />;
  return (
    <Screen
      title={words.title(kinds.join(', '))}
      subtitle={[say.jobs.shortTargetName(target), where].filter(Boolean).join(' · ')}
      aside={steps}
      footer={footer}
    >
      {children}
    </Screen>
  );
}

function Review({ copy, onBack }: { copy: Copy; onBack: () => void }): ReactNode {
  const words = say.data.copying;
  const chosen = useCopy((draft) => draft.ifExists);
  const isEmpty = useAnswer('areEmpty', {
    target: copy.to,
    kinds: copy.kinds.length > 1 ? copy.kinds : [copy.toKind],
  }).data;
  const needsChoice = isEmpty === false && !isInPlace(copy);
  const { problem, isReady, estimateCards, paceCard, commandNote, starting } = useSelectionJob({
    type: 'copy',
    ...copy,
    toKind: copy.kinds.length > 1 ? undefined : copy.toKind,
    ifExists: needsChoice ? chosen : undefined,
  });
  const start = (
    <StartButton
      target={copy.to}
      disabled={!isReady || isEmpty === undefined || (needsChoice && !chosen)}
      onClick={() => starting.mutate({})}
    >
      {words.start(say.jobs.shortTargetName(copy.to))}
    </StartButton>
  );
  return (
    <Frame selection={copy} step={1} onBack={onBack} next={start}>
      <ProblemCard problem={problem} />
      {estimateCards}
      {paceCard()}
      <div className="card notes">
        {isInPlace(copy) && (
          <Note tag={say.wizard.columns.note} tone="warn">
            {words.inPlace(copy.toKind)}
          </Note>
        )}
        {needsChoice && (
          <Note
            tag={say.wizard.review.choose}
            tone="warn"
            actions={
              <ChoiceSelect
                size="xs"
                w={280}
                aria-label={say.wizard.review.whereKeyExists}
                none={say.window.choose}
                choices={say.wizard.review.ifExists}
                value={chosen}
                onChange={(ifExists) => changeCopy({ ifExists })}
              />
            }
          >
            {words.notEmpty(copy.toKind)} {say.wizard.review.whereKeyExists}
          </Note>
        )}
        <HooksNote attachments={copy.attachments} />
        {commandNote}
      </div>
    </Frame>
  );
}

export function CopyScreen({ selection }: { selection: Selection }): ReactNode {
  const words = say.data.copying;
  const { destination, toKind, mapping, mappingFile, attachments, isReviewing } = useCopy();
  const opening = useAction(async () => {
    const file = await call('chooseFile', { purpose: 'mapping' });
    if (!file) return;
    const opened = await call('readMapping', { file });
    changeCopy({ mapping: opened, mappingFile: file, toKind: opened.kind });
  });

  const to = targetSchema.safeParse(destination.target).data;
  const copy = to && toKind !== '' ? { ...selection, to, toKind, mapping, attachments } : undefined;
  if (isReviewing && copy) return <Review copy={copy} onBack={() => changeCopy({ isReviewing: false })} />;

  const goesNowhere = copy !== undefined && isInPlace(copy) && !mapping && !attachments?.hooks;
  const next = (
    <Button disabled={!copy || goesNowhere} onClick={() => changeCopy({ isReviewing: true })}>
      {say.window.continue}
    </Button>
  );
  return (
    <Frame selection={selection} step={0} onBack={() => show({ name: 'browse' })} next={next}>
      <div className="card">
        <h2 className="caption">{words.to}</h2>
        <ConnectionPicker value={destination} onChange={(chosen) => changeCopy({ destination: chosen })} />
        <TextInput
          mt="sm"
          maw={354}
          disabled={selection.kinds.length > 1}
          label={say.window.kind}
          value={toKind}
          onChange={({ target }) => changeCopy({ toKind: target.value })}
        />
      </div>
      <Group className="card" wrap="nowrap">
        <div>
          <h2 className="caption">{words.mapping}</h2>
          <Text c={mapping ? undefined : 'dimmed'}>
            {mapping ? fileName(mappingFile ?? mapping.kind) : words.mappingNote}
          </Text>
        </div>
        <div className="push" style={{ flex: 'none' }}>
          {mapping ? (
            <SmallButton onClick={() => changeCopy({ mapping: undefined, mappingFile: undefined })}>
              {words.removeMapping}
            </SmallButton>
          ) : (
            <SmallButton onClick={opening.mutate}>{say.wizard.columns.openMapping}</SmallButton>
          )}
        </div>
      </Group>
      {selection.kinds.length === 1 && <DerivedOfCopy selection={selection} />}
      <Group className="card" grow align="flex-end">
        <HooksFields attachments={attachments} onChange={(changed) => changeCopy({ attachments: changed })} />
      </Group>
      <ProblemCard problem={problemOf(opening.error)} />
      {goesNowhere && <Text c="dimmed">{say.problems.copyGoesNowhere({})}</Text>}
    </Frame>
  );
}
