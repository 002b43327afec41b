import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { chunksOf } from '../input.ts';
import { type Decompressor, INPUT_BYTES, through } from './chunks.ts';

export const gunzip: Decompressor = async function* (file) {
  const zlib = createGunzip({ chunkSize: 256 * 1024 });
  for await (const bytes of through(zlib, chunksOf(file, INPUT_BYTES))) yield { bytes, read: zlib.bytesWritten };
  // Node takes a zero after a member for padding, and stops there whatever follows.
  for await (const rest of createReadStream(file, { start: zlib.bytesWritten }) as AsyncIterable<Buffer>) {
    if (rest.some((byte) => byte !== 0)) throw new Error('Data follows the padding');
  }
};

/** Nothing starts until it is read, since a stream that fails with no reader ends the process. */
export async function* gzipped(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* Readable.from(chunks).compose(createGzip());
}
