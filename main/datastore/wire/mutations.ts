import type { Key } from '../values.ts';
import { decodeKey, keyBytesOf } from './decode.ts';
import { writeKeyField } from './encode.ts';
import { WireReader } from './reader.ts';
import { COMMIT, ENTITY, MUTATION } from './tags.ts';
import { WireWriter } from './writer.ts';

/**
 * Mutations laid end to end, each already a field of a commit request, so that any run of them can be sent as it
 * is. Row `n` ends at `ends[n]`; a row with nothing to write is empty.
 */
export interface Mutations {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly ends: Uint32Array<ArrayBuffer>;
}

const startOf = ({ ends }: Mutations, row: number): number => (row === 0 ? 0 : ends[row - 1]!);

export const sizeOf = (mutations: Mutations, row: number): number => mutations.ends[row]! - startOf(mutations, row);

export function writeUpsert<Source>(
  writer: WireWriter,
  write: (writer: WireWriter, source: Source) => void,
  source: Source,
): void {
  const mutation = writer.open(COMMIT.mutation);
  const entity = writer.open(MUTATION.upsert);
  write(writer, source);
  writer.close(entity);
  writer.close(mutation);
}

/** One mutation's parts, still encoded. A delete has no entity. */
export interface Mutation {
  readonly key: Uint8Array;
  readonly entity: Uint8Array | undefined;
}

export function writeMutation(writer: WireWriter, { key, entity }: Mutation): void {
  const start = writer.open(COMMIT.mutation);
  writer.blob(entity ? MUTATION.upsert : MUTATION.delete, entity ?? key);
  writer.close(start);
}

export const upsertOf = (entity: Uint8Array): Mutation => ({ key: keyBytesOf(entity), entity });

export function packMutations(rows: readonly (Mutation | undefined)[]): Mutations {
  const writer = new WireWriter(rows.reduce((size, row) => size + ((row?.entity ?? row?.key)?.length ?? 0) + 12, 0));
  const ends = Uint32Array.from(rows, (row) => {
    if (row) writeMutation(writer, row);
    return writer.length;
  });
  return { bytes: writer.finish(), ends };
}

function readMutation(reader: WireReader): Mutation {
  reader.uint();
  reader.enter();
  return reader.uint() === MUTATION.upsert ? upsertOf(reader.blob()) : { key: reader.blob(), entity: undefined };
}

export function readMutations(bytes: Uint8Array): Mutation[] {
  const reader = new WireReader(bytes);
  const mutations: Mutation[] = [];
  while (reader.position < bytes.length) mutations.push(readMutation(reader));
  return mutations;
}

export function mutationAt(mutations: Mutations, row: number): Mutation | undefined {
  if (sizeOf(mutations, row) === 0) return undefined;
  const reader = new WireReader(mutations.bytes);
  reader.position = startOf(mutations, row);
  return readMutation(reader);
}

export function rowsOf(mutations: Mutations): number[] {
  const rows: number[] = [];
  for (let row = 0; row < mutations.ends.length; row++) if (sizeOf(mutations, row) > 0) rows.push(row);
  return rows;
}

/** The bytes of the given rows, in as few pieces as their order allows. */
export function slicesOf(mutations: Mutations, rows: readonly number[]): Uint8Array[] {
  const slices: Uint8Array[] = [];
  let start = 0;
  let end = 0;
  for (const row of rows) {
    if (startOf(mutations, row) !== end) {
      if (end > start) slices.push(mutations.bytes.subarray(start, end));
      start = startOf(mutations, row);
    }
    end = mutations.ends[row]!;
  }
  slices.push(mutations.bytes.subarray(start, end));
  return slices;
}

/** Gives the entity another key. Its own must come first, as it does in those that Longshore encodes. */
export function withKey({ key, entity }: Mutation, change: (key: Key) => Key): Mutation {
  const writer = new WireWriter(entity!.length + 16);
  writeKeyField(writer, ENTITY.key, change(decodeKey(key)));
  writer.raw(entity!.subarray(key.byteOffset - entity!.byteOffset + key.length));
  return upsertOf(writer.finish());
}
