import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Mapping, PROPERTY_TYPES } from '../../common/mapping.ts';
import { formatMapping, parseMapping } from '../../main/mapping/mapping-file.ts';
import { name } from '../support/arbitraries.ts';

const HEAD = 'longshore: 1\nkind: Area\n';

test('any mapping is read back as it was saved, in order', async () => {
  const awkward = fc.oneof(
    name,
    fc.constantFrom('2019', '1', 'true', '~', 'from', 'kind', 'constructor', 'a: b', '#x'),
  );
  const rule = fc.record(
    { name: awkward, from: awkward, type: fc.constantFrom(...PROPERTY_TYPES), indexed: fc.boolean(), split: awkward },
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.property(
      awkward,
      awkward,
      fc.uniqueArray(rule, { selector: (each) => each.name }),
      (kind, column, properties) => {
        const mapping: Mapping = {
          source: { delimiter: '\t' },
          kind,
          key: { hash: 'md5', from: [column] },
          parent: [{ kind, from: column, type: 'id' }],
          properties,
          skip: [column],
        };
        expect(parseMapping(formatMapping(mapping), 'm.yaml')).toEqual(mapping);
      },
    ),
    { numRuns: 300 },
  );
});

test('a column named by a number needs no quotes, and common names of encodings are understood', () => {
  expect(
    parseMapping(
      `${HEAD}source: { encoding: GBK }\nproperties:\n  a: { from: 007, type: string, empty: null }`,
      'm.yaml',
    ),
  ).toMatchObject({
    source: { encoding: 'gb18030' },
    key: 'auto',
    properties: [{ name: 'a', from: '007' }],
  });
});

test.each([
  [`${HEAD}properties:\n  a: { type: string }\n  b:\n    type: string\n    indexd: false`, 7, 'indexd'],
  [`${HEAD}propertys: {}`, 3, 'propertys'],
  [`${HEAD}key:\n  from: id\n  type: name\n  perfix: hash`, 6, 'perfix'],
  [`${HEAD}properties:\n  a: { type: text }`, 4, 'properties.a.type'],
  [`${HEAD}properties:\n  a: { type: timestamp, zone: Mars/Olympus }`, 4, 'time zone'],
  [`${HEAD}properties:\n  a: { type: string }\n  a: { type: string }`, 5, 'unique'],
  [`${HEAD}properties: [`, 3, ''],
  ['kind: Area', 1, 'longshore'],
  ['', 1, ''],
])('an error names its line: %j', (text, line, detail) => {
  expect(() => parseMapping(text, 'm.yaml')).toThrow(
    expect.objectContaining({
      problem: { code: 'badMapping', file: 'm.yaml', line, detail: expect.stringContaining(detail) },
    }),
  );
});

test('a mapping from a later version says so', () => {
  expect(() => parseMapping('longshore: 2\nnew: thing', 'm.yaml')).toThrow('newerFormat');
});
