import { createContext, Script } from 'node:vm';
import { excerpt, Failure } from '../../../common/problems.ts';

/** How long one row may take. Hooks may have real work to do; a pattern that takes this long will never end. */
export const ROW_SECONDS = { patterns: 5, hooks: 60 } as const;
/** Each watch starts a thread, so one watch covers as many rows as begin within this time. */
const WATCH_MS = 100;

/** The pattern or hook that was last begun, and on what. It is blamed if time runs out. */
export const lastBegun = { name: '', text: '' };

let watched: { script: Script; context: { run?: () => unknown } } | undefined;

/** Only `vm` can stop a regular expression or a loop that never gives way. */
export function inTime<Result>(seconds: number, run: () => Result): Result {
  watched ??= { script: new Script('run()'), context: createContext() };
  watched.context.run = run;
  try {
    return watched.script.runInContext(watched.context, { timeout: seconds * 1000, displayErrors: false }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Failure({ code: 'takesTooLong', name: lastBegun.name, value: excerpt(lastBegun.text), seconds });
  }
}

/** Acts on each item, and fails if one takes more than `seconds`. Without them it is a plain loop. */
export function eachInTime<Item>(seconds: number | undefined, items: Iterable<Item>, act: (item: Item) => void): void {
  if (seconds === undefined) {
    for (const item of items) act(item);
    return;
  }
  const iterator = items[Symbol.iterator]();
  const actForAWhile = (): boolean => {
    for (const until = performance.now() + WATCH_MS; performance.now() < until;) {
      const next = iterator.next();
      if (next.done) return false;
      act(next.value);
    }
    return true;
  };
  while (inTime(seconds, actForAWhile));
}

export function mapInTime<Item, Result>(
  seconds: number | undefined,
  items: Iterable<Item>,
  convert: (item: Item) => Result,
): Result[] {
  const results: Result[] = [];
  eachInTime(seconds, items, (item) => results.push(convert(item)));
  return results;
}
