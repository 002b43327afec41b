import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shapedLink } from '../support/shaped-link.ts';
import { benchFolder, INTEGER_ROWS, integers, places, PLACES_MAPPING } from './inputs.ts';
import {
  at,
  baseline,
  clearHome,
  comparison,
  HEADING,
  longshore,
  printTable,
  startNullServer,
  type Timing,
} from './rig.ts';

export function placesMapping() {
  const file = path.join(benchFolder, 'places.yaml');
  fs.writeFileSync(file, PLACES_MAPPING);
  return file;
}

/** Runs the contenders in turn, round after round, and checks each time that every row arrived. */
async function race(
  server: Awaited<ReturnType<typeof startNullServer>>,
  rows: number,
  rounds: number,
  contenders: (() => Promise<Timing>)[],
) {
  const timings = contenders.map((): Timing[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [place, run] of contenders.entries()) {
      clearHome();
      timings[place]!.push(await run());
      assert.equal(await server.takeCount(), rows);
    }
  }
  return timings;
}

export async function uploads(rounds: number) {
  using server = await startNullServer();
  const file = places(1_000_000);
  const [base, mapped, inferred] = await race(server, 1_000_000, rounds, [
    () => baseline('places', server.address, file),
    () => longshore('upload', file, '--mapping', placesMapping(), ...at(server.address)),
    () => longshore('upload', file, '--key', 'code', ...at(server.address)),
  ]);
  printTable(HEADING, [
    comparison('Upload 1M places with a saved mapping', base!, mapped!, '3x'),
    comparison('The same, inferring types from the whole file', base!, inferred!, '1.5x'),
  ]);
}

export async function slowLine() {
  using server = await startNullServer();
  using link = await shapedLink(server.address, { bytesPerSecond: 60_000, roundTripMs: 300 });
  const [base, ours] = await race(server, INTEGER_ROWS, 1, [
    () => baseline('integers', link.address, integers()),
    () => longshore('upload', integers(), '--kind', 'Integers', '--key', 'id', '--compress', ...at(link.address)),
  ]);
  printTable(HEADING, [comparison('Upload 4 MB of integers over 60 KB/s with 300 ms round trips', base!, ours!, '3x')]);
}

export async function scale() {
  using server = await startNullServer();
  const table = [];
  for (const rows of [1_000_000, 10_000_000]) {
    const file = places(rows);
    const upload = () => longshore('upload', file, '--mapping', placesMapping(), ...at(server.address));
    const [[{ seconds, peakBytes }]] = (await race(server, rows, 1, [upload])) as [[Timing]];
    table.push([rows, `${seconds.toFixed(1)} s`, `${Math.round(peakBytes / 1e6)} MB`]);
  }
  printTable(['Places uploaded', 'Time', 'Peak memory'], table);
}
