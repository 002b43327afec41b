import assert from 'node:assert/strict';
import { Redis } from 'ioredis';
import { startRedis, startWorker } from '../support/fleet.ts';
import { shapedLink } from '../support/shaped-link.ts';
import { places } from './inputs.ts';
import { at, clearHome, longshore, median, printTable, startNullServer } from './rig.ts';
import { placesMapping } from './uploads.ts';

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

/** One upload on a fresh Redis, by workers that each have a capped link of their own to the store. */
export async function uploadOnWorkers(rows: number, count: number, bytesPerSecond: number) {
  using started = new DisposableStack();
  const server = started.use(await startNullServer());
  const redis = started.use(await startRedis());
  const starterLine = started.use(await shapedLink(`127.0.0.1:${redis.port}`, {}));
  for (let worker = 0; worker < count; worker++) {
    const link = started.use(await shapedLink(server.address, { bytesPerSecond }));
    started.use(await startWorker(redis.url, at(link.address)));
  }
  const client = started.adopt(new Redis(redis.url), (each) => each.disconnect());
  const memory = async (name: string) => Number(new RegExp(`${name}:(\\d+)`).exec(await client.info('memory'))![1]);
  const samples: number[] = [];
  clearHome();
  const upload = ['upload', places(rows), '--mapping', placesMapping(), ...at(server.address)];
  started.use(setInterval(() => void memory('used_memory').then((bytes) => samples.push(bytes)), 250));
  const { seconds } = await longshore(...upload, '--redis', `redis://${starterLine.address}`);
  assert.equal(await server.takeCount(), rows);
  return { seconds, peakBytes: await memory('used_memory_peak'), usualBytes: median(samples), ...starterLine.carried };
}

export async function workers() {
  const rows = 400_000;
  const [one, four] = [await uploadOnWorkers(rows, 1, 1e6), await uploadOnWorkers(rows, 4, 1e6)];
  printTable(
    ['Workers, each on 1 MB/s', 'Time', 'Rows a second', 'Ratio', 'Target', "The starter's line (up, down)"],
    [one, four].map(({ seconds, up, down }, place) => [
      place === 0 ? 1 : 4,
      `${seconds.toFixed(1)} s`,
      Math.round(rows / seconds),
      `${(one.seconds / seconds).toFixed(2)}x`,
      place === 0 ? '' : '3.5x',
      `${megabytes(up)}, ${megabytes(down)}`,
    ]),
  );

  const table = [];
  for (const size of [100_000, 1_000_000, 2_000_000]) {
    const { seconds, usualBytes, peakBytes } = await uploadOnWorkers(size, 4, 2e6);
    table.push([size, `${seconds.toFixed(1)} s`, megabytes(usualBytes), megabytes(peakBytes)]);
  }
  printTable(['Places, on 4 workers at 2 MB/s', 'Time', "Redis's memory, median", 'Peak'], table);
}
