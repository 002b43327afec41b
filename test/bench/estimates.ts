import { shapedLink } from '../support/shaped-link.ts';
import { integers, places } from './inputs.ts';
import { at, clearHome, longshore, printTable, startNullServer } from './rig.ts';

const JOBS = [
  {
    bound: 'Rate: 60,000 places at 2,000 a second',
    link: {},
    args: () => [places(60_000), '--key', 'code', '--rate', '2000'],
  },
  {
    bound: 'Rate: 15,000 places at the safe pace',
    link: {},
    args: () => [places(15_000), '--key', 'code', '--pace', 'safe'],
  },
  {
    bound: 'Bandwidth: integers, compressed, over 60 KB/s',
    link: { bytesPerSecond: 60_000, roundTripMs: 300 },
    args: () => [integers(), '--key', 'id', '--compress'],
  },
  {
    bound: 'Bandwidth: 60,000 places under a cap of 600 KB/s',
    link: {},
    args: () => [places(60_000), '--bandwidth', '600KB'],
  },
  {
    bound: 'Latency: 300,000 integers with allocated IDs, 800 ms round trips',
    link: { roundTripMs: 800 },
    args: () => [integers(300_000)],
  },
];

export async function estimates() {
  using server = await startNullServer();
  const rows = [];
  for (const { bound, link: shape, args } of JOBS) {
    using link = await shapedLink(server.address, shape);
    clearHome();
    const { seconds, limitedBy } = JSON.parse(
      (await longshore('upload', ...args(), ...at(link.address), '--dry-run')).output,
    ).estimate;
    const real = JSON.parse((await longshore('upload', ...args(), ...at(link.address))).output).seconds;
    const share = (amount: number) => `${Math.round((100 * amount) / real)}%`;
    const range = `${seconds.low.toFixed(1)} to ${seconds.high.toFixed(1)} s`;
    rows.push([
      bound,
      limitedBy,
      range,
      `${real.toFixed(1)} s`,
      share((seconds.low + seconds.high) / 2 - real),
      share(seconds.high - seconds.low),
    ]);
  }
  printTable(['Job', 'Limit named', 'Estimate', 'Real', 'Midpoint off by (within 15%)', 'Range (within 50%)'], rows);
}
