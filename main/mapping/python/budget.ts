import { Failure } from '../../../common/problems.ts';

/**
 * What one value's conversion may use. A character that is read or made costs 1, and a step or an item of a list
 * costs `STEP`, so the one figure bounds both time and memory. It is some thirty passes over the largest value.
 */
const BUDGET = 32 * 1024 * 1024;
export const STEP = 16;
const MAX_DEPTH = 100;

let left = BUDGET;
let depth = 0;

const exhausted = (): Failure => new Failure({ code: 'pythonTooMuch' });

export function renewBudget(): void {
  left = BUDGET;
  depth = 0;
}

/** Whatever can make a result much larger than its operands pays before it makes it. */
export function spend(amount: number): void {
  left -= Math.max(amount, 0);
  if (left < 0) throw exhausted();
}

/** For anything that can recur. */
export function deeper<Result>(work: () => Result): Result {
  spend(STEP);
  if (++depth > MAX_DEPTH) throw exhausted();
  const result = work();
  depth--;
  return result;
}
