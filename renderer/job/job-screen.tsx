import { Button, Group, Skeleton, Tabs } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { isActive, isUnfinished, type JobSnapshot, type Sample } from '../../common/job.ts';
import { say } from '../../common/messages/index.ts';
import type { InputOf } from '../../preload/contract.ts';
import { call, noteSnapshot, problemOf, useAction, useAnswer } from '../engine.ts';
import { EntityGrid } from '../browse/entity-grid.tsx';
import { SignIn } from '../database/sign-in.tsx';
import { Confirm, ProblemCard, Screen, SmallButton } from '../parts/layout.tsx';
import { StateTag } from '../parts/tag.tsx';
import { chooseWorkersAt, chosenRedis, WorkersCard, WorkersChoice } from '../parts/workers.tsx';
import { proxyFor } from '../shell/state.ts';
import { JobActions } from './job-actions.tsx';
import { ProgressCards } from './progress-cards.tsx';
import { RejectsCard } from './rejects-card.tsx';
import { ThroughputCard } from './throughput-card.tsx';

/** This app's own jobs report as they go. Looking again finds those of the command line. */
const LOOK_AGAIN_MS = 1000;
const NO_SAMPLES: readonly Sample[] = [];

function Job({ snapshot, resumeAtOnce }: { snapshot: JobSnapshot; resumeAtOnce: boolean }): ReactNode {
  const words = say.window.job;
  const { id, type, state, target, kind, toKind, createdAt, redis, live } = snapshot;
  const shownKind = toKind ?? kind;
  const detail = useAnswer('jobDetail', { job: id }, { everyMs: isUnfinished(state) && LOOK_AGAIN_MS }).data;
  const [isCancelling, cancelling] = useDisclosure();
  const stopping = useAction(async (how: 'pause' | 'cancel') => noteSnapshot(await call(how, { job: id })));
  const resuming = useAction(async (options: Omit<InputOf<'resume'>, 'job'>) =>
    noteSnapshot(await call('resume', { job: id, proxy: proxyFor(target), redis: redis && chosenRedis(), ...options })),
  );
  const locate = async (): Promise<void> => {
    const movedTo = await call('chooseFile', { purpose: 'data' });
    if (movedTo) resuming.mutate({ movedTo });
  };
  const resumesAt = isUnfinished(state) ? redis : undefined;
  useEffect(() => {
    if (resumesAt) chooseWorkersAt(resumesAt);
  }, [resumesAt]);
  const resumeIfAsked = useEffectEvent(() => resumeAtOnce && resuming.mutate({}));
  useEffect(() => void resumeIfAsked(), []);

  const problem = (state === 'paused' ? problemOf(resuming.error) : undefined) ?? snapshot.problem;
  const buttons = (
    <Group gap="xs" wrap="nowrap" flex="none">
      {!isActive(state) && <JobActions snapshot={snapshot} />}
      {isUnfinished(state) && (
        <Button variant="default" onClick={cancelling.open}>
          {words.cancel}
        </Button>
      )}
      {isActive(state) && (
        <Button loading={stopping.isPending || state === 'pausing'} onClick={() => stopping.mutate('pause')}>
          {words.pause}
        </Button>
      )}
      {state === 'paused' && (
        <Button loading={resuming.isPending} onClick={() => resuming.mutate({})}>
          {words.resume}
        </Button>
      )}
    </Group>
  );
  const chart = <ThroughputCard snapshot={snapshot} samples={detail?.samples ?? NO_SAMPLES} />;

  return (
    <Screen
      title={say.jobs.title(snapshot)}
      badge={<StateTag state={state} />}
      subtitle={`${say.jobs.shortTargetName(target)} · ${words.started(createdAt)}`}
      aside={buttons}
    >
      <ProblemCard problem={problem}>
        <SignIn problem={problem} onSignedIn={() => resuming.mutate({ ...resuming.variables })} />
        {problem?.code === 'overtaken' && (
          <SmallButton onClick={() => resuming.mutate({ ...resuming.variables, hasWord: true })}>
            {words.resumeAnyway}
          </SmallButton>
        )}
        {problem?.code === 'hooksChanged' && (
          <SmallButton onClick={() => resuming.mutate({ ...resuming.variables, hooks: problem.file })}>
            {say.conversions.attachments.runChanged}
          </SmallButton>
        )}
        {problem?.code === 'deletesTooMany' && (
          <SmallButton onClick={() => resuming.mutate({ hasWord: true })}>{words.deleteAnyway}</SmallButton>
        )}
        {(problem?.code === 'inputMissing' || problem?.code === 'inputChanged') && (
          <SmallButton onClick={() => void locate()}>{words.locate}</SmallButton>
        )}
      </ProblemCard>
      <ProgressCards snapshot={snapshot} />
      {live?.workers?.[0] && <WorkersCard workers={live.workers} />}
      {state === 'paused' && redis && (
        <div className="card">
          <WorkersChoice />
        </div>
      )}
      {state === 'done' && (type === 'upload' || (type === 'copy' && !kind.includes(', '))) ? (
        <Tabs defaultValue="entities" className="fills tabs" keepMounted={false}>
          <Tabs.List>
            <Tabs.Tab value="entities">{say.window.entity.stored(shownKind)}</Tabs.Tab>
            <Tabs.Tab value="chart">{words.throughput}</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="entities">
            <EntityGrid selection={{ target, kinds: [shownKind] }} label={say.window.entity.stored(shownKind)} />
          </Tabs.Panel>
          <Tabs.Panel value="chart">{chart}</Tabs.Panel>
        </Tabs>
      ) : (
        chart
      )}
      <RejectsCard snapshot={snapshot} rejects={detail?.rejects ?? []} />
      <Confirm
        opened={isCancelling}
        question={words.cancelQuestion}
        yes={words.cancelYes}
        no={words.cancelNo}
        onClose={cancelling.close}
        onConfirm={() => stopping.mutate('cancel')}
      >
        {words.cancelDetail}
      </Confirm>
    </Screen>
  );
}

export function JobScreen({ job, resume = false }: { job: string; resume?: boolean | undefined }): ReactNode {
  const { data, error } = useAnswer('job', { job }, { everyMs: LOOK_AGAIN_MS });
  if (data) return <Job snapshot={data} resumeAtOnce={resume} />;
  return (
    <Screen title={say.window.screens.jobs}>
      {error ? <ProblemCard problem={problemOf(error)} /> : <Skeleton className="fills" />}
    </Screen>
  );
}
