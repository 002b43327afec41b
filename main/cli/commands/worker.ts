import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { withoutPassword } from '../../../common/fleet.ts';
import { say } from '../../../common/messages/index.ts';
import { openStore } from '../../datastore/open-store.ts';
import { connectRedis } from '../../jobs/fleet/redis.ts';
import { FleetWorker, type News } from '../../jobs/fleet/worker/worker.ts';
import { homeFolder } from '../../jobs/home.ts';
import { threadsFor } from '../../jobs/threads/pool.ts';
import { describeHooks } from '../../mapping/hooks/session.ts';
import type { Handler } from '../dispatch.ts';
import { EXIT } from '../exit-status.ts';
import { targetFrom } from '../options.ts';
import { explain, printJson, tell } from '../terminal.ts';

/** Under the ten seconds that Docker allows. What is still in hand then is given to another worker. */
const LEAVING_MS = 8000;

function describe(news: News): string {
  if (news.is === 'failed') return explain(news.problem, ' ');
  return news.is === 'refused' ? say.fleet.refusedJob(news.job, news.refusal) : say.fleet[news.is](news.job);
}

export const worker: Handler = async (_, options) => {
  const target = targetFrom(options);
  const redis = options.redis!;
  const name = options.name ?? `${hostname()}-${process.pid}`;
  // Missing credentials are reported now, and not by the first job.
  (await openStore(target, homeFolder())).close();
  const hooks = options.hooks === undefined ? undefined : await describeHooks(options.hooks, options.hookOptions);
  const client = await connectRedis(redis, true);
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const jobs = new Set<string>();
  const working = new FleetWorker(client, { name, target, hooks, threads: threadsFor(Infinity) }, (news) => {
    if (news.is === 'joined') jobs.add(news.job);
    tell(describe(news));
  });
  const announce = (): void => {
    tell(say.fleet.ready(name, say.jobs.targetName(target), say.jobs.place(target), withoutPassword(redis)));
    client.once('reconnecting', () => tell(say.fleet.reconnecting));
  };
  client.on('ready', announce);
  announce();

  await stopped;
  tell(say.fleet.leaving);
  await Promise.race([working.leave(), sleep(LEAVING_MS)]);
  if (options.json) printJson({ worker: name, jobs: [...jobs] });
  // BullMQ would wait for ever on a Redis that is away.
  process.exit(EXIT.done);
};
