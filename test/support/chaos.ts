import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { longshore, start } from './command.ts';
import type { Place } from './places.ts';
import { seeded } from './random.ts';
import { commitFaults, relayTo } from './relay.ts';

/** How many times each job is killed. The documented long run raises it. */
export const KILLS = Number(process.env.CHAOS_KILLS ?? 3);

/**
 * A way to a place that fails a fifth of commits. `run` starts a command, kills it again and again at random
 * moments, resumes it each time, and returns the result of the run that finishes.
 */
export async function chaosAt(place: Place, seed: number, alsoReads = false) {
  const random = seeded(seed);
  const faults = commitFaults(random, alsoReads);
  let onCall = () => {};
  let kills = 0;
  let isCalm = false;
  const relay = await relayTo(place.address, (method, request, forward) => {
    onCall();
    return isCalm ? forward() : faults.interfere(method, request, forward);
  });

  async function run(command: (string | readonly string[])[], callsBetweenKills: number, afterEachKill = () => {}) {
    const earlier = new Set((await longshore('jobs')).json.jobs.map(({ job }: { job: string }) => job));
    for (let round = 0, args = command; ; round++) {
      const { child, ended } = start([...args, '--json']);
      const kill = (delayMs: number) => void setTimeout(delayMs).then(() => child.kill('SIGKILL'));
      let calls = 1 + Math.floor(random() * callsBetweenKills);
      // Most kills fall among the calls, and some while the process is starting.
      const byTheClock = round > 0 && random() < 0.15;
      if (round < KILLS && byTheClock) kill(random() * 600);
      onCall = () => {
        if (round < KILLS && !byTheClock && --calls === 0) kill(random() * 40);
      };
      const result = await ended;
      if (result.status !== null) {
        await faults.settled();
        return result;
      }

      kills++;
      afterEachKill();
      const job = (await longshore('jobs')).json.jobs.find(({ job: id }: { job: string }) => !earlier.has(id));
      if (!job) continue;
      expect(job.read).toBe(job.written + job.skipped + job.rejected + job.pending);
      expect(job.pending).toBeGreaterThanOrEqual(0);
      if (job.state === 'done') {
        await faults.settled();
        return { ...result, json: job };
      }
      expect(job.state).toBe('paused');
      args = ['resume', job.job];
    }
  }
  return {
    flags: place.via(relay.address),
    run,
    calm: (given: boolean) => (isCalm = given),
    report: () => ({ kills, ...faults.counts }),
    [Symbol.dispose]: () => relay[Symbol.dispose](),
  };
}
