import { execFileSync, spawnSync } from 'node:child_process';
import { constants, gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../common/problems.ts';
import type { Reading } from '../../common/reading.ts';
import { openPacked } from '../../main/formats/compression/unpack.ts';
import { fileOf, lines } from '../support/files.ts';
import { lacking } from '../support/needs.ts';
import { seeded } from '../support/random.ts';
import { zipOf } from '../support/zip.ts';

const random = seeded(1);
const TABLE = Buffer.from(lines('id,名称', 12_000, (row) => `${row},北京${random()}`));
const SMALL = TABLE.subarray(0, 3000);

async function unpack(content: Uint8Array, reading: Reading = {}) {
  const chunks = [];
  let problem;
  try {
    for await (const chunk of (await openPacked(fileOf(content, 'Item.csv.gz'), reading))!.chunks) chunks.push(chunk);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    problem = error.problem.code;
  }
  return { bytes: Buffer.concat(chunks.map(({ bytes }) => bytes)), problem, fraction: chunks.at(-1)?.fraction };
}

const PACKERS = {
  gzip: (bytes: Buffer) => gzipSync(bytes),
  zstd: (bytes: Buffer) => zstdCompressSync(bytes, { params: { [constants.ZSTD_c_checksumFlag]: 1 } }),
  bzip2: (bytes: Buffer) => execFileSync('bzip2', ['-1'], { input: bytes }),
};
const lacksBzip2 = lacking('bzip2', !spawnSync('bzip2', ['--help']).error);

for (const [name, pack] of Object.entries(PACKERS)) {
  describe.skipIf(name === 'bzip2' && lacksBzip2)(name, () => {
    test('streams that were joined are all read', async () => {
      const pieces = [TABLE, Buffer.alloc(0), SMALL, Buffer.alloc(300_000, 'a')];
      const { bytes, problem, fraction } = await unpack(Buffer.concat(pieces.map(pack)));
      expect([problem, bytes.equals(Buffer.concat(pieces))]).toEqual([undefined, true]);
      expect(fraction).toBeCloseTo(1);
    });

    test('a file cut in the middle gives what came before, then fails', async () => {
      const packed = pack(TABLE);
      const { bytes, problem } = await unpack(packed.subarray(0, packed.length * 0.7));
      expect([problem, bytes.equals(TABLE.subarray(0, bytes.length))]).toEqual(['packedCutOff', true]);
      expect(bytes.length).toBeGreaterThan(TABLE.length / 3);
    });

    test('no cut in the last bytes, or in a second stream, passes', async () => {
      const one = pack(SMALL);
      for (const change of [-12, -8, -5, -4, -3, -1, 1, 2, 4, 5, 9, 10, 40]) {
        const { problem } = await unpack(Buffer.concat([one, one]).subarray(0, one.length + change));
        expect([change, problem]).toEqual([change, 'packedCutOff']);
      }
    });

    test('a changed bit fails or changes nothing', async () => {
      const packed = pack(SMALL);
      await fc.assert(
        fc.asyncProperty(fc.integer({ min: 10, max: packed.length - 1 }), fc.nat(7), async (at, bit) => {
          const { bytes, problem } = await unpack(new Uint8Array(packed).with(at, packed[at]! ^ (1 << bit)));
          return problem !== undefined || bytes.equals(SMALL);
        }),
        { seed: 1, numRuns: 60 },
      );
    });

    test('data after a run of zeros is not dropped in silence', async () => {
      expect((await unpack(Buffer.concat([pack(SMALL), Buffer.alloc(8), pack(SMALL)]))).problem).toBe('packedDamaged');
    });
  });
}

test.each(['gzip', 'zstd'] as const)('a %s bomb is refused', async (name) => {
  const bomb = Buffer.concat(Array(2000).fill(PACKERS[name](Buffer.alloc(8e6))));
  const { bytes, problem } = await unpack(bomb);
  expect([problem, bytes.length <= 128e6]).toEqual(['expandsTooFar', true]);
});

test('padding after gzip and skippable zstd frames are passed over', async () => {
  const skippable = Buffer.from('502a4d1802000000ffff', 'hex');
  for (const pieces of [
    [gzipSync(SMALL), Buffer.alloc(100_000)],
    [skippable, PACKERS.zstd(SMALL), skippable],
  ]) {
    expect(await unpack(Buffer.concat(pieces))).toMatchObject({ bytes: SMALL, problem: undefined });
  }
});

test('content decides what is compressed, and the name says what is inside', async () => {
  expect(await openPacked(fileOf('BZh1,b\n', 'a.csv.bz2'), {})).toBeUndefined();
  expect(await openPacked(fileOf(await zipOf({ '[Content_Types].xml': '' }), 'a.xlsx'), {})).toBeUndefined();
  expect((await openPacked(fileOf(gzipSync('a'), 'a.csv.GZ'), {}))?.name).toBe('a.csv');
  expect((await openPacked(fileOf(gzipSync('a'), 'b.csv'), {}))?.name).toBe('b.csv');
  expect((await unpack(Buffer.from('fd377a585a000004', 'hex'))).problem).toBe('unknownPacking');
});

describe('zip', () => {
  const open = async (files: Record<string, string>, reading: Reading = {}) =>
    (await openPacked(fileOf(await zipOf(files), 'a.zip'), reading))!;
  const directoryOf = (zip: Buffer) => zip.indexOf('PK\x01\x02');

  test.each([true, false])('the one table is found among folders and notes (deflated: %s)', async (compress) => {
    const files = { 'd/': '', '__MACOSX/d/._a.csv': 'x', 'README.txt': 'x', 'd/a.csv': TABLE, 'd/logo.png': 'x' };
    const zip = await zipOf(files, { compress });
    expect(await openPacked(fileOf(zip, 'a.zip'), {})).toMatchObject({
      name: 'a.csv',
      doubt: undefined,
      parts: [{ option: 'member', chosen: ['d/a.csv'], choices: ['README.txt', 'd/a.csv', 'd/logo.png'] }],
    });
    const { bytes, problem } = await unpack(zip);
    expect([problem, bytes.equals(TABLE)]).toEqual([undefined, true]);
  });

  test('several tables need a choice', async () => {
    const files = { 'd/a.csv': '1', 'd/b.csv': '2' };
    expect((await open(files)).doubt).toMatchObject({ code: 'memberDoubt', choices: ['d/a.csv', 'd/b.csv'] });
    for (const member of ['d/b.csv', 'b.csv'])
      expect(await open(files, { member })).toMatchObject({ name: 'b.csv', doubt: undefined });
    await expect(open(files, { member: 'c.csv' })).rejects.toMatchObject({ problem: { code: 'noSuchMember' } });
  });

  test.each([
    ['gbk', '省份.csv'],
    ['gbk', '全国行政区划数据.csv'],
    ['shift_jis', '東京都の人口データ.csv'],
    ['utf-8', '数据.csv'],
    ['cp437', 'Größe.csv'],
    ['cp437', 'données.csv'],
  ])('a name in unmarked %s is read: %s', async (encoding, name) => {
    const raw = iconv.encode(name, encoding);
    const zip = await zipOf({ ['x'.repeat(raw.length)]: 'a' });
    zip.writeUInt16LE(0, directoryOf(zip) + 8);
    raw.copy(zip, directoryOf(zip) + 46);
    expect((await openPacked(fileOf(zip, 'a.zip'), {}))?.name).toBe(name);
  });

  test.each<[string, (zip: Buffer) => unknown]>([
    ['zipChecksum', (zip) => zip.writeUInt32LE(1, directoryOf(zip) + 16)],
    ['zipChecksum', (zip) => zip.writeUInt32LE(10, directoryOf(zip) + 24)],
    ['expandsTooFar', (zip) => zip.writeUInt32LE(4e9, directoryOf(zip) + 24)],
    ['zipEncrypted', (zip) => zip.writeUInt16LE(1, directoryOf(zip) + 8)],
    ['zipMethod', (zip) => zip.writeUInt16LE(9, directoryOf(zip) + 10)],
    ['zipDamaged', (zip) => zip.fill(0, zip.length - 30)],
  ])('%s is reported', async (code, spoil) => {
    const zip = await zipOf({ 'a.csv': SMALL });
    spoil(zip);
    expect((await unpack(zip)).problem).toBe(code);
  });
});
