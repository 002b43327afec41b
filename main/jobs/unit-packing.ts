import { promisify } from 'node:util';
import { constants, zstdCompress, zstdDecompressSync } from 'node:zlib';
import type { Mutations } from '../datastore/wire/mutations.ts';
import type { Preparation } from './work.ts';

/** A unit's bulk, as the journal holds it. */
export interface PackedUnit {
  readonly claims: Uint8Array | null;
  readonly groups: Uint8Array | null;
  readonly writes: Uint8Array;
  readonly before: Uint8Array | null;
}

export interface StoredUnit {
  readonly id: number;
  readonly writes: Mutations;
  readonly before: Mutations | undefined;
  readonly groups: Uint32Array | undefined;
}

const compress = promisify(zstdCompress);
const QUICKLY = { params: { [constants.ZSTD_c_compressionLevel]: -1 }, chunkSize: 256 * 1024 };

export const bytesOf = (words: Uint32Array): Uint8Array => new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
export const wordsOf = (bytes: Uint8Array): Uint32Array<ArrayBuffer> => new Uint32Array(new Uint8Array(bytes).buffer);

/** The row count, where each row ends, and then the rows, compressed. */
async function pack({ bytes, ends }: Mutations): Promise<Buffer> {
  return Buffer.concat([bytesOf(Uint32Array.of(ends.length)), bytesOf(ends), await compress(bytes, QUICKLY)]);
}

function unpack(packed: Uint8Array): Mutations {
  const rowsStart = 4 * (1 + wordsOf(packed.subarray(0, 4))[0]!);
  return { ends: wordsOf(packed.subarray(4, rowsStart)), bytes: zstdDecompressSync(packed.subarray(rowsStart)) };
}

export async function packUnit({ claims, groups, writes, before }: Preparation): Promise<PackedUnit> {
  return {
    claims: claims?.length ? bytesOf(claims) : null,
    groups: groups ? bytesOf(groups) : null,
    writes: await pack(writes),
    before: before ? await pack(before) : null,
  };
}

export function unpackUnit(id: number, { groups, writes, before }: PackedUnit): StoredUnit {
  return { id, writes: unpack(writes), before: before ? unpack(before) : undefined, groups: groups ? wordsOf(groups) : undefined };
}
