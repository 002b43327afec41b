import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shapedLink } from '../support/shaped-link.ts';
import { benchFolder } from './inputs.ts';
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

const file = path.join(benchFolder, 'download.csv');

async function race(work: string, address: string, rows: number, rounds: number, target: string) {
  const complete = (timing: Timing) => {
    assert.equal(fs.readFileSync(file, 'latin1').split('\n').length, rows + 2);
    return timing;
  };
  const [theirs, ours]: [Timing[], Timing[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    clearHome();
    theirs.push(complete(await baseline('download', address, file)));
    ours.push(complete(await longshore('download', file, '--kind', 'Place', '--overwrite', ...at(address))));
  }
  return comparison(work, theirs, ours, target);
}

export async function downloads(rounds: number) {
  fs.mkdirSync(benchFolder, { recursive: true });
  const table = [];
  {
    using server = await startNullServer(200_000);
    using link = await shapedLink(server.address, { roundTripMs: 50 });
    table.push(await race('Download 200,000 places, 50 ms round trips', link.address, 200_000, rounds, '10x'));
    table.push(await race('The same with no delay', server.address, 200_000, rounds, '3x'));
  }
  using server = await startNullServer(1_000_000);
  table.push(await race('Download 1M places with no delay', server.address, 1_000_000, rounds, '3x'));
  printTable(HEADING, table);
}
