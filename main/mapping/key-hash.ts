import type { PathElement } from '../../common/key-path.ts';
import type { Key } from '../datastore/values.ts';
import { writeKeyField } from '../datastore/wire/encode.ts';
import { ENTITY } from '../datastore/wire/tags.ts';
import { WireWriter } from '../datastore/wire/writer.ts';

/** A key's hash is 96 bits: among a billion keys, the odds that any two collide are below one in 10^11. */
export const HASH_WORDS = 3;

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

function avalanche(word: number): number {
  const mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const again = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return again ^ (again >>> 16);
}

/** Journals keep these hashes, so changing this function needs a migration. */
export function hashKey(bytes: Uint8Array, start: number, end: number, into: Uint32Array, at: number): void {
  let a = 0x243f6a88;
  let b = 0x13198a2e;
  let c = 0x299f31d0;
  for (let index = start; index < end; index++) {
    a = rotate(Math.imul(a ^ bytes[index]!, 0x9e3779b1), 13) + c;
    b = rotate(Math.imul(b ^ a, 0x85ebca77), 17);
    c = rotate(Math.imul(c + b, 0xc2b2ae3d), 11);
  }
  into[at] = avalanche(a ^ avalanche(c));
  into[at + 1] = avalanche(b ^ into[at]!);
  into[at + 2] = avalanche(c);
}

/** The same hash as a converted row with this key has. */
export function hashOfKey(key: Key): Uint32Array {
  const writer = new WireWriter();
  const hash = new Uint32Array(HASH_WORDS);
  writeKeyField(writer, ENTITY.key, key);
  hashKey(writer.bytes, 0, writer.length, hash, 0);
  return hash;
}

/** Tells entity groups apart well enough for pacing, where a collision only slows a second group. */
export function hashGroup({ kind, id }: PathElement): number {
  const text = `${kind}/${id}`;
  let hash = 0x243f6a88;
  for (let index = 0; index < text.length; index++)
    hash = rotate(Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1), 13);
  return avalanche(hash);
}
