import type { Problem } from '../problems.ts';
import { command } from './en/command.ts';
import { jobs } from './en/jobs.ts';
import { problems } from './en/problems.ts';

/** The catalogue of everything that Longshore says. */
export const say = { problems, jobs, command };

export function describeProblem(problem: Problem): string {
  return (say.problems[problem.code] as (parameters: Problem) => string)(problem);
}
