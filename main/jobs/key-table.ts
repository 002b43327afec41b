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
  claim(hashes: Uint32Array, at: number, line: number): number {
    const holder = this.lineOf(hashes, at);
    if (holder === 0) this.set(hashes, at, line);
    return holder || line;
  }

  set(hashes: Uint32Array, at: number, line: number): void {
    const index = hashes[at + 1]! & (SHARDS - 1);
    if (
      put(this.#shards[index]!, hashes, at, line) &&
      ++this.#sizes[index]! * ENTRY_WORDS > this.#shards[index]!.length * MAX_LOAD
    ) {
      const old = this.#shards[index]!;
      const larger = new Uint32Array(Math.ceil((old.length / ENTRY_WORDS) * GROWTH) * ENTRY_WORDS);
      for (let slot = 0; slot < old.length; slot += ENTRY_WORDS) {
        if (old[slot + HASH_WORDS] !== 0) put(larger, old, slot, old[slot + HASH_WORDS]!);
      }
      this.#shards[index] = larger;
    }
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

/** True if the key is new to the shard. */
function put(shard: Uint32Array, hashes: Uint32Array, at: number, line: number): boolean {
  const slot = slotIn(shard, hashes, at);
  const isNew = shard[slot + HASH_WORDS] === 0;
  for (let word = 0; word < HASH_WORDS; word++) shard[slot + word] = hashes[at + word]!;
  shard[slot + HASH_WORDS] = line;
  return isNew;
}
