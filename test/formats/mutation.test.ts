// Each reader's sample, damaged at random. Whatever is read must be read to its end, or refused in Longshore's words.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeProblem } from '../../common/messages/index.ts';
import { Failure } from '../../common/problems.ts';
import { SANDBOX } from '../../common/target.ts';
import { makeValue } from '../../main/datastore/values.ts';
import { checkUpload } from '../../main/jobs/upload/check.ts';
import { openFile, profileFile } from '../../main/jobs/upload/opened-file.ts';
import { sourceFor } from '../../main/jobs/upload/plan.ts';
import { propose } from '../../main/mapping/propose.ts';
import { longshore } from '../support/command.ts';
import { scratch } from '../support/files.ts';
import { FILE_OUTPUTS, inputs } from '../support/formats.ts';
import { newPlace } from '../support/places.ts';
import { seeded } from '../support/random.ts';
import { integer, items, string } from '../support/values.ts';

const MUTANTS = Number(process.env.RUNS ?? 80);
const SYNTAX = Buffer.from('"\'<>&{}[],:;\\\n\r\0\xff/=-9e', 'latin1');
/** These have no mark of their end, so a cut between records leaves a sound file. */
const UNENDED = /^(?:csv|tsv|ndjson|entities\.ndjson)(?: |$)/;

const ENTITIES = items(20).map(({ key, properties }, at) => ({
  key,
  properties: {
    ...properties,
    note: string('a "b", <c>\n& d'),
    time: makeValue('timestamp', { seconds: 1e9 + at, nanos: 0 }),
    list: makeValue('array', [integer(at), makeValue('double', 1)]),
  },
}));

function mutate(bytes: Buffer, random: () => number) {
  const below = (limit: number) => Math.floor(random() * limit);
  // SQLite's pages are mostly zeros, which are not worth damaging.
  const filled = [...bytes.keys()].filter((offset) => bytes[offset] !== 0);
  const at = filled[below(filled.length)]!;
  const spliced = (removed: number, added: Uint8Array) =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  return [
    () => spliced(1, Buffer.of(bytes[at]! ^ (1 << below(8)))),
    () => spliced(1, Buffer.of(SYNTAX[below(SYNTAX.length)]!)),
    () => spliced(4, Buffer.alloc(4, 0xff)),
    () => spliced(1 + below(40), Buffer.of()),
    () => spliced(0, bytes.subarray(below(at), at)),
  ][below(5)]!();
}

/** What a dry run would make of it. Any error but a `Failure` fails the test. */
async function outcomeOf(place: string) {
  try {
    // This sample has too little Chinese for its encoding to be told.
    const opened = await openFile(place, place.endsWith('all.ndjson') ? { encoding: 'big5' } : {});
    const { mapping } = propose({ ...opened, profile: await profileFile(opened), shape: undefined }, { kind: 'Item' });
    const check = await checkUpload(
      opened,
      await sourceFor(opened, { mapping, target: SANDBOX, duplicates: 'reject' }),
      true,
    );
    const problems = [opened.layout.broken, ...check.groups.map(({ problem }) => problem)].filter(
      (each) => each !== undefined,
    );
    return { entities: check.workload.entities, problems };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { entities: 0, problems: [error.problem] };
  }
}

async function download(file: string, flags: string[] = []) {
  await newPlace().put(ENTITIES);
  await longshore('download', file, '--kind', 'Item', flags, '--sandbox');
  return file;
}

const SAMPLES = [
  ...FILE_OUTPUTS.map(({ name, place, flags }) => ({
    name,
    skipped: false,
    make: async () => download(await place(0), flags),
  })),
  ...inputs().map(({ make, ...rest }) => ({
    ...rest,
    make: async () => make(ENTITIES, await download(scratch('Item.csv'))),
  })),
];

describe('a damaged file gives only clear errors', () => {
  for (const { name, make, skipped } of SAMPLES) {
    test.skipIf(skipped)(name, async () => {
      const place = await make();
      expect(await outcomeOf(place)).toEqual({ entities: ENTITIES.length, problems: [] });
      const files = fs.statSync(place).isFile()
        ? [place]
        : fs.globSync('**/{*metadata,output-*}', { cwd: place }).map((each) => path.join(place, each));
      const random = seeded(Number(process.env.SEED ?? 1));
      let noticed = 0;
      for (let mutant = 0; mutant < MUTANTS; mutant++) {
        const file = files[mutant % files.length]!;
        const whole = fs.readFileSync(file);
        const isCut = mutant % 4 === 0;
        fs.writeFileSync(file, isCut ? whole.subarray(0, Math.floor(random() * whole.length)) : mutate(whole, random));
        const { entities, problems } = await outcomeOf(place);
        fs.writeFileSync(file, whole);
        for (const problem of problems) {
          expect(problem.code).not.toBe('unexpected');
          expect(describeProblem(problem)).not.toMatch(/undefined|\[object|NaN|scratch/);
        }
        noticed += Number(problems.length > 0);
        const passedForWhole = isCut && !UNENDED.test(name) && problems.length === 0 && entities < ENTITIES.length;
        expect(passedForWhole, `mutant ${mutant}`).toBe(false);
      }
      expect(noticed).toBeGreaterThan(0);
    });
  }
});
