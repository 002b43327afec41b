// Files that nothing was tuned to, each beside the headline file, by the byte.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { generate, placeCells, places, PLACES_HEADER, wide } from './inputs.ts';
import { at, clearHome, longshore, medianOf, printTable, speedCells, startNullServer } from './rig.ts';
import { placesMapping } from './uploads.ts';

const ROWS = 300_000;

const ofPlaces = (name: string, change: (cells: string[], row: number) => string[], encoding = 'gbk') =>
  generate(`${name}.csv`, PLACES_HEADER, ROWS, (row, random) => change(placeCells(row, random), row).join(), encoding);

async function withOwnMapping(file: string) {
  if (!fs.existsSync(`${file}.yaml`)) await longshore('inspect', file, '--key', 'id', '--save-mapping', `${file}.yaml`);
  return [file, `${file}.yaml`];
}

const SHAPES: Record<string, () => Promise<string[]> | string[]> = {
  Places: () => [places(ROWS), placesMapping()],
  '500 columns': () => withOwnMapping(wide()),
  '100 KB cells': () =>
    withOwnMapping(
      generate(
        'long.csv',
        'id,text',
        500,
        (row, random) => `r${row},"${Array.from({ length: 1000 }, () => placeCells(row, random).at(-1)).join('\n')}"`,
      ),
    ),
  'Every field quoted': () => [
    ofPlaces('quoted', (cells) => cells.map((cell) => `"${cell.replaceAll('"', '')}"`)),
    placesMapping(),
  ],
  'UTF-16': () => [ofPlaces('utf-16', (cells) => cells, 'utf-16le'), placesMapping()],
  'Half the rows rejected': () => [
    ofPlaces('half-bad', (cells, row) => (row % 2 ? cells.with(3, 'N/A') : cells)),
    placesMapping(),
  ],
  'Keys bunched': () => [
    ofPlaces('bunched', (cells, row) => cells.with(0, `https://example.com/places/of/interest/${row}`)),
    placesMapping(),
  ],
};

export async function shapes(rounds: number) {
  using server = await startNullServer();
  const table = [];
  let headline: number[] = [];
  for (const [shape, make] of Object.entries(SHAPES)) {
    const [file, mapping] = (await make()) as [string, string];
    const { size } = fs.statSync(file);
    const seconds = [];
    for (const target of [at(server.address), ['--sandbox']]) {
      const timing = await medianOf(rounds, async () => {
        clearHome();
        const run = await longshore('upload', file, '--mapping', mapping, ...target);
        const { read, written, rejected } = JSON.parse(run.output);
        assert.equal(written + rejected, read);
        assert.equal(await server.takeCount(), target.length > 1 ? written : 0);
        return run;
      });
      seconds.push(timing.seconds);
    }
    if (table.length === 0) headline = seconds.map((each) => each / size);
    table.push([
      shape,
      `${Math.round(size / 1e6)} MB`,
      ...seconds.flatMap((each, store) => speedCells(each, size, headline[store]!)),
    ]);
  }
  printTable(['Upload', 'Size', 'Null server', 'By the byte', 'Sandbox', 'By the byte'], table);
}
