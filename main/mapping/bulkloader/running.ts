import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import { columnsUsed, type Mapping } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { absentColumns } from '../../../common/transformers.ts';
import type { Attached } from '../conversions/attached.ts';
import { lastBegun } from '../conversions/time-limit.ts';
import { renewBudget } from '../python/budget.ts';

/** Works out one value on a fresh budget. Whatever goes wrong is that record's problem, and the job goes on. */
export function attempt<Result>(expression: string | undefined, work: () => Result): Result | Problem {
  renewBudget();
  lastBegun.name = expression ?? '';
  lastBegun.text = '';
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) return error.problem;
    // The engine's own limits, on the stack and on the length of a string, back the budget up.
    if (error instanceof RangeError) return { code: 'pythonTooMuch' };
    throw error;
  }
}

/** A config's function that no rule stands for must not be left out unseen. */
export function requireHooks(
  settings: BulkloaderSettings | undefined,
  among: readonly string[],
  attached?: Attached,
): void {
  const name = settings?.hooks?.find((each) => among.includes(each) && !attached?.hooks?.names.includes(each));
  if (name === undefined) return;
  throw new Failure(
    attached?.hooks ? { code: 'noSuchHook', name, file: attached.hooks.file } : { code: 'hooksNeeded', name },
  );
}

/** What an upload by a translated config must have. A missing column is null, but a file with none is the wrong file. */
export function checkTranslated(mapping: Mapping, columns: readonly string[], attached?: Attached): void {
  requireHooks(mapping.bulkloader, ['record'], attached);
  const missing = absentColumns(mapping, columns);
  if (columns.length > 0 && missing.length > 0 && missing.length === new Set(columnsUsed(mapping)).size)
    throw new Failure({ code: 'missingColumns', missing, present: columns.slice(0, 20) });
}
