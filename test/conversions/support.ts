import fs from 'node:fs';
import { parse } from 'csv-parse/sync';
import { parseMapping } from '../../main/mapping/mapping-file.ts';
import { Failure } from '../../common/problems.ts';
import { convert } from '../support/converting.ts';
import { fileOf } from '../support/files.ts';

const whole = (yaml: string) => `longshore: 1\nkind: Item\n${yaml}\n`;

export const mappingFile = (yaml: string) => ['--mapping', fileOf(whole(yaml), 'mapping.yaml')];

/** What a CSV file becomes under a mapping that is written as a user would write it. */
export async function under(yaml: string, csv: string, cutting: { threads?: number; blockBytes?: number } = {}) {
  const mapping = parseMapping(whole(yaml), 'mapping.yaml');
  const { results } = await convert(csv, { mapping, reading: { headerRow: 1 }, ...cutting });
  return results.map((result) => {
    if (typeof result === 'string') return result;
    const { __key__: key, ...properties } = result;
    return mapping.key === 'auto' ? properties : { key, ...properties };
  });
}

export const problemOf = (pending: Promise<unknown>) =>
  pending.then(
    () => undefined,
    (error: unknown) => (error instanceof Failure ? error.problem : Promise.reject(error)),
  );

export const rowsIn = (file: string): string[][] => parse(fs.readFileSync(file), { bom: true });
