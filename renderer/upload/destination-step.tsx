import { Loader, TextInput } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import { problemOf } from '../engine.ts';
import { Note, ProblemCard, SmallButton } from '../parts/layout.tsx';
import { CurrentConnection } from '../connections/connection-picker.tsx';
import { show } from '../shell/state.ts';
import { changeDraft } from './draft.ts';
import type { Upload } from './use-upload.ts';
import { WizardScreen } from './wizard-screen.tsx';

function KindStatus({ upload: { kind, kindState, target } }: { upload: Upload }): ReactNode {
  const words = say.wizard.destination;
  const { data, error, refetch } = kindState;
  if (!target || kind === '') return null;
  if (error)
    return (
      <ProblemCard problem={problemOf(error)}>
        <SmallButton loading={kindState.isFetching} onClick={() => void refetch()}>
          {say.window.tryAgain}
        </SmallButton>
      </ProblemCard>
    );
  const unfinished = data?.unfinished;
  return (
    <div className="card notes" role="status">
      <div className="note">
        {data ? <IconCircleCheck size={18} color="var(--accent)" aria-hidden /> : <Loader size={18} />}
        <div className="text">
          {!data && words.looking}
          {data &&
            (data.count === 0
              ? words.empty(kind)
              : `${words.holds(kind, data.count, data.isAtLeast)} ${words.follows}`)}
        </div>
      </div>
      {unfinished?.sameFile && (
        <Note
          tag={say.jobs.states.paused}
          tone="warn"
          actions={
            <SmallButton onClick={() => show({ name: 'job', job: unfinished.job })}>{words.openJob}</SmallButton>
          }
        >
          {words.sameJob}
        </Note>
      )}
    </div>
  );
}

export function DestinationStep({ upload }: { upload: Upload }): ReactNode {
  return (
    <WizardScreen upload={upload} next={upload.kindState.isSuccess}>
      <div className="card">
        <h2 className="caption">{say.window.target.title}</h2>
        <CurrentConnection />
      </div>
      <div className="card">
        <TextInput
          maw={420}
          label={say.window.kind}
          description={say.wizard.destination.kindNote}
          inputWrapperOrder={['label', 'input', 'description']}
          value={upload.kind}
          onChange={({ target }) => changeDraft({ kind: target.value })}
        />
      </div>
      <KindStatus upload={upload} />
    </WizardScreen>
  );
}
