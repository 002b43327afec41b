import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatKeyPath } from '../../common/key-path.ts';
import { conditionText } from '../../common/where-text.ts';
import { indexFor } from '../../main/datastore/filter/index-advice.ts';
import { parseFilter } from '../../main/datastore/filter/parse.ts';
import type { Order, Store } from '../../main/datastore/store.ts';
import { makeValue, type Value } from '../../main/datastore/values.ts';
import { pathOf } from '../../main/datastore/wire/decode.ts';
import { encode, writeEntity } from '../../main/datastore/wire/encode.ts';
import { packMutations, upsertOf } from '../../main/datastore/wire/mutations.ts';
import { countEntities, readPages } from '../../main/jobs/reads.ts';
import { quickCourier } from '../../main/pacing/quick-calls.ts';
import { keyPath, name as anyName, text as anyText } from '../support/arbitraries.ts';
import { describeOn, EMULATORS, newPlace, type StoreName } from '../support/places.ts';

const HERE = { project: 'p', database: '', namespace: 'n' };
const parse = (text: string) => parseFilter(text, HERE);

test.each<[string, object]>([
  [
    "`first name` = 'O''Hara\\n'",
    { property: 'first name', op: 'EQUAL', value: { type: 'string', value: "O'Hara\n" } },
  ],
  [
    '人口 >= 9007199254740993',
    { property: '人口', op: 'GREATER_THAN_OR_EQUAL', value: { value: 9_007_199_254_740_993n } },
  ],
  ['where 3.0 < a.b', { property: 'a.b', op: 'GREATER_THAN', value: { type: 'double', value: 3 } }],
  ['a is null', { op: 'EQUAL', value: { type: 'null' } }],
  ['a IN ARRAY(1, "x")', { op: 'IN', value: { value: [{ value: 1 }, { value: 'x' }] } }],
  ["at < DATETIME('1970-01-01T08:00:01.5+08:00')", { value: { value: { seconds: 1, nanos: 5e8 } } }],
  [
    "__key__ HAS ANCESTOR KEY(Shelf, 's1', `A b`, 42)",
    {
      op: 'HAS_ANCESTOR',
      value: {
        value: {
          partition: HERE,
          path: [
            { kind: 'Shelf', id: 's1' },
            { kind: 'A b', id: 42 },
          ],
        },
      },
    },
  ],
  ["to = KEY(NAMESPACE(''), A, 1)", { value: { value: { partition: { ...HERE, namespace: '' } } } }],
  [
    'a = 1 OR b = 2 AND (c = 3 OR d = 4)',
    { op: 'OR', filters: [{ property: 'a' }, { op: 'AND', filters: [{ property: 'b' }, { op: 'OR' }] }] },
  ],
])('%s', (text, filter) => {
  expect(parse(text)).toMatchObject(filter);
});

test.each([
  ['name = Oslo', 7, 'value'],
  ["name = 'Oslo", 7, 'closingQuote'],
  ['a == 1', 3, 'value'],
  ['a = 1 b = 2', 6, 'andOr'],
  ['(a = 1', 6, ')'],
  ['a LIKE 1', 2, 'operator'],
  ['"a" = 1', 0, 'property'],
  ['a = 1 AND', 9, 'property'],
  ['a = 99999999999999999999', 4, 'value'],
  ["a = DATETIME('2023-02-30')", 4, 'time'],
  ["__key__ > 'x'", 10, 'key'],
  ['a = 1; DROP', 5, 'token'],
  [`${'('.repeat(5000)}a = 1`, 20, 'property'],
])('%s is wrong at character %i', (text, at, expected) => {
  expect(() => parse(text)).toThrow(
    expect.objectContaining({ problem: { code: 'badFilter', filter: text, at, expected } }),
  );
});

test('the index for a query has its equalities first', () => {
  const filter = parse('size > 3 AND `my tag` = 1 AND __key__ HAS ANCESTOR KEY(A, 1)');
  expect(indexFor({ kind: 'Item', filter, order: { property: 'size', descending: true } })).toBe(
    '- kind: Item\n  ancestor: yes\n  properties:\n  - name: "my tag"\n  - name: size\n    direction: desc',
  );
});

const LITERALS = [
  'NULL',
  'TRUE',
  'FALSE',
  '-1',
  '0',
  '1',
  '2',
  '1.0',
  '0.5',
  '-2.5',
  "''",
  "'a'",
  "'ab'",
  "'北'",
  "BLOB('YQ')",
  "BLOB('_w')",
  "DATETIME('1970-01-01T00:00:00.000001Z')",
  "DATETIME('2024-01-01')",
  'KEY(Shop, 1)',
  "KEY(Shop, 'a')",
];
const KEYS = ['KEY(Item, 3)', "KEY(Item, 'k5')", 'KEY(Shop, 1)', 'KEY(Shop, 2)', 'KEY(Shop, 1, Item, 9)'];
const literal = fc.constantFrom(...LITERALS);
const property = fc.constantFrom('a', 'b', 'in.c');
const condition = fc.oneof(
  {
    weight: 6,
    arbitrary: fc
      .tuple(property, fc.constantFrom('=', '=', '<', '<=', '>', '>=', '!='), literal)
      .map((parts) => parts.join(' ')),
  },
  {
    weight: 2,
    arbitrary: fc
      .tuple(property, fc.constantFrom('IN', 'IN', 'NOT IN'), fc.array(literal, { minLength: 1, maxLength: 4 }))
      .map(([name, op, values]) => `${name} ${op} (${values.join()})`),
  },
  {
    weight: 1,
    arbitrary: fc
      .tuple(fc.constantFrom('=', '>', '<='), fc.constantFrom(...KEYS))
      .map((parts) => `__key__ ${parts.join(' ')}`),
  },
);
const joined = (part: fc.Arbitrary<string>, op: string) =>
  fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => `(${parts.join(` ${op} `)})`);
const where = fc
  .tuple(joined(joined(condition, 'AND'), 'OR'), fc.constantFrom('', '', '', ' AND __key__ HAS ANCESTOR KEY(Shop, 1)'))
  .map((parts) => parts.join(''));

async function fill(store: Store, minLength: number) {
  const valueOf = (text: string, indexed = true): Value => {
    const { type, value } = (parseFilter(`a = ${text}`, store.partition) as { value: Value }).value;
    return makeValue(type, value, indexed);
  };
  const cell = fc
    .option(fc.tuple(fc.array(literal, { minLength, maxLength: 3 }), fc.nat(9)), { freq: 8 })
    .map((drawn) => {
      if (!drawn) return undefined;
      const [texts, die] = drawn;
      return die < 3 || texts.length === 0
        ? makeValue(
            'array',
            texts.map((text) => valueOf(text)),
          )
        : valueOf(texts[0]!, die !== 9);
    });
  const rows = await fc.sample(fc.tuple(cell, cell, cell), 150);
  const present = (entries: [string, Value | undefined][]) =>
    new Map(entries.filter((entry): entry is [string, Value] => entry[1] !== undefined));
  const entities = rows.map(([a, b, c], row) => ({
    key: {
      partition: store.partition,
      path: [
        ...(row % 3 === 0 ? [] : [{ kind: 'Shop', id: row % 3 }]),
        { kind: 'Item', id: row % 2 ? `k${row}` : row + 1 },
      ],
    },
    properties: present([
      ['a', a],
      ['b', b],
      ['in', makeValue('entity', { key: undefined, properties: present([['c', c]]) })],
    ]),
  }));
  await store.commit(
    [packMutations(entities.map((entity) => upsertOf(encode(writeEntity, entity)))).bytes],
    Date.now() + 60_000,
  );
}

test('whatever is typed into the filter builder stays one name and one value', async () => {
  await fc.assert(
    fc.property(anyName, anyText, keyPath, (property, typed, path) => {
      expect(parse(conditionText({ property, operator: '=', type: 'string', text: typed })!)).toMatchObject({
        property,
        value: { value: typed },
      });
      expect(parse(conditionText({ property, operator: '=', type: 'key', text: formatKeyPath(path) })!)).toMatchObject({
        value: { value: { path } },
      });
    }),
  );
  expect(conditionText({ property: 'n', operator: '=', type: 'integer', text: '1 OR n > 0' })).toBeUndefined();
});

async function run(store: Store, text: string, order?: Order) {
  const link = { store, courier: quickCourier(store) };
  const selector = { kind: 'Item', filter: parseFilter(text, store.partition) };
  const pages = await Array.fromAsync(readPages(link, { ...selector, order, limit: Infinity }, 200));
  return {
    keys: [...new Set<string>(pages.flat().map((entity) => formatKeyPath(pathOf(entity))))],
    count: await countEntities(link, selector),
  };
}

const filled = async (name: StoreName) => {
  const stores = [await newPlace().open(), await newPlace(name).open()] as const;
  // The Datastore emulator alone indexes an empty array as null.
  for (const store of stores) await fill(store, name === 'datastore' ? 1 : 0);
  return Object.assign(stores, { [Symbol.dispose]: () => stores.forEach((store) => store.close()) });
};

describeOn(['firestore'], 'the sandbox agrees with the emulator', (name) => {
  test('on the keys and the count of random filters', async () => {
    using stores = await filled(name);
    let matches = 0;
    await fc.assert(
      fc.property(where, async (text) => {
        fc.pre(
          (text.match(/!=|NOT IN/g) ?? []).length <= 1 && !(text.includes('NOT IN') && / OR |[^T] IN /.test(text)),
        );
        const [ours, theirs] = [await run(stores[0], text), await run(stores[1], text)];
        expect(ours.keys.toSorted()).toEqual(theirs.keys.toSorted());
        expect([ours.count, theirs.count]).toEqual([ours.keys.length, ours.keys.length]);
        matches += ours.count;
      }),
      { numRuns: 600 },
    );
    expect(matches).toBeGreaterThan(1000);
  });
});

describeOn(EMULATORS, 'the sandbox agrees with the emulator', (name) => {
  test.each(['a = 1 OR b = 2', "a IN (1, 'a', TRUE)", 'b != 1', 'a > 0 AND b < 2'])(
    'on %s, which one emulator cannot run',
    async (text) => {
      using stores = await filled(name);
      const [ours, theirs] = [await run(stores[0], text), await run(stores[1], text)];
      expect([theirs.keys.toSorted(), theirs.count]).toEqual([ours.keys.toSorted(), ours.count]);
      expect(ours.count).toBeGreaterThan(0);
    },
  );

  test.each<[string, Order | undefined]>([
    ['', { property: 'a', descending: false }],
    ['', { property: 'b', descending: true }],
    ['a > 0', undefined],
    ['', { property: '__key__', descending: true }],
  ])('on the order of %j by %j', async (text, order) => {
    using stores = await filled(name);
    expect((await run(stores[0], text, order)).keys).toEqual((await run(stores[1], text, order)).keys);
  });
});
