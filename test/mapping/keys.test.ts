import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Mapping } from '../../common/mapping.ts';
import { KeyTable } from '../../main/jobs/key-table.ts';
import { HASH_WORDS, hashKey } from '../../main/mapping/key-hash.ts';
import { convert } from '../support/converting.ts';

const keysOf = async (...args: Parameters<typeof convert>) =>
  (await convert(...args)).results.map((each) => (typeof each === 'string' ? each : each.__key__));

test.each([
  ['1\n9223372036854775807', ['Item(1)', 'Item(9223372036854775807)']],
  ['1\n0', ['Item("1")', 'Item("0")']],
  ['1\n007', ['Item("1")', 'Item("007")']],
  ['1\n9223372036854775808', ['Item("1")', 'Item("9223372036854775808")']],
  ['a\n__b__', ['Item("a")', 'reservedName']],
])('a key column of %j', async (cells, keys) => {
  const text = `id,v\n${cells.replaceAll('\n', ',x\n')},x`;
  expect(await keysOf(text, { wishes: { key: 'id' }, reading: { headerRow: 1 } })).toEqual(keys);
});

test('the key column is not repeated as a property, and must be filled', async () => {
  expect((await convert('id,v\n1,x\n,y', { wishes: { key: 'ID' } })).results).toEqual([
    { __key__: 'Item(1)', v: 'x' },
    'emptyKey',
  ]);
});

test.each<[Partial<Mapping>, string]>([
  [{ key: { template: '{a}-{{{b}}}' } }, 'Item("x-{7}")'],
  [{ key: { hash: 'md5', from: ['a'] } }, 'Item("9dd4e461268c8034f5c8564e155c67a6")'],
  [{ key: { from: 'a', type: 'name', prefix: 'hash' } }, 'Item("9dd4-x")'],
  [
    {
      key: { from: 'b', type: 'id' },
      parent: [
        { kind: 'Root', template: 'all' },
        { kind: 'Shop', from: 'a', type: 'name' },
      ],
    },
    'Root("all")/Shop("x")/Item(7)',
  ],
])('%j', async (mapping, key) => {
  expect(await keysOf('a,b\nx,7', { mapping })).toEqual([key]);
});

test('a hash of several columns tells where one ends', async () => {
  expect(new Set(await keysOf('a,b\nxy,z\nx,yz', { mapping: { key: { hash: 'sha1', from: ['a', 'b'] } } })).size).toBe(
    2,
  );
});

test('a __key__ column gives the kind and the whole path, and --kind renames it', async () => {
  const text = '__key__,v\n"Shelf(""s1"")/Area(42)",1\nOther(1),2\n42,3';
  expect(await keysOf(text)).toEqual(['Shelf("s1")/Area(42)', 'otherKind', 'doesNotFit']);
  expect((await keysOf(text, { wishes: { kind: 'Zone' } }))[0]).toBe('Shelf("s1")/Zone(42)');
});

test('duplicates are decided as by a plain map, for every block size and number of threads', async () => {
  const rows = fc.array(fc.tuple(fc.constantFrom('1', ' 1', '2', '3', '4'), fc.constantFrom('5', '6', 'bad')), {
    minLength: 1,
    maxLength: 25,
  });
  const threads = fc.oneof(
    { weight: 12, arbitrary: fc.constant(0) },
    { weight: 1, arbitrary: fc.integer({ min: 1, max: 3 }) },
  );
  await fc.assert(
    fc.property(
      rows,
      fc.constantFrom('reject', 'last'),
      fc.integer({ min: 1, max: 60 }),
      threads,
      async (cells, duplicates, blockBytes, threadCount) => {
        const good = cells.flatMap(([id, n], row) => (n === 'bad' ? [] : [{ id: Number(id), n, line: row + 2 }]));
        const winners = new Map((duplicates === 'last' ? good : good.toReversed()).map((row) => [row.id, row]));
        const mapping: Partial<Mapping> = {
          key: { from: 'id', type: 'id' },
          properties: [{ name: 'n', type: 'integer' }],
        };
        const { results, rejects } = await convert(`id,n\n${cells.join('\n')}`, {
          reading: { headerRow: 1 },
          mapping,
          duplicates,
          blockBytes,
          threads: threadCount,
        });
        expect(results.filter((each) => typeof each !== 'string')).toEqual(
          good
            .filter((row) => winners.get(row.id) === row)
            .map(({ id, n }) => ({ __key__: `Item(${id})`, n: BigInt(n) })),
        );
        const losers = duplicates === 'last' ? [] : good.filter((row) => winners.get(row.id) !== row);
        expect(rejects.filter(({ problem }) => problem.code === 'duplicateKey')).toEqual(
          losers.map(({ id, line }) => ({ line, problem: { code: 'duplicateKey', line: winners.get(id)!.line } })),
        );
      },
    ),
  );
});

test('a million like keys do not collide, and are all found as the table grows', () => {
  const table = new KeyTable();
  const hash = new Uint32Array(HASH_WORDS);
  const holderOf = (key: number, line: number) => {
    const bytes = Buffer.from(`Item/${key}`);
    hashKey(bytes, 0, bytes.length, hash, 0);
    return table.claim(hash, 0, line);
  };
  let wrong = 0;
  for (let key = 1; key <= 1e6; key++) wrong += Number(holderOf(key, key) !== key);
  for (let key = 1; key <= 1e6; key += 7) wrong += Number(holderOf(key, 2e6) !== key);
  expect(wrong).toBe(0);
});
