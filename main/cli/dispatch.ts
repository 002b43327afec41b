import { redisSchema } from '../../common/fleet.ts';
import { describeProblem } from '../../common/messages/index.ts';
import { translateSchemas } from '../../common/messages/schemas.ts';
import { askForPasswordsWith, keepPassword } from '../formats/sql/passwords.ts';
import { logFailure } from '../jobs/log.ts';
import { toProblem } from '../jobs/to-problem.ts';
import { askPassword } from './ask-password.ts';
import { exitStatusOfProblem } from './exit-status.ts';
import { type Options, parsed } from './options.ts';
import { explain, printJson, tell } from './terminal.ts';

/** Runs another command. */
type Run = (args: readonly string[]) => Promise<number>;

/** Resolves to the exit status. */
export type Handler = (args: readonly string[], options: Options, run: Run) => number | Promise<number>;

const TAKES_A_DATABASE = new Set(['inspect', 'upload', 'download']);

const jobCommands = (): Promise<typeof import('./commands/jobs.ts')> => import('./commands/jobs.ts');

const HANDLERS: Record<string, () => Promise<Handler>> = {
  inspect: async () => (await import('./commands/inspect.ts')).inspect,
  upload: async () => (await import('./commands/upload.ts')).upload,
  count: async () => (await import('./commands/browse.ts')).count,
  kinds: async () => (await import('./commands/browse.ts')).kinds,
  browse: async () => (await import('./commands/browse.ts')).browse,
  search: async () => (await import('./commands/search.ts')).search,
  counter: async () => (await import('./commands/search.ts')).counter,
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
  again: async () => (await import('./commands/again.ts')).again,
  connections: async () => (await import('./commands/connections.ts')).connections,
  'test-connection': async () => (await import('./commands/connections.ts')).test,
  emulator: async () => (await import('./commands/connections.ts')).emulator,
  worker: async () => (await import('./commands/worker.ts')).worker,
  upload_data: async () => (await import('./commands/old-transfer.ts')).uploadData,
  download_data: async () => (await import('./commands/old-transfer.ts')).downloadData,
  create_bulkloader_config: async () => (await import('./commands/old-config.ts')).create,
  convert_bulkloader_config: async () => (await import('./commands/old-config.ts')).convert,
  log: async () => (await import('./commands/log.ts')).log,
  retry: async () => (await jobCommands()).retry,
};

export async function dispatch(name: string, args: readonly string[], options: Options, run: Run): Promise<void> {
  translateSchemas();
  try {
    parsed(redisSchema.optional(), options.redis, 'redis');
    askForPasswordsWith(askPassword);
    const places = TAKES_A_DATABASE.has(name) ? args.map((place) => keepPassword(place)) : args;
    const file = options.file && keepPassword(options.file);
    const join = options.join?.map((place) => keepPassword(place));
    process.exitCode = await (await HANDLERS[name]!())(places, { ...options, file, join }, run);
  } catch (error) {
    logFailure(name, error);
    const problem = toProblem(error);
    tell(explain(problem));
    if (problem.code === 'unexpected' && error instanceof Error) tell(error.stack ?? '');
    if (options.json) printJson({ error: { ...problem, message: describeProblem(problem) } });
    process.exitCode = exitStatusOfProblem(problem);
  }
}
