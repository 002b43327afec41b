import type { Hold, JobSnapshot, JobState, JobType } from '../../job.ts';
import type { LimitingFactor } from '../../pace.ts';
import type { Target } from '../../target.ts';
import { bytes, clock, dateAndTime, duration, fileName, list, number } from '../format.ts';
import type { Comparison } from '../../upload.ts';
import { fleet } from './features/fleet.ts';
import { count, entities } from './words.ts';

/** Wording that the window and the command line share. */
export const jobs = {
  states: {
    queued: 'Queued',
    running: 'Running',
    pausing: 'Pausing',
    paused: 'Paused',
    done: 'Done',
    cancelled: 'Cancelled',
    failed: 'Failed',
  } satisfies Record<JobState, string>,

  title({ type, file = '', kind, toKind }: JobSnapshot): string {
    return {
      upload: `${fileName(file)} → ${kind}`,
      download: `${kind} → ${fileName(file)}`,
      copy: `Copy of ${kind}${toKind ? ` → ${toKind}` : ''}`,
      delete: `Delete from ${kind}`,
      undo: `Undo in ${kind}`,
      verify: `Verify ${kind}`,
    }[type];
  },

  /** What `written`, `skipped` and `rejected` mean for each type of job. */
  outcomes: {
    upload: ['written', 'skipped', 'rejected'],
    download: ['written', 'skipped', 'rejected'],
    copy: ['written', 'skipped', 'rejected'],
    delete: ['deleted', 'skipped', 'refused'],
    undo: ['taken back', 'already as before', 'left alone'],
    verify: ['written', 'as written', 'missing or different'],
  } satisfies Record<JobType, [string, string, string]>,

  totals({ type, totals: { read, written, skipped, rejected, pending }, tallies: { deleted } }: JobSnapshot): string {
    const parts = [written, skipped, rejected]
      .map((amount, at) => `${number(amount)} ${jobs.outcomes[type][at]!}`)
      .slice(type === 'verify' ? 1 : 0);
    if (pending > 0) parts.push(`${number(pending)} pending`);
    return `${number(read)} read, ${parts.join(', ')}${deleted > 0 ? `; ${number(deleted)} deleted` : ''}`;
  },

  comparison: (found: Comparison) =>
    `${number(found.new)} new, ${number(found.changed)} changed, ${number(found.unchanged)} unchanged.`,
  dropped: (dropped: Comparison['dropped']) =>
    `A replace drops ${list(dropped.map(({ property, entities: from }) => `${property} from ${entities(from)}`))}.`,
  missing: ({ missing, stored }: NonNullable<Comparison['missing']>) =>
    `The file lacks ${number(missing)} of the ${number(stored)} stored entities.`,

  targetTypes: { sandbox: 'Sandbox', emulator: 'Emulator', cloud: 'Google Cloud' } satisfies Record<
    Target['type'],
    string
  >,

  targetName(target: Target): string {
    if (target.type === 'sandbox') return 'the sandbox';
    return target.type === 'cloud'
      ? `Google Cloud project ${target.project}`
      : `project ${target.project} on the emulator at ${target.address}`;
  },

  shortTargetName: (target: Target) => (target.type === 'sandbox' ? 'the sandbox' : target.project),

  place: ({ database, namespace }: Target) =>
    `${database ? `database ${database}` : 'default database'} · ${namespace ? `namespace ${namespace}` : 'default namespace'}`,

  limitedBy: {
    ramp: "limited by Google's ramp-up rule",
    rate: 'limited by your cap on entities',
    daily: 'limited by your cap on writes a day',
    bandwidth: 'limited by your bandwidth cap',
    line: 'limited by the speed of your line',
    latency: 'limited by the distance to the server',
    server: 'limited by how fast the store works',
    computer: 'limited by this computer',
  } satisfies Record<LimitingFactor, string>,

  hold(hold: Hold): string {
    switch (hold.by) {
      case 'ramp':
        return `Held to ${number(hold.rate)} a second by the ramp-up rule; rises to ${number(hold.nextRate)} in ${duration(hold.inSeconds)}.`;
      case 'rate':
        return `Held to ${number(hold.rate)} a second by your cap.`;
      case 'bandwidth':
        return `Held to ${bytes(hold.bytes)} a second by your cap.`;
      case 'daily':
        return `Today's ${count(hold.writes, 'write')} are used up. The job goes on by itself at ${dateAndTime(hold.until)}.`;
      case 'network':
        return `Nothing has got through since ${clock(hold.since)}. Waiting for the network.`;
      case 'contention':
        return `Throttled by contention: ${count(hold.groups, 'entity group')} slowed to one commit a second, while other rows go on.`;
      case 'earlierCommits':
        return `Waiting until ${clock(hold.until, true)}, in case an unanswered commit of an earlier job still lands.`;
      case 'pushback':
        return 'Throttled: Datastore is pushing back, so fewer requests go at once.';
      case 'server':
        return 'Going as fast as the line and the store allow.';
      case 'computer':
        return 'Going as fast as this computer can work.';
      case 'workers':
        return fleet.waitingForWorker(hold.refusals);
      case 'redis':
        return fleet.waitingForRedis(hold.redis, hold.since);
      case 'fleet':
        return fleet.atWorkersPace;
      case 'queue':
        return 'Waiting for another job to finish.';
      case 'starting':
        return 'Starting.';
      case 'finishing':
        return 'Finishing.';
    }
  },

  rejectedAt: (line: number) => `line ${number(line)}`,
};
