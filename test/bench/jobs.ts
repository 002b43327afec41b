// Every type of job on the same entities, each beside a plain upload to the same store.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { benchFolder, generate, placeCells, places, PLACES_HEADER, PLACES_MAPPING } from './inputs.ts';
import { at, clearHome, longshore, printTable, speedCells, startNullServer } from './rig.ts';
import { placesMapping } from './uploads.ts';

const ROWS = 200_000;

const BULKLOADER_CONFIG = `python_preamble:
- import: google.appengine.ext.bulkload.transform
- import: google.appengine.ext.db
- import: re
transformers:
- kind: Old
  connector: csv
  connector_options: { encoding: gbk }
  property_map:
  - { property: __key__, external_name: code }
  - { property: name, external_name: name }
  - { property: province, external_name: province, import_transform: 'lambda x: x.lower()' }
  - { property: population, external_name: population, import_transform: transform.none_if_empty(int) }
  - { property: area, external_name: area, import_transform: float }
  - { property: capital, external_name: capital, import_transform: "transform.regexp_bool('true', re.IGNORECASE)" }
  - { property: founded, external_name: founded, import_transform: "transform.import_date_time('%Y-%m-%dT%H:%M:%SZ')" }
  - { property: location, external_name: location, import_transform: db.GeoPt }
  - { property: postcode, external_name: postcode }
  - { property: summary, external_name: summary, import_transform: db.Text }
`;

function saved(name: string, text: string) {
  fs.writeFileSync(path.join(benchFolder, name), text);
  return path.join(benchFolder, name);
}

/** In order: each job on the sandbox works on what those before it left. The null server keeps nothing. */
function jobsOn(target: string[], jobOf: (work: string) => string): [string, () => string[], keeps?: boolean][] {
  const file = places(ROWS);
  const changed = (name: string, column: number) =>
    generate(
      name,
      PLACES_HEADER,
      ROWS,
      (row, random) => placeCells(row, random).with(column, String(row)).join(),
      'gbk',
    );
  const upload =
    (input: string, mapping: string, ...rest: string[]) =>
    () => ['upload', input, '--mapping', mapping, ...rest, ...target];
  const kind = ['--kind', target.length === 1 ? 'Item' : 'Place'];
  const ownKind = ['--kind', 'Item'];
  const automatic = PLACES_MAPPING.replace(/key: .*\nproperties:/, 'properties:\n  code: { type: string }');
  const config = ['--config_file', saved('bulkloader.yaml', BULKLOADER_CONFIG)];
  const words = `${PLACES_MAPPING}  words: { type: words, from: [name, summary] }\n`;
  return [
    ['Upload', upload(file, placesMapping(), ...ownKind)],
    ['Upload with automatic IDs', upload(file, saved('automatic.yaml', automatic), '--kind', 'Automatic')],
    ['Upload with words', upload(file, saved('words.yaml', words), '--kind', 'Worded')],
    ['Upload by a bulkloader.yaml', () => ['upload_data', '--filename', file, ...config, '--kind', 'Old', ...target]],
    ['Merge', upload(changed('merged.csv', 3), placesMapping(), ...ownKind, '--if-exists', 'merge'), true],
    [
      'Replace, with undo kept',
      upload(changed('replaced.csv', 4), placesMapping(), ...ownKind, '--if-exists', 'replace'),
      true,
    ],
    ['Verify', () => ['verify', jobOf('Replace, with undo kept')], true],
    ['Undo', () => ['undo', jobOf('Replace, with undo kept'), '--yes'], true],
    ['Download', () => ['download', path.join(benchFolder, 'job.csv'), '--overwrite', ...kind, ...target]],
    ['Copy', () => ['copy', ...kind, '--to-kind', 'Copy', ...target]],
    ['Delete', () => ['delete', ...kind, '--yes', ...target]],
  ];
}

export async function jobs() {
  using server = await startNullServer(ROWS);
  const table = new Map<string, string[]>();
  for (const target of [at(server.address), ['--sandbox']]) {
    clearHome();
    const ids = new Map<string, string>();
    let plain: number | undefined;
    for (const [work, args, needsStoredEntities] of jobsOn(target, (earlier) => ids.get(earlier)!)) {
      const cells = table.get(work) ?? table.set(work, [work]).get(work)!;
      if (needsStoredEntities && target.length > 1) {
        cells.push('', '');
        continue;
      }
      const { seconds, output } = await longshore(...args());
      const { job, read, written, skipped, rejected } = JSON.parse(output);
      assert.deepEqual([read, written + skipped, rejected], [ROWS, ROWS, 0], work);
      ids.set(work, job);
      plain ??= seconds;
      cells.push(...speedCells(seconds, 1, plain));
    }
  }
  printTable(['200,000 places', 'Null server', 'To an upload', 'Sandbox', 'To an upload'], [...table.values()]);
}
