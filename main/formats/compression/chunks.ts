// What the decompressors share: how they are driven, how they fail, and how far a file may expand.
import type { Transform } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Failure } from '../../../common/problems.ts';

export interface Chunk {
  readonly bytes: Uint8Array;
  /** How much of the compressed data has been read, from 0 to 1. */
  readonly fraction: number;
}

/** Yields the content in order, each piece with the number of compressed bytes read so far. */
export type Decompressor = (file: string, size: number) => AsyncIterable<{ bytes: Uint8Array; read: number }>;

/** Small, since one piece is decompressed whole before anything is handed on. */
export const INPUT_BYTES = 32 * 1024;

/** Tables shrink about 10 times, and a wiki's full history about 100. */
export const MAX_EXPANSION = 500;
const ALWAYS_ALLOWED_BYTES = 128e6;

export function checkExpansion(file: string, packedBytes: number, unpackedBytes: number): void {
  if (unpackedBytes > Math.max(ALWAYS_ALLOWED_BYTES, packedBytes * MAX_EXPANSION))
    throw new Failure({ code: 'expandsTooFar', file, limit: MAX_EXPANSION });
}

/** Thrown by a decompressor whose input ends too soon. Any other error of its own means damage. */
export class CutOff extends Error {}

/** Holds a decompressor to the limit, and words its errors. */
export async function* chunksFrom(decompress: Decompressor, file: string, size: number): AsyncGenerator<Chunk> {
  let unpacked = 0;
  try {
    for await (const { bytes, read } of decompress(file, size)) {
      unpacked += bytes.length;
      checkExpansion(file, read, unpacked);
      yield { bytes, fraction: read / size };
    }
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (error instanceof Failure) throw error;
    if (syscall) throw new Failure({ code: 'fileUnreadable', file, detail: message });
    const isCutOff = error instanceof CutOff || code === 'Z_BUF_ERROR';
    throw new Failure({ code: isCutOff ? 'packedCutOff' : 'packedDamaged', file, unpacked });
  }
}

/** Feeds a zlib stream by hand, because a piped one discards the output that it holds when it fails. */
export async function* through(zlib: Transform, input: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const output: Buffer[] = [];
  let failure: Error | undefined;
  let wake = (): void => {};
  zlib.on('data', (bytes: Buffer) => output.push(bytes));
  const ended = finished(zlib).catch((error: Error) => {
    failure = error;
    wake();
  });
  try {
    for await (const bytes of input) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        zlib.write(bytes, () => resolve());
      });
      yield* output.splice(0);
      if (failure) throw failure;
    }
    zlib.end();
    await ended;
    yield* output;
    if (failure) throw failure;
  } finally {
    zlib.destroy();
  }
}
