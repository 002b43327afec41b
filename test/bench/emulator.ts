// Against Google's emulators, beside the rate at which each takes requests that were made beforehand.
import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { partitionOf, type Target } from '../../common/target.ts';
import { openStore } from '../../main/datastore/open-store.ts';
import { rowsOf, slicesOf } from '../../main/datastore/wire/mutations.ts';
import { decidedBlocks } from '../../main/jobs/upload/decide.ts';
import { openFile } from '../../main/jobs/upload/opened-file.ts';
import { sourceFor } from '../../main/jobs/upload/plan.ts';
import { readMappingFile } from '../../main/mapping/mapping-file.ts';
import { EMULATOR_NAMES, startEmulator } from '../support/emulators.ts';
import { places } from './inputs.ts';
import { benchHome, clearHome, longshore, median, printTable } from './rig.ts';
import { placesMapping } from './uploads.ts';

const ROWS = 300_000;
const BATCH = 500;
const IN_FLIGHT = 16;

async function readyMade(address: string, project: string) {
  const target: Target = {
    type: 'emulator',
    address,
    ...partitionOf({ type: 'sandbox', database: '', namespace: '' }),
    project,
  };
  const source = await sourceFor(await openFile(places(ROWS)), {
    mapping: await readMappingFile(placesMapping()),
    target,
    duplicates: 'reject',
  });
  const requests = [];
  for await (const {
    converted: { mutations },
  } of decidedBlocks(source, undefined)) {
    const rows = rowsOf(mutations);
    for (let first = 0; first < rows.length; first += BATCH)
      requests.push(slicesOf(mutations, rows.slice(first, first + BATCH)));
  }
  const store = await openStore(target, benchHome);
  const startedAt = performance.now();
  await Readable.from(requests).forEach((request) => store.commit(request, Date.now() + 120_000), {
    concurrency: IN_FLIGHT,
  });
  store.close();
  return (performance.now() - startedAt) / 1000;
}

export async function emulator(rounds: number) {
  const table = [];
  for (const name of EMULATOR_NAMES) {
    const running = await startEmulator(name);
    assert.ok(running, `The ${name} emulator is not installed`);
    const { address } = running;
    const [theirs, ours]: [number[], number[]] = [[], []];
    const empty = async () => assert.ok((await fetch(`http://${address}/reset`, { method: 'POST' })).ok);
    await readyMade(address, 'warm-up');
    for (let round = 0; round < rounds; round++) {
      clearHome();
      await empty();
      theirs.push(await readyMade(address, `ready-${round}`));
      await empty();
      const { output } = await longshore(
        'upload',
        places(ROWS),
        '--mapping',
        placesMapping(),
        '--project',
        `own-${round}`,
        '--emulator',
        address,
      );
      const { written, seconds } = JSON.parse(output);
      assert.equal(written, ROWS);
      ours.push(seconds);
    }
    running.stop();
    const rates = [theirs, ours].map((times) => Math.round(ROWS / median(times)));
    table.push([name, ...rates, `${Math.round((100 * rates[1]!) / rates[0]!)}%`, '90%']);
  }
  printTable(['Emulator', 'Ready-made, a second', 'Longshore', 'Share', 'Target'], table);
}
