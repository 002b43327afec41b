import { duration } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Estimate } from '../../common/pace.ts';

export function describeEstimate({ seconds, limitedBy, entities, sentBytes, dollars, billed }: Estimate): string {
  const line = say.command.estimate(
    duration(seconds.low, seconds.high),
    say.jobs.limitedBy[limitedBy],
    entities,
    sentBytes,
  );
  return billed ? `${line}; ${dollars > 0 ? say.command.cost(dollars) : say.command.free}` : line;
}
