// Uses the library's block decoder alone: its stream expands a megabyte of input at once, however large the result.
import { readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import blockDecoder, { type Bits } from 'unbzip2-stream/lib/bzip2.js';
import { openInput } from '../input.ts';
import { CutOff, type Decompressor, INPUT_BYTES } from './chunks.ts';

const MAX_BLOCK_BYTES = 900_000;

function bitsOf(descriptor: number): { bits: Bits; bytesRead: () => number } {
  const buffer = Buffer.allocUnsafeSlow(INPUT_BYTES);
  let [offset, at, end, held, heldCount] = [0, 0, 0, 0, 0];
  const bits: Bits = (count) => {
    if (count === null) return (heldCount = 0);
    if (count > 24) return (bits(count - 16) << 16) | bits(16);
    for (; heldCount < count; heldCount += 8) {
      if (at === end) {
        offset += end;
        [at, end] = [0, readSync(descriptor, buffer, 0, buffer.length, offset)];
        if (end === 0) throw new CutOff();
      }
      held = (held << 8) | buffer[at++]!;
    }
    heldCount -= count;
    return (held >>> heldCount) & ((1 << count) - 1);
  };
  return { bits, bytesRead: () => offset + at };
}

export const bunzip2: Decompressor = async function* (file, size) {
  await using input = await openInput(file);
  const { bits, bytesRead } = bitsOf(input.fd);
  // It keeps its tables on itself, and two files may be open at once.
  const decoder = Object.create(blockDecoder) as typeof blockDecoder;
  const work = new Int32Array(MAX_BLOCK_BYTES);
  let output = Buffer.allocUnsafeSlow(MAX_BLOCK_BYTES);
  let length = 0;
  const put = (byte: number): void => {
    if (length === output.length) output = Buffer.concat([output], length * 2);
    output[length++] = byte;
  };
  while (bytesRead() < size) {
    const blockBytes = decoder.header(bits) * 100_000;
    for (let crc: number | null = 0; (crc = decoder.decompress(bits, put, work, blockBytes, crc)) !== null;) {
      yield { bytes: Buffer.from(output.subarray(0, length)), read: bytesRead() };
      length = 0;
      await setImmediate();
    }
  }
};
