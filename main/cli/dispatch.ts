import { describeProblem } from '../../common/messages/index.ts';
import { toProblem } from '../jobs/to-problem.ts';
import { exitStatusOfProblem } from './exit-status.ts';
import type { Options } from './options.ts';
import { explain, printJson, tell } from './terminal.ts';

/** Resolves to the exit status. */
export type Handler = (args: readonly string[], options: Options) => number | Promise<number>;

const jobCommands = (): Promise<typeof import('./commands/jobs.ts')> => import('./commands/jobs.ts');

const HANDLERS: Record<string, () => Promise<Handler>> = {
  inspect: async () => (await import('./commands/inspect.ts')).inspect,
  upload: async () => (await import('./commands/upload.ts')).upload,
  count: async () => (await import('./commands/browse.ts')).count,
  kinds: async () => (await import('./commands/browse.ts')).kinds,
  browse: async () => (await import('./commands/browse.ts')).browse,
  download: async () => (await import('./commands/selection.ts')).download,
  delete: async () => (await import('./commands/selection.ts')).remove,
  copy: async () => (await import('./commands/selection.ts')).copy,
  undo: async () => (await import('./commands/review.ts')).undo,
  verify: async () => (await import('./commands/review.ts')).verify,
  jobs: async () => (await jobCommands()).jobs,
  pause: async () => (await jobCommands()).pause,
  resume: async () => (await jobCommands()).resume,
  pace: async () => (await jobCommands()).pace,
  cancel: async () => (await jobCommands()).cancel,
  retry: async () => (await jobCommands()).retry,
};

export async function dispatch(name: string, args: readonly string[], options: Options): Promise<void> {
  try {
    process.exitCode = await (await HANDLERS[name]!())(args, options);
  } catch (error) {
    const problem = toProblem(error);
    tell(explain(problem));
    if (problem.code === 'unexpected' && error instanceof Error) tell(error.stack ?? '');
    if (options.json) printJson({ error: { ...problem, message: describeProblem(problem) } });
    process.exitCode = exitStatusOfProblem(problem);
  }
}
