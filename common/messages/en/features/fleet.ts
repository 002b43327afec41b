import type { Refusal } from '../../../fleet.ts';
import { clock, number } from '../../format.ts';
import { count } from '../words.ts';

interface AtRedis {
  redis: string;
  detail: string;
}

export const fleetProblems = {
  badRedis: (_: object) =>
    'That is not the address of a Redis. Give it as redis://HOST:PORT, or rediss://HOST:PORT for TLS.',
  redisUnreachable: ({ redis, detail }: AtRedis) =>
    `Redis at ${redis} cannot be reached (${detail}). Check the address and that it is running. A job loses nothing, and can be resumed with or without workers.`,
  redisLost: ({ redis, detail }: AtRedis) =>
    `The connection to Redis at ${redis} was lost (${detail}). The job goes on from its journal.`,
  redisRefused: ({ redis, detail }: AtRedis) =>
    `Redis at ${redis} refused, or is not trusted (${detail}). Check the password, the certificate and Redis's free memory.`,
  twoServices: ({ job }: { job: string }) =>
    `This copy goes from one service to another, and a worker reaches only the one that it was started for. Resume job ${job} without workers.`,
  workerLacksHooks: ({ worker }: { worker: string }) =>
    `Worker ${worker} does not have this job's hooks. Start every worker with a copy of the same file (--hooks FILE) and the same --hook-options, then resume.`,
  outsideTarget: ({ worker }: { worker: string }) =>
    `Worker ${worker} was asked to write outside the project, database and namespace that it was started for, and did not. Run the job without workers.`,
  killsWorkers: ({ count: times }: { count: number }) =>
    `Workers died or stalled ${number(times)} times on the same block. Give them more memory, or resume the job without workers.`,
};

const refusal = ({ worker, over, has, needs }: Refusal): string =>
  over === 'version'
    ? `Worker ${worker} is Longshore ${has}, and the job needs ${needs}.`
    : `Worker ${worker} was started for ${has}, and the job is for ${needs}.`;

export const fleet = {
  expectedUrl:
    'Expected redis://HOST:PORT, or rediss://HOST:PORT for TLS. A password goes in as redis://:PASSWORD@HOST:PORT, with its punctuation percent-encoded',
  help: {
    command: 'Work on the jobs that are handed to a Redis',
    heading: 'Workers:',
    redis: 'hand the job to the workers on this Redis',
    workerRedis: 'redis://HOST:PORT, or rediss:// for TLS; a password may be in LONGSHORE_REDIS_PASSWORD',
    name: 'what jobs call this worker (default: host name and process ID)',
  },

  refusal,
  waitingForWorker: (refusals: readonly Refusal[]) => ['Waiting for a worker.', ...refusals.map(refusal)].join(' '),
  waitingForRedis: (redis: string, since: number) =>
    `Redis at ${redis} has not answered since ${clock(since)}. Waiting for it; nothing is lost.`,
  atWorkersPace: 'Going as fast as the workers, and the line to them, allow.',
  handingOver: (redis: string) => `Handing the job to the workers on ${redis}. Estimates of time leave them out.`,
  workers: (amount: number) => count(amount, 'worker'),
  resumeOnWorkers: (redis: string) => `Add --redis ${redis} to go on with the workers, and not on this computer.`,

  ready: (name: string, target: string, place: string, redis: string) =>
    `Worker ${name} is ready for jobs on ${target} (${place}), from ${redis}.`,
  reconnecting: 'The connection to Redis was lost. Trying again.',
  joined: (job: string) => `Working on job ${job}.`,
  left: (job: string) => `Stopped working on job ${job}.`,
  refusedJob: (job: string, why: Refusal) => `Refusing job ${job}. ${refusal(why)}`,
  leaving: 'Finishing the work in hand, then leaving.',

  window: {
    runOnWorkers: 'Run on workers',
    address: 'Redis address',
    password: 'Redis password',
    passwordNote: 'Password, if any (not saved)',
    rate: (rate: string) => `${rate} a second`,
    heading: 'Workers',
    withoutWorkers: 'as it would be without workers',
    refuses: 'refuses the job',
  },
};
