import { Failure } from '../../../common/problems.ts';
import { addressOf, type Target } from '../../../common/target.ts';
import type { Journal } from '../journal.ts';

const wayTo = (target: Target): string => (target.type === 'sandbox' ? '' : `${target.type} ${addressOf(target)}`);

/** Workers reach only the service that they were started for. */
export function refuseIfUnfitForWorkers(journal: Journal): void {
  const { target, source = target } = journal.get('heading');
  if (wayTo(source) !== wayTo(target)) throw new Failure({ code: 'twoServices', job: journal.id });
}
