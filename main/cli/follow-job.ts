import { withoutPassword } from '../../common/fleet.ts';
import { fractionDone, type Hold, type JobSnapshot } from '../../common/job.ts';
import { duration } from '../../common/messages/format.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import { jobDetail } from '../jobs/history.ts';
import { runJob, type RunOptions } from '../jobs/runner.ts';
import { EXIT, exitStatusOfJob } from './exit-status.ts';
import { maxWaitFrom, type Options } from './options.ts';
import { describeRejection, explain, print, printJson, showProgress, tell } from './terminal.ts';

const SHOWN_REJECTS = 5;
/** A terminal sends Ctrl-C to the launcher too, which passes it on, so one press can arrive twice. */
const SAME_PRESS_MS = 300;
const WORTH_A_LINE = new Set<Hold['by']>([
  'daily',
  'network',
  'contention',
  'pushback',
  'earlierCommits',
  'queue',
  'workers',
  'redis',
]);

export function jobJson(snapshot: JobSnapshot): object {
  const { id, totals, problem, notes, live: _, tallies, activeSeconds, ...rest } = snapshot;
  return {
    job: id,
    ...rest,
    ...totals,
    ...tallies,
    seconds: activeSeconds,
    problem: problem && { ...problem, message: describeProblem(problem) },
    notes: notes.map(describeProblem),
  };
}

export function reportJob(snapshot: JobSnapshot, { json }: Options): void {
  const { id, type, state, totals, problem, notes, rejectsFile, activeSeconds, undo } = snapshot;
  if (totals.rejected > 0) {
    for (const reject of jobDetail(id).rejects.slice(0, SHOWN_REJECTS)) tell(describeRejection(reject));
    if (totals.rejected > SHOWN_REJECTS) tell(`  ${say.command.moreRejects(totals.rejected - SHOWN_REJECTS)}`);
  }
  for (const note of notes) tell(describeProblem(note));
  if (problem) tell(explain(problem));
  if (json) printJson(jobJson(snapshot));
  else print(`${say.jobs.states[state]} (${duration(activeSeconds)}): ${say.jobs.totals(snapshot)}`);
  if (rejectsFile)
    tell(
      type === 'upload'
        ? `${say.command.rejectsAt(rejectsFile)}\n${say.command.howToRetry(id)}`
        : say.command.listedAt(rejectsFile),
    );
  if (state === 'done' && type === 'delete' && undo === 'kept' && totals.written > 0) tell(say.command.howToUndo(id));
  if (state === 'paused') tell(say.command.howToResume(id));
  if (state === 'paused' && snapshot.redis) tell(say.fleet.resumeOnWorkers(snapshot.redis));
}

function progressReporter(): (snapshot: JobSnapshot) => void {
  const announced = new Set<string>();
  return (snapshot) => {
    const { totals, expected, live } = snapshot;
    if (!live) return;
    const figures = [
      say.command.progress(totals.read - totals.pending, expected),
      say.command.perSecond(live.rate),
      ...(live.workers ? [say.fleet.workers(live.workers.filter(({ refusal }) => !refusal).length)] : []),
      ...(live.secondsLeft === undefined ? [] : [say.command.left(live.secondsLeft)]),
    ];
    const news = live.hold.by === 'workers' ? say.jobs.hold(live.hold) : live.hold.by;
    const isNews = WORTH_A_LINE.has(live.hold.by) && !announced.has(news);
    announced.add(news);
    showProgress(fractionDone(snapshot), figures.join(' · '), say.jobs.hold(live.hold), isNews);
  };
}

export type Follow = (id: string, options: Options) => Promise<number>;

/** Runs a job in this process with its progress on show. Ctrl-C and SIGTERM pause it. */
export async function followJob(id: string, options: Options, runOptions: RunOptions = {}): Promise<number> {
  const pause = new AbortController();
  let firstSignalAt: number | undefined;
  const onSignal = (): void => {
    if (firstSignalAt !== undefined && performance.now() - firstSignalAt > SAME_PRESS_MS) process.exit(EXIT.paused);
    if (firstSignalAt === undefined) tell(say.command.pausing);
    firstSignalAt ??= performance.now();
    pause.abort();
  };
  process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  if (options.redis) tell(say.fleet.handingOver(withoutPassword(options.redis)));

  const snapshot = await runJob(id, {
    signal: pause.signal,
    onSnapshot: progressReporter(),
    maxWaitMs: maxWaitFrom(options),
    proxy: options.proxy,
    redis: options.redis,
    ...runOptions,
  });
  reportJob(snapshot, options);
  return exitStatusOfJob(snapshot);
}
