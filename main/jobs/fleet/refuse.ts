import { Failure } from '../../../common/problems.ts';
import { addressOf, type Target } from '../../../common/target.ts';
import { attachedOf } from '../attachments/job-hooks.ts';
import type { Journal } from '../journal.ts';

const wayTo = (target: Target): string => (target.type === 'sandbox' ? '' : `${target.type} ${addressOf(target)}`);

/** Workers have no disk in common with the starter, and reach only the service that they were started for. */
export function refuseIfUnfitForWorkers(journal: Journal): void {
  const { target, source = target } = journal.get('heading');
  if (wayTo(source) !== wayTo(target)) throw new Failure({ code: 'twoServices', job: journal.id });
  const spec = journal.get('spec');
  // A download's files are written by the starter in any case.
  const attached = spec.type === 'download' ? undefined : attachedOf(spec);
  const file = attached?.joins?.[0]?.file ?? attached?.blobs;
  if (file) throw new Failure({ code: 'needsThisDisk', file, job: journal.id });
}
