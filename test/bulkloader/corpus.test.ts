import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeProblem } from '../../common/messages/index.ts';
import { Failure } from '../../common/problems.ts';
import { readConfig } from '../../main/mapping/bulkloader/config.ts';
import { reportOn } from '../../main/mapping/bulkloader/load.ts';
import { formatMapping, parseMapping } from '../../main/mapping/mapping-file.ts';
import { longshore } from '../support/command.ts';
import { proto } from '../support/google.ts';
import { corpus, lacksCorpus } from '../support/needs.ts';
import { describeOn, newPlace } from '../support/places.ts';

const folder = path.join(corpus, 'bulkloader');
const skipped = lacksCorpus();
const linesOf = (file: string) => fs.readFileSync(path.join(folder, file), 'utf8').trimEnd().split('\n');

/** The same text for the same entity, whether it was read from JSON or from the wire. */
function spelled(entity: object, hasOwnId: boolean) {
  const { key, properties } = proto.Entity.toObject(proto.Entity.fromObject(entity), { longs: String });
  const sorted = (name: string, value: unknown) => {
    if (name === 'partitionId' || ((name === 'meaning' || name === 'excludeFromIndexes') && !value)) return undefined;
    if (name === 'nullValue') return 0;
    const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
    return isObject ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;
  };
  return JSON.stringify({ path: hasOwnId ? key.path : key.path.map(({ kind }) => kind), properties }, sorted);
}

describe.skipIf(skipped)(`real configs${skipped ? ` (${skipped})` : ''}`, () => {
  const cases = skipped
    ? []
    : linesOf('cases.tsv')
        .slice(1)
        .map((line) => line.split('\t'));

  describeOn(['datastore'], 'give what the bulk loader gave', (store) => {
    test.each(cases)('%s, %s', async (config, kind, input, expectedFile, count) => {
      const place = newPlace(store);
      const files = [`--config_file=${path.join(folder, config!)}`, `--filename=${path.join(folder, input!)}`];
      const result = await longshore(
        'upload_data',
        files,
        `--kind=${kind}`,
        `--application=s~${place.project}`,
        '--emulator',
        place.address,
      );
      expect(result, result.stderr).toMatchObject({ status: 0, json: { rejected: 0 } });

      const records = linesOf(expectedFile!).map((line) =>
        JSON.parse(line.replaceAll('"nullValue": null', '"nullValue": 0')),
      );
      expect(records).toHaveLength(Number(count));
      const hasOwnId = Object.keys(records[0].key.path.at(-1)).length > 1;
      // A later row with the same key replaces an earlier one.
      const expected = new Map(
        records.map((each) => [hasOwnId ? JSON.stringify(each.key) : each.record, spelled(each, hasOwnId)]),
      );
      const stored = (await place.readRaw(kind)).map((each) => spelled(each, hasOwnId));
      expect(stored.toSorted()).toEqual([...expected.values()].toSorted());
    });
  });

  test('load, or name the line that stands in the way', async () => {
    const outcomes: Record<string, string[]> = {};
    for (const name of fs.globSync('**/*.yaml', { cwd: folder }).toSorted()) {
      const file = path.join(folder, name);
      const reports = await readConfig(file).then(reportOn, (error: Failure) => error);
      const problems =
        reports instanceof Failure
          ? [reports.problem]
          : reports.flatMap(({ upload, download }) => [...upload.problems, ...download.problems]);
      for (const { mapping } of reports instanceof Failure ? [] : reports)
        if (mapping) expect(parseMapping(formatMapping(mapping), 'saved')).toEqual(mapping);
      for (const problem of problems)
        expect(problem).toMatchObject({ code: 'badMapping', file, line: expect.any(Number) });
      // One config lists too few columns to export, which the original finds only when it tries.
      const first = problems.find((problem) => !describeProblem(problem).includes('column_list lacks'));
      const outcome = first ? (reports instanceof Failure ? 'malformed' : 'ownCode') : 'loads';
      (outcomes[outcome] ??= []).push(first?.code === 'badMapping' ? linesOf(name)[first.line - 1]!.trim() : name);
      if (outcome === 'ownCode') expect(describeProblem(first!)).toMatch(/the hook \S+\(/);
    }
    expect(outcomes.loads).toHaveLength(43);
    expect(outcomes.malformed).toEqual(Array(5).fill(expect.stringMatching(/TODO|^connector_options:$/)));
    const ownModules = /(?:bulkloader_helpers|nuno_transform|(?:oracle|properties)_connector|impexp|bulk_helper)\./;
    expect(outcomes.ownCode).toEqual(Array(7).fill(expect.stringMatching(ownModules)));
  });
});
