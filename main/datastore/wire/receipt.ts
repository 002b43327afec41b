import { decodeEntity } from './decode.ts';
import { encode, writeEntity } from './encode.ts';
import type { Mutations } from './mutations.ts';
import { WireReader } from './reader.ts';
import { COMMIT, MUTATION } from './tags.ts';
import { WireWriter } from './writer.ts';

/** What a unit writes, in a few bytes a row: enough to tell later whether the store still has exactly that. */
export interface Receipt {
  /** The key of each row that is written, in the form of a delete. */
  readonly keys: Mutations;
  readonly digests: Uint32Array<ArrayBuffer>;
}

export const NOTHING_STORED = 0;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca77) ^ (mixed >>> 13);
}

/**
 * Longshore encodes an entity in one way only, key first, so the bytes after the key identify its content. Journals
 * keep these digests, so changing this function needs a migration.
 */
function digestOf(view: DataView, start: number, end: number): number {
  let hash = end - start + 1;
  let at = start;
  for (; at + 4 <= end; at += 4) hash = mix(hash, view.getInt32(at, true));
  for (; at < end; at++) hash = mix(hash, view.getUint8(at));
  return hash >>> 0 || 1;
}

/** The digest of an entity as a store returned it, which may be encoded in any order. */
export function digestOfStored(entity: Uint8Array | undefined): number {
  if (!entity) return NOTHING_STORED;
  const content = encode(writeEntity, { key: undefined, properties: decodeEntity(entity).properties });
  return digestOf(viewOf(content), 0, content.length);
}

export function receiptOf(writes: Mutations): Receipt {
  const reader = new WireReader(writes.bytes);
  const view = viewOf(writes.bytes);
  const writer = new WireWriter(writes.ends.length * 32);
  const digests = new Uint32Array(writes.ends.length);
  const ends = writes.ends.map((end, row) => {
    if (reader.position === end) return writer.length;
    reader.uint();
    reader.enter();
    const isUpsert = reader.uint() === MUTATION.upsert;
    if (isUpsert) {
      reader.enter();
      reader.uint();
    }
    const keyEnd = reader.enter();
    const start = writer.open(COMMIT.mutation);
    writer.integer(MUTATION.delete, keyEnd - reader.position);
    writer.raw(writes.bytes, reader.position, keyEnd);
    writer.close(start);
    digests[row] = isUpsert ? digestOf(view, keyEnd, end) : NOTHING_STORED;
    reader.position = end;
    return writer.length;
  });
  return { keys: { bytes: writer.finish(), ends }, digests };
}
