import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { Mutations } from '../datastore/wire/mutations.ts';
import type { Receipt } from '../datastore/wire/receipt.ts';
import { ownersOfWrites } from './owners.ts';
import type { Preparation } from './work.ts';

/** A unit's bulk, as the journal holds it. */
export interface PackedUnit {
  readonly keys: Uint8Array;
  readonly digests: Uint8Array;
  readonly claims: Uint8Array | null;
  readonly groups: Uint8Array | null;
  readonly before: Uint8Array | null;
  readonly writes: Uint8Array | null;
  readonly owners: Uint8Array | null;
  readonly shares: Uint8Array | null;
}

export interface StoredUnit extends Pick<Preparation, 'before' | 'groups' | 'shares'> {
  readonly id: number;
  readonly receipt: Receipt;
  /** Only until the unit is finished, and only if its source could not give them again. */
  readonly writes: Mutations | undefined;
}

const QUICKLY = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };

export const bytesOf = (words: Uint32Array): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
export const wordsOf = (bytes: Uint8Array): Uint32Array<ArrayBuffer> => new Uint32Array(new Uint8Array(bytes).buffer);

/** The row count, the size of each row and then the rows, compressed together. */
function pack({ bytes, ends }: Mutations): Buffer {
  const sizes = ends.map((end, row) => end - (ends[row - 1] ?? 0));
  return zstdCompressSync(Buffer.concat([bytesOf(Uint32Array.of(ends.length)), bytesOf(sizes), bytes]), QUICKLY);
}

function unpack(packed: Uint8Array): Mutations {
  const bytes = zstdDecompressSync(packed);
  const rowsStart = 4 * (1 + wordsOf(bytes.subarray(0, 4))[0]!);
  let end = 0;
  return { ends: wordsOf(bytes.subarray(4, rowsStart)).map((size) => (end += size)), bytes: bytes.subarray(rowsStart) };
}

export function packUnit(
  { receipt, claims, groups, writes, before, owners, shares }: Preparation,
  withWrites: boolean,
): PackedUnit {
  return {
    keys: pack(receipt.keys),
    digests: bytesOf(receipt.digests),
    claims: claims?.length ? bytesOf(claims) : null,
    groups: groups ? bytesOf(groups) : null,
    before: before ? pack(before) : null,
    writes: withWrites ? pack(writes) : null,
    owners: owners ? bytesOf(ownersOfWrites(owners, writes)) : null,
    shares: shares?.length ? zstdCompressSync(JSON.stringify(shares), QUICKLY) : null,
  };
}

export function unpackUnit(id: number, { keys, digests, groups, writes, before, shares }: PackedUnit): StoredUnit {
  return {
    id,
    receipt: { keys: unpack(keys), digests: wordsOf(digests) },
    groups: groups ? wordsOf(groups) : undefined,
    before: before ? unpack(before) : undefined,
    writes: writes ? unpack(writes) : undefined,
    shares: shares ? (JSON.parse(zstdDecompressSync(shares).toString()) as StoredUnit['shares']) : undefined,
  };
}
