import { Button, Group, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Mapping } from '../../common/mapping.ts';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { CopyRequest, Selection } from '../../common/selection.ts';
import { kindIdentity, targetSchema } from '../../common/target.ts';
import type { IfExists } from '../../common/upload.ts';
import { BrowseScreen } from '../browse/browse-screen.tsx';
import { useBrowsed } from '../browse/state.ts';
import { ConnectionPicker } from '../connections/connection-picker.tsx';
import type { Chosen } from '../connections/connections.ts';
import { call, problemOf, useAction, useAnswer } from '../engine.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { Note, ProblemCard, Screen, SmallButton, Steps } from '../parts/layout.tsx';
import { StartButton } from '../parts/start-button.tsx';
import { show, useShell } from '../shell/state.ts';
import { useSelectionJob } from './use-selection-job.tsx';

type Copy = Pick<CopyRequest, 'target' | 'kinds' | 'where' | 'to' | 'toKind' | 'mapping'> & { toKind: string };

const isInPlace = ({ target, kinds, to, toKind }: Copy): boolean =>
  kindIdentity(target, kinds[0]!) === kindIdentity(to, toKind);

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
      title={words.title(kinds[0]!)}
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
  const [chosen, choose] = useState<IfExists>();
  const isEmpty = useAnswer('areEmpty', { target: copy.to, kinds: [copy.toKind] }).data;
  const needsChoice = isEmpty === false && !isInPlace(copy);
  const { problem, isReady, estimateCards, paceCard, commandNote, starting } = useSelectionJob({
    type: 'copy',
    ...copy,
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
                onChange={choose}
              />
            }
          >
            {words.notEmpty(copy.toKind)} {say.wizard.review.whereKeyExists}
          </Note>
        )}
        {commandNote}
      </div>
    </Frame>
  );
}

function CopyWizard({ selection }: { selection: Selection }): ReactNode {
  const words = say.data.copying;
  const connection = useShell((state) => state.connection);
  const [destination, setDestination] = useState<Chosen>({ connection, target: selection.target });
  const [toKind, setToKind] = useState(selection.kinds[0]!);
  const [through, setThrough] = useState<{ file: string; mapping: Mapping }>();
  const [isReviewing, setReviewing] = useState(false);
  const opening = useAction(async () => {
    const file = await call('chooseFile', { purpose: 'mapping' });
    if (!file) return;
    const mapping = await call('readMapping', { file });
    setThrough({ file, mapping });
    setToKind(mapping.kind);
  });

  const to = targetSchema.safeParse(destination.target).data;
  const copy = to && toKind !== '' ? { ...selection, to, toKind, mapping: through?.mapping } : undefined;
  if (isReviewing && copy) return <Review copy={copy} onBack={() => setReviewing(false)} />;

  const goesNowhere = copy !== undefined && isInPlace(copy) && !through;
  const next = (
    <Button disabled={!copy || goesNowhere} onClick={() => setReviewing(true)}>
      {say.window.continue}
    </Button>
  );
  return (
    <Frame selection={selection} step={0} onBack={() => show({ name: 'browse' })} next={next}>
      <div className="card">
        <h2 className="caption">{words.to}</h2>
        <ConnectionPicker value={destination} onChange={setDestination} />
        <TextInput
          mt="sm"
          maw={354}
          label={say.window.kind}
          value={toKind}
          onChange={({ target }) => setToKind(target.value)}
        />
      </div>
      <Group className="card" wrap="nowrap">
        <div>
          <h2 className="caption">{words.mapping}</h2>
          <Text c={through ? undefined : 'dimmed'}>{through ? fileName(through.file) : words.mappingNote}</Text>
        </div>
        <div className="push" style={{ flex: 'none' }}>
          {through ? (
            <SmallButton onClick={() => setThrough(undefined)}>{words.removeMapping}</SmallButton>
          ) : (
            <SmallButton onClick={opening.mutate}>{say.wizard.columns.openMapping}</SmallButton>
          )}
        </div>
      </Group>
      <ProblemCard problem={problemOf(opening.error)} />
      {goesNowhere && <Text c="dimmed">{say.problems.copyGoesNowhere({})}</Text>}
    </Frame>
  );
}

export function CopyScreen(): ReactNode {
  const selection = useBrowsed();
  return selection ? <CopyWizard key={JSON.stringify(selection)} selection={selection} /> : <BrowseScreen />;
}
