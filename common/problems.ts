import type { problems } from './messages/en/problems.ts';

type Catalogue = typeof problems;
export type ProblemCode = keyof Catalogue;
export type ParametersOf<Code extends ProblemCode> = Catalogue[Code] extends (parameters: infer Given) => string
  ? Given
  : never;

/** Something that went wrong or is worth knowing: a code and its parameters, worded only when it is shown. */
export type Problem = { [Code in ProblemCode]: { readonly code: Code } & ParametersOf<Code> }[ProblemCode];

/** Thrown when a whole job or request cannot go on. */
export class Failure extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(JSON.stringify(problem));
    this.problem = problem;
  }
}

/** Ends a job for good, since resuming could not mend it. */
export class FinalFailure extends Failure {}

/** Why one record was set aside. A row of a file is known by its line, and an entity by its key. */
export interface Rejection {
  readonly line?: number | undefined;
  readonly key?: string | undefined;
  readonly column?: string | undefined;
  readonly problem: Problem;
}

const MAX_QUOTED_LENGTH = 60;

/** Cuts a user's value down to what a message can quote. */
export function excerpt(value: string): string {
  return value.length > MAX_QUOTED_LENGTH
    ? `${value.slice(0, MAX_QUOTED_LENGTH).replace(/[\ud800-\udbff]$/, '')}…`
    : value;
}
