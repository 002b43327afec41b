import fs from 'node:fs';
import { stringify } from 'yaml';
import { longshore } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';

/** A config with one transformer, for the kind Item. */
export const configOf = (property_map: object[], more: object = {}) =>
  stringify({ transformers: [{ kind: 'Item', connector: 'csv', property_map, ...more }] }, { lineWidth: 0 });

/** An item whose column has the property's name. */
export const item = (property: string, import_transform?: string, export_transform?: string) => ({
  property,
  external_name: property === '__key__' ? 'key' : property,
  import_transform,
  export_transform,
});

let files = 0;

export function uploadData(config: string, input: string | Uint8Array, ...flags: (string | string[])[]) {
  const given = [`--config_file=${fileOf(config, `${++files}.yaml`)}`, `--filename=${fileOf(input, `${files}.in`)}`];
  return longshore('upload_data', given, '--kind=Item', ...flags);
}

export async function downloadData(config: string, ...flags: (string | string[])[]) {
  const file = scratch(`${++files}.out`);
  const result = await longshore(
    'download_data',
    `--config_file=${fileOf(config, `${files}.yaml`)}`,
    `--filename=${file}`,
    '--kind=Item',
    ...flags,
  );
  return { ...result, file, text: fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : result.stderr };
}
