// LevelDB's log format, in which a managed export keeps its records: blocks of fragments, each with a checksum.
import { Failure } from '../../../common/problems.ts';
import { MAX_RECORD_BYTES } from '../csv/scanner.ts';
import { chunksOf } from '../input.ts';

const BLOCK_BYTES = 32_768;
const HEADER_BYTES = 7;
const FRAGMENT = { padding: 0, whole: 1, first: 2, middle: 3, last: 4 } as const;
const CHECKSUM_OFFSET = 0xa282ead8;

/** CRC-32C, which is not the CRC-32 that zlib has. */
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

export function checksumOf(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]!) & 0xff]! ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + CHECKSUM_OFFSET) >>> 0;
}

export interface LogRecord {
  readonly bytes: Buffer;
  /** Where in the file it starts. */
  readonly offset: number;
}

/** Puts records together from one block after another. */
class Assembler {
  readonly #file: string;
  #fragments: Buffer[] = [];
  #length = 0;
  #start = 0;

  constructor(file: string) {
    this.#file = file;
  }

  *recordsIn(block: Buffer, offset: number): Generator<LogRecord> {
    for (let at = 0; at < block.length && at + HEADER_BYTES <= BLOCK_BYTES;) {
      const fault = (code: 'backupCutOff' | 'backupDamaged'): Failure =>
        new Failure({ code, file: this.#file, offset: offset + at });
      const type = block[at + 6];
      if (!type && block.subarray(at).every((byte) => byte === FRAGMENT.padding)) return;
      if (type === undefined) throw fault('backupCutOff');
      const end = at + HEADER_BYTES + block.readUInt16LE(at + 4);
      if (end > block.length) throw fault(end > BLOCK_BYTES ? 'backupDamaged' : 'backupCutOff');
      const expected: number[] =
        this.#fragments.length > 0 ? [FRAGMENT.middle, FRAGMENT.last] : [FRAGMENT.whole, FRAGMENT.first];
      if (!expected.includes(type) || checksumOf(block.subarray(at + 6, end)) !== block.readUInt32LE(at))
        throw fault('backupDamaged');

      if (this.#fragments.length === 0) this.#start = offset + at;
      this.#fragments.push(Buffer.from(block.subarray(at + HEADER_BYTES, end)));
      this.#length += end - at;
      if (this.#length > MAX_RECORD_BYTES) throw fault('backupDamaged');
      if (type === FRAGMENT.whole || type === FRAGMENT.last) {
        yield { bytes: Buffer.concat(this.#fragments), offset: this.#start };
        [this.#fragments, this.#length] = [[], 0];
      }
      at = end;
    }
  }

  end(): void {
    if (this.#fragments.length > 0) throw new Failure({ code: 'backupCutOff', file: this.#file, offset: this.#start });
  }
}

/** The records that end in each block. Each must be taken before the next block is. */
export async function* logBlocks(file: string): AsyncGenerator<{ records: Iterable<LogRecord>; end: number }> {
  const assembler = new Assembler(file);
  let offset = 0;
  for await (const block of chunksOf(file, BLOCK_BYTES)) {
    yield { records: assembler.recordsIn(block, offset), end: offset + block.length };
    offset += block.length;
  }
  assembler.end();
}
