import {
  keepPreviousData,
  QueryClient,
  skipToken,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { create } from 'zustand';
import { isActive, type JobSnapshot } from '../common/job.ts';
import { Failure, type Problem } from '../common/problems.ts';
import { Caller } from '../preload/caller.ts';
import type { Bridge, CallName, InputOf, OutputOf } from '../preload/contract.ts';

declare global {
  interface Window {
    readonly longshore: Bridge;
  }
}

const caller = new Caller((request) => window.longshore.send(request));
export const call = caller.call.bind(caller);

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Infinity, gcTime: 60_000, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

/** The calls whose answers a job can change. */
export const STORED_DATA: CallName[] = [
  'kindState',
  'compare',
  'names',
  'browse',
  'count',
  'areEmpty',
  'survey',
  'readiness',
  'search',
  'counter',
];

export function noteSnapshot(snapshot: JobSnapshot): void {
  queryClient.setQueryData(['job', { job: snapshot.id }], snapshot);
  queryClient.setQueryData<readonly JobSnapshot[]>(['jobs', {}], (jobs = []) =>
    [snapshot, ...jobs.filter(({ id }) => id !== snapshot.id)].toSorted((a, b) => b.createdAt - a.createdAt),
  );
  if (!isActive(snapshot.state)) forget('jobDetail', 'earlierUpload', ...STORED_DATA);
}

/** Asks again for whatever these calls gave. */
export function forget(...names: CallName[]): void {
  for (const name of names) void queryClient.invalidateQueries({ queryKey: [name] });
}

/** Also stops showing it meanwhile. */
export function discard(...names: CallName[]): void {
  for (const name of names) queryClient.removeQueries({ queryKey: [name] });
}

window.longshore.listen((notice) => {
  if (notice.type === 'snapshot') noteSnapshot(notice.snapshot);
  else if (notice.type === 'engineRestarted') forget('job', 'jobs');
  else caller.receive(notice);
});

export function problemOf(error: Error | null): Problem | undefined {
  if (!error) return undefined;
  return error instanceof Failure ? error.problem : { code: 'unexpected', detail: error.message };
}

/** How far the latest call of each name has got. */
export const useProgress = create<Partial<Record<CallName, number>>>(() => ({}));

interface AskOptions {
  /** Go on showing the last answer while a new input is answered. */
  readonly keepLast?: boolean;
  readonly everyMs?: number | false;
}

/** The answer to a call, kept up with its input. With no input, nothing is asked. */
export function useAnswer<Name extends CallName>(
  name: Name,
  input: InputOf<Name> | undefined,
  options: AskOptions = {},
): UseQueryResult<OutputOf<Name>> {
  const progress = (fraction: number): void => useProgress.setState({ [name]: fraction });
  return useQuery<OutputOf<Name>>({
    queryKey: [name, input],
    queryFn: input
      ? ({ signal }) => {
          progress(0);
          return call(name, input, { signal, progress });
        }
      : skipToken,
    refetchInterval: options.everyMs ?? false,
    ...(options.keepLast && { placeholderData: keepPreviousData }),
  });
}

/** Something that the user sets off, with its pending and failed states. */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
): UseMutationResult<Output, Error, Input> {
  return useMutation({ mutationFn: act });
}
