import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { say } from '../../common/messages/index.ts';
import { defaultPace, type Estimate, type Pace } from '../../common/pace.ts';
import type { Problem } from '../../common/problems.ts';
import { type DownloadRequest, type SelectionJob, type Survey, workedTarget } from '../../common/selection.ts';
import { databaseIdentity } from '../../common/target.ts';
import { call, noteSnapshot, problemOf, useAction, useAnswer } from '../engine.ts';
import { CommandNote, EstimateCards, PaceCard } from '../parts/estimate-views.tsx';
import { chosenRedis } from '../parts/workers.tsx';
import { useSettings } from '../shell/settings.ts';
import { show } from '../shell/state.ts';

type WithoutPace<Job> = Job extends SelectionJob ? Omit<Job, 'pace'> : never;

/** Kept outside the screens, so that going back does not lose it. */
const usePaces = create<Record<string, Pace | undefined>>(() => ({}));
const paceName = (job: WithoutPace<SelectionJob>): string => job.type + databaseIdentity(workedTarget(job));
export const setPace = (job: WithoutPace<SelectionJob>, pace: Pace): void =>
  usePaces.setState({ [paceName(job)]: pace });

type LastChanges = Partial<Pick<DownloadRequest, 'file' | 'overwrite' | 'append'>>;

export interface PlannedJob {
  readonly survey: Survey | undefined;
  readonly problem: Problem | undefined;
  readonly isReady: boolean;
  readonly estimateCards: ReactNode;
  readonly paceCard: (withChart?: boolean) => ReactNode;
  readonly commandNote: ReactNode;
  /** Takes last-moment changes, such as the file that the user has just chosen. */
  readonly starting: UseMutationResult<void, Error, LastChanges>;
}

/** The review of a download, copy or delete: how much there is, how long it will take, and the way to start it. */
export function useSelectionJob(draft: WithoutPace<SelectionJob>, onStarted?: () => void): PlannedJob {
  const { prices } = useSettings();
  const worked = workedTarget(draft);
  const pace = usePaces((paces) => paces[paceName(draft)]) ?? defaultPace(worked);
  const job: SelectionJob = { ...draft, pace };
  const { target, kinds, where } = job;
  const search = job.type === 'download' ? job.search : undefined;
  const mapping = job.type === 'copy' ? job.mapping : undefined;
  const survey = useAnswer('survey', { target, kinds, where, search, mapping, exactly: job.type === 'delete' });
  const probe = useAnswer('probe', { target: worked, kind: kinds[0]! });
  const size = survey.data && {
    count: survey.data.count,
    isAtLeast: survey.data.isAtLeast,
    entityBytes: survey.data.entityBytes,
    extraWrites: survey.data.extraWrites,
  };
  const asking = (at: Pace): Parameters<typeof useAnswer<'estimateSelection'>>[1] =>
    size && probe.data && { job: { ...job, pace: at }, size, line: probe.data, prices };
  const chosen = useAnswer('estimateSelection', asking(pace), { keepLast: true });
  const estimates: Record<Pace['mode'] | 'chosen', Estimate | undefined> = {
    chosen: chosen.data,
    safe: useAnswer('estimateSelection', asking({ mode: 'safe' })).data,
    fast: useAnswer('estimateSelection', asking({ mode: 'fast' })).data,
  };
  const command = useAnswer('selectionCommand', { job }, { keepLast: true }).data;
  const starting = useAction(async (changes: LastChanges) => {
    const snapshot = await call('startSelection', { job: { ...job, ...changes }, size: size!, redis: chosenRedis() });
    noteSnapshot(snapshot);
    onStarted?.();
    show({ name: 'job', job: snapshot.id });
  });

  return {
    survey: survey.data,
    problem: problemOf(starting.error ?? survey.error ?? probe.error ?? chosen.error),
    isReady: chosen.isSuccess && !survey.isFetching && !starting.isPending,
    estimateCards: (
      <EstimateCards
        estimate={chosen.data}
        entitiesNote={
          size?.isAtLeast ? say.data.orMore : search ? say.search.describe(search) : (where ?? say.data.everyEntity)
        }
      />
    ),
    paceCard: (withChart = true) => (
      <PaceCard
        pace={pace}
        onChange={(changed) => setPace(draft, changed)}
        estimates={estimates}
        compress={undefined}
        withChart={withChart}
      />
    ),
    commandNote: <CommandNote command={command} />,
    starting,
  };
}
