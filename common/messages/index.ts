import type { Problem } from '../problems.ts';
import { command } from './en/command.ts';
import { jobs } from './en/jobs.ts';
import { problems } from './en/problems.ts';
import { data } from './en/data.ts';
import { shell } from './en/shell.ts';
import { window } from './en/window.ts';
import { wizard } from './en/wizard.ts';

/** The catalogue of everything that Longshore says. */
export const say = { problems, jobs, command, shell, window, wizard, data };

export function describeProblem(problem: Problem): string {
  return (say.problems[problem.code] as (parameters: Problem) => string)(problem);
}
