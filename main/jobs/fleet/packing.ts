// Values as they cross Redis: JSON with the arrays of bytes beside it, compressed. V8's own serialisation will not do,
// since the app's V8 is not the worker's.
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { bytesOf, wordsOf } from '../unit-packing.ts';

const QUICKLY = { params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/** Any array is tagged, so that no value of the user's can be taken for a tag. */
type Flat =
  | null
  | boolean
  | number
  | string
  | { [name: string]: Flat }
  | ['array' | 'map' | 'set', Flat[]]
  | ['bytes' | 'words', number, number]
  | ['bigint' | 'number', string]
  | ['undefined'];

/** Most arrays of words are offsets or line numbers, whose differences compress far better than they do. */
const differences = (words: Uint32Array): Uint32Array => words.map((word, at) => word - (words[at - 1] ?? 0));

function sums(words: Uint32Array<ArrayBuffer>): Uint32Array<ArrayBuffer> {
  for (let at = 1; at < words.length; at++) words[at]! += words[at - 1]!;
  return words;
}

export function pack(whole: unknown): Buffer {
  const blobs: Uint8Array[] = [];
  let size = 0;
  const beside = (tag: 'bytes' | 'words', bytes: Uint8Array): Flat => {
    blobs.push(bytes);
    return [tag, size, (size += bytes.length)];
  };
  const flatten = (value: unknown): Flat => {
    if (value === undefined) return ['undefined'];
    if (typeof value === 'bigint') return ['bigint', String(value)];
    if (Object.is(value, -0)) return ['number', '-0'];
    if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
    if (typeof value !== 'object' || value === null) return value as Flat;
    if (value instanceof Uint8Array) return beside('bytes', value);
    if (value instanceof Uint32Array) return beside('words', bytesOf(differences(value)));
    if (Array.isArray(value)) return ['array', Array.from(value, flatten)];
    if (value instanceof Map || value instanceof Set)
      return [value instanceof Map ? 'map' : 'set', Array.from(value as Iterable<unknown>, flatten)];
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, flatten(member)]));
  };
  const json = Buffer.from(JSON.stringify(flatten(whole)));
  return zstdCompressSync(Buffer.concat([bytesOf(Uint32Array.of(json.length)), json, ...blobs]), QUICKLY);
}

export function unpack(packed: Uint8Array): unknown {
  const all = zstdDecompressSync(packed);
  const jsonEnd = 4 + all.readUInt32LE();
  const blobs = all.subarray(jsonEnd);
  const raise = (flat: Flat): unknown => {
    if (typeof flat !== 'object' || flat === null) return flat;
    if (!Array.isArray(flat))
      return Object.fromEntries(Object.entries(flat).map(([name, member]) => [name, raise(member)]));
    switch (flat[0]) {
      case 'array':
        return flat[1].map(raise);
      case 'map':
        return new Map(flat[1].map(raise) as [unknown, unknown][]);
      case 'set':
        return new Set(flat[1].map(raise));
      case 'bytes':
        return blobs.subarray(flat[1], flat[2]);
      case 'words':
        return sums(wordsOf(blobs.subarray(flat[1], flat[2])));
      case 'bigint':
        return BigInt(flat[1]);
      case 'number':
        return Number(flat[1]);
      case 'undefined':
        return undefined;
    }
  };
  return raise(JSON.parse(all.toString('utf8', 4, jsonEnd)) as Flat);
}
