// The same entities out to each format and back in, each beside CSV, by the byte.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { valueFromJson } from '../../main/datastore/json.ts';
import type { Entity } from '../../main/datastore/values.ts';
import { dumpOf, exportOf } from '../support/backups.ts';
import { newDatabase, stopDatabases, type System } from '../support/databases.ts';
import { scratch } from '../support/files.ts';
import { zipOf } from '../support/zip.ts';
import { benchFolder } from './inputs.ts';
import { at, clearHome, longshore, medianOf, printTable, speedCells, startNullServer, type Timing } from './rig.ts';

const ROWS = 200_000;
const folder = path.join(benchFolder, 'formats');
const fileOf = (ending: string) => path.join(folder, `Place.${ending}`);

interface Case {
  readonly place: string;
  /** Options for the download, or else how to make the input. */
  readonly from: string[] | (() => unknown);
  /** The file whose size counts, where the place is compressed or is not text. */
  readonly sizeOf?: string;
  readonly reading?: string[] | false;
}

function packed(ending: string, pack: (bytes: Buffer) => Uint8Array | Promise<Uint8Array>): Case {
  const place = fileOf(`csv.${ending}`);
  return {
    place,
    from: async () => fs.writeFileSync(place, await pack(fs.readFileSync(fileOf('csv')))),
    sizeOf: fileOf('csv'),
    reading: ['--mapping', fileOf('csv.mapping.yaml')],
  };
}

const written = (ending: string, sizeOf?: string): Case => ({
  place: fileOf(ending),
  from: [],
  ...(sizeOf && { sizeOf }),
});

/** As Longshore reads them from the entities file, for the backups that it cannot write. */
function storedEntities() {
  const home = { project: 'bench', database: '', namespace: '' };
  const lines = fs.readFileSync(fileOf('entities.ndjson'), 'utf8').trimEnd().split('\n');
  return lines.map((line) => {
    const { key, properties } = valueFromJson({ entityValue: JSON.parse(line) }, home).value as Entity;
    return { key: key!.path, properties };
  });
}

const backup = (name: string, make: typeof dumpOf): Case => ({
  place: scratch(name),
  from: () => make(storedEntities(), name),
  sizeOf: fileOf('csv'),
});

async function database(system: System): Promise<Case> {
  return { place: (await newDatabase(system)).place, from: [], sizeOf: fileOf('csv') };
}

async function cases(): Promise<Record<string, Case>> {
  return {
    CSV: written('csv'),
    JSON: written('json'),
    NDJSON: written('ndjson'),
    XML: written('xml'),
    Excel: written('xlsx', fileOf('csv')),
    Entities: written('entities.ndjson'),
    Text: {
      place: fileOf('txt'),
      from: ['--template', String.raw`{name} ({population}, {location}): {summary}\n`],
      reading: false,
    },
    SQLite: await database('sqlite'),
    MariaDB: await database('mysql'),
    PostgreSQL: await database('postgres'),
    'Managed export': backup('export', exportOf),
    'Bulk loader dump': backup('Place.dump', dumpOf),
    'CSV in .gz': written('csv.gz', fileOf('csv')),
    'CSV in .zst': packed('zst', (bytes) => zstdCompressSync(bytes)),
    'CSV in .zip': packed('zip', (bytes) => zipOf({ 'Place.csv': bytes })),
    'CSV in .bz2': packed('bz2', (input) => execFileSync('bzip2', { input, maxBuffer: Infinity })),
  };
}

export async function formats(rounds: number) {
  fs.rmSync(folder, { recursive: true, force: true });
  process.env.LONGSHORE_HOME = folder;
  await using _databases = { [Symbol.asyncDispose]: stopDatabases };
  using server = await startNullServer(ROWS);
  const target = at(server.address);
  const timed = (args: string[], sent: number) =>
    medianOf(rounds, async () => {
      clearHome();
      const run = await longshore(...args, ...target);
      assert.deepEqual([JSON.parse(run.output).written, await server.takeCount()], [ROWS, sent]);
      return run;
    });

  const table = [];
  let csv: number[] | undefined;
  for (const [format, { place, from, sizeOf = place, reading = [] }] of Object.entries(await cases())) {
    if (!Array.isArray(from)) await from();
    const down =
      Array.isArray(from) && (await timed(['download', place, '--kind', 'Place', '--overwrite', ...from], 0));
    const up = reading ? await timed(['upload', place, '--kind', 'Item', ...reading], ROWS) : undefined;
    const { size } = fs.statSync(sizeOf);
    csv ??= [(down as Timing).seconds / size, up!.seconds / size];
    const cells = [down, up].flatMap((run, way) => (run ? speedCells(run.seconds, size, csv![way]!) : ['', '']));
    table.push([format, `${Math.round(size / 1e6)} MB`, ...cells]);
  }
  printTable(['200,000 places', 'Size', 'Download', 'By the byte', 'Upload', 'By the byte'], table);
}
