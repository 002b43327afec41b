import { release } from '../datastore/wire/release.ts';
import { HASH_WORDS } from '../mapping/key-hash.ts';

/** An entry is a key's hash and then the line that has the key. Lines start at 1, so 0 marks a free slot. */
export const ENTRY_WORDS = HASH_WORDS + 1;

/** Shards grow one at a time, so that growing never needs twice the memory. */
const SHARDS = 256;
const MAX_LOAD = 0.85;
const GROWTH = 1.4;

/** Which line has each key, in about 22 bytes a key. */
export class KeyTable {
  readonly #shards = Array.from({ length: SHARDS }, () => new Uint32Array(8 * ENTRY_WORDS));
  readonly #sizes = new Uint32Array(SHARDS);

  static of(claims: Iterable<Uint32Array>): KeyTable {
    const table = new KeyTable();
    for (const entries of claims) table.addEntries(entries);
    return table;
  }

  /** The line that has the key whose hash starts at `hashes[at]`, or 0. */
  lineOf(hashes: Uint32Array, at: number): number {
    const shard = this.#shards[hashes[at + 1]! & (SHARDS - 1)]!;
    return shard[slotIn(shard, hashes, at) + HASH_WORDS]!;
  }

  /** Gives the key to `line` unless another has it. Returns the line that then has it. */
  claim(hashes: Uint32Array, at: number, line: number, evenIfTaken = false): number {
    const index = hashes[at + 1]! & (SHARDS - 1);
    const shard = this.#shards[index]!;
    const slot = slotIn(shard, hashes, at);
    const holder = shard[slot + HASH_WORDS]!;
    if (holder !== 0 && !evenIfTaken) return holder;
    put(shard, slot, hashes, at, line);
    if (holder === 0 && ++this.#sizes[index]! * ENTRY_WORDS > shard.length * MAX_LOAD)
      this.#shards[index] = grown(shard);
    return line;
  }

  set(hashes: Uint32Array, at: number, line: number): void {
    this.claim(hashes, at, line, true);
  }

  addEntries(entries: Uint32Array, except?: (hashes: Uint32Array, at: number, line: number) => boolean): void {
    for (let at = 0; at < entries.length; at += ENTRY_WORDS) {
      const line = entries[at + HASH_WORDS]!;
      if (!except?.(entries, at, line)) this.set(entries, at, line);
    }
  }
}

/** The slot that has the hash, or the free one where it belongs. */
function slotIn(shard: Uint32Array, hashes: Uint32Array, at: number): number {
  const first = hashes[at]!;
  let slot = ((first >>> 2) % (shard.length / ENTRY_WORDS)) * ENTRY_WORDS;
  while (shard[slot + HASH_WORDS] !== 0) {
    if (shard[slot] === first && shard[slot + 1] === hashes[at + 1] && shard[slot + 2] === hashes[at + 2]) break;
    slot += ENTRY_WORDS;
    if (slot === shard.length) slot = 0;
  }
  return slot;
}

function put(shard: Uint32Array, slot: number, hashes: Uint32Array, at: number, line: number): void {
  for (let word = 0; word < HASH_WORDS; word++) shard[slot + word] = hashes[at + word]!;
  shard[slot + HASH_WORDS] = line;
}

function grown(old: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(Math.ceil((old.length / ENTRY_WORDS) * GROWTH) * ENTRY_WORDS);
  for (let slot = 0; slot < old.length; slot += ENTRY_WORDS) {
    if (old[slot + HASH_WORDS] !== 0) put(larger, slotIn(larger, old, slot), old, slot, old[slot + HASH_WORDS]!);
  }
  release(old);
  return larger;
}
