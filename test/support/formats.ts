// Every format, as the suites that run over all of them need it.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { constants, gzipSync, zstdCompressSync } from 'node:zlib';
import { type BackedUp, dumpOf, exportOf } from './backups.ts';
import { databaseNeed, newDatabase, SERVERS } from './databases.ts';
import { fileOf, scratch } from './files.ts';
import { lacking } from './needs.ts';
import { zipOf } from './zip.ts';

export interface Output {
  readonly name: string;
  readonly place: (run: number) => string | Promise<string>;
  readonly flags: string[];
  readonly skipped?: string | false;
}

const file = (ending: string, ...flags: string[]): Output => ({
  name: [ending, ...flags].join(' '),
  place: (run) => scratch(`${run}/all.${ending}`),
  flags,
});

export const FILE_OUTPUTS = [
  ...['csv', 'tsv', 'entities.ndjson', 'json', 'xml', 'xlsx', 'sqlite', 'json.gz'].map((ending) => file(ending)),
  file('ndjson', '--encoding', 'big5'),
  file('xml', '--xml-style', 'attributes', '--encoding', 'gbk'),
];

/** What a download writes and an upload reads back. */
export const outputs = (): Output[] => [
  ...FILE_OUTPUTS,
  ...SERVERS.map((system) => ({
    name: system,
    place: async () => (await newDatabase(system)).place,
    flags: [],
    skipped: lacking(...databaseNeed(system)),
  })),
];

export interface Input {
  readonly name: string;
  /** Makes it of the entities, or of their download as CSV. */
  readonly make: (entities: readonly BackedUp[], csv: string) => string | Promise<string>;
  readonly skipped?: string | false;
}

const packed = (ending: string, pack: (bytes: Buffer) => Uint8Array | Promise<Uint8Array>): Input => ({
  name: `csv.${ending}`,
  make: async (_, csv) => fileOf(await pack(fs.readFileSync(csv)), `packed.csv.${ending}`),
});

/** What Longshore reads but does not write, or reads as other programs write it. */
export const inputs = (): Input[] => [
  packed('gz', (bytes) => gzipSync(bytes)),
  packed('zst', (bytes) => zstdCompressSync(bytes, { params: { [constants.ZSTD_c_checksumFlag]: 1 } })),
  packed('zip', (bytes) => zipOf({ 'Item.csv': bytes })),
  {
    ...packed('bz2', (input) => execFileSync('bzip2', { input })),
    skipped: lacking('bzip2', !spawnSync('bzip2', ['--help']).error),
  },
  { name: 'a managed export', make: (entities) => exportOf(entities) },
  { name: 'a dump', make: (entities) => dumpOf(entities) },
];
