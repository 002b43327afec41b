import { duration } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Estimate } from '../../common/pace.ts';
import { EXIT } from './exit-status.ts';
import type { Options } from './options.ts';
import { print, printJson } from './terminal.ts';

export function describeEstimate({ seconds, limitedBy, entities, sentBytes, dollars, billed }: Estimate): string {
  const line = say.command.estimate(
    duration(seconds.low, seconds.high),
    say.jobs.limitedBy[limitedBy],
    entities,
    sentBytes,
  );
  return billed ? `${line}; ${dollars > 0 ? say.command.cost(dollars) : say.command.free}` : line;
}

/** The whole result of a dry run that has no rows to check. */
export function reportEstimate(estimate: Estimate, { json }: Options): number {
  const totals = { read: estimate.entities, written: 0, skipped: 0, rejected: 0, pending: estimate.entities };
  if (json) printJson({ job: null, state: 'dry-run', ...totals, estimate });
  else print(describeEstimate(estimate));
  return EXIT.done;
}
