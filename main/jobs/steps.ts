import { meetCopies } from './copy/steps.ts';
import type { Link } from './reads.ts';
import { meetRows, reserveRows } from './upload/prepare.ts';

/** The parts of preparing a unit that read the store. Inputs and outputs survive `structuredClone`. */
const STEPS = { reserveRows, meetRows, meetCopies };

export type StepName = keyof typeof STEPS;
export type InputOfStep<Name extends StepName> = Parameters<(typeof STEPS)[Name]>[1];
export type OutputOfStep<Name extends StepName> = Awaited<ReturnType<(typeof STEPS)[Name]>>;

export function runStep<Name extends StepName>(
  link: Link,
  name: Name,
  input: InputOfStep<Name>,
): Promise<OutputOfStep<Name>> {
  return (STEPS[name] as (link: Link, input: InputOfStep<Name>) => Promise<OutputOfStep<Name>>)(link, input);
}
