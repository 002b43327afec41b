// A log for bug reports. Callers can give it only codes and numbers, so it cannot hold data, names or secrets.
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import type { JobSnapshot } from '../../common/job.ts';
import { Failure } from '../../common/problems.ts';
import manifest from '../../package.json' with { type: 'json' };
import { homeFolder } from './home.ts';
import { toProblem } from './to-problem.ts';

const MAX_BYTES = 1_000_000;

export const logFile = (): string => path.join(homeFolder(), 'longshore.log');

function write(entry: object): void {
  const { platform, arch, versions } = process;
  const build = [manifest.version, platform, arch, versions.node, versions.electron].filter(Boolean).join(' ');
  try {
    mkdirSync(homeFolder(), { recursive: true, mode: 0o700 });
    if ((statSync(logFile(), { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES)
      renameSync(logFile(), `${logFile()}.1`);
    appendFileSync(logFile(), `${JSON.stringify({ time: new Date(), build, ...entry })}\n`);
  } catch {
    // A full disk is reported by the job that it stops.
  }
}

export const logEvent = (event: 'appStarted' | 'engineStopped', status?: number): void => write({ event, status });

export function logJob({ id, type, state, target, pace, problem, totals, retries, activeSeconds }: JobSnapshot): void {
  write({
    event: 'job',
    id,
    type,
    state,
    target: target.type,
    pace,
    problem: problem?.code,
    ...totals,
    retries,
    activeSeconds,
  });
}

/** Where it was thrown. The message is left out, since it may quote a value, and so are the folders. */
function framesOf({ stack = '', message }: Error): string[] {
  const frames = stack.slice(stack.indexOf(message) + message.length);
  return [...frames.matchAll(/^ {4}at .*?([\w.-]+\.[jt]s:\d+:\d+)\)?$/gm)].map(([, place]) => place!);
}

/** `during` names a command or a call. */
export function logFailure(during: string, error: unknown): void {
  const isOwn = error instanceof Failure || !(error instanceof Error);
  if (!isOwn && error.name === 'AbortError') return;
  write({
    event: 'failure',
    during,
    problem: toProblem(error).code,
    ...(!isOwn && { error: error.name, at: framesOf(error) }),
  });
}
