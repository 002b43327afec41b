// Node's decoder accepts a cut-off frame and ignores what follows the first, so frames are found here (RFC 8878).
import { createZstdDecompress, constants } from 'node:zlib';
import { openInput, readAt } from '../input.ts';
import { CutOff, type Decompressor, through } from './chunks.ts';

const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
const RUN_BLOCK = 1;
/** Allows `zstd --long=31`, with which large dumps are published. */
const PARAMETERS = { [constants.ZSTD_d_windowLogMax]: 31 };

type Take = (length: number) => Promise<Buffer>;

/** A frame, one block at a time. No block holds more than 128 KB. */
async function* piecesOfFrame(magic: Buffer, take: Take): AsyncGenerator<Buffer> {
  const descriptor = await take(1);
  const flags = descriptor[0]!;
  const isOneSegment = (flags & 0x20) !== 0;
  const contentSizeBytes = [Number(isOneSegment), 2, 4, 8][flags >> 6]!;
  const dictionaryBytes = [0, 1, 2, 4][flags & 3]!;
  yield Buffer.concat([magic, descriptor, await take(Number(!isOneSegment) + dictionaryBytes + contentSizeBytes)]);
  for (let isLast = false; !isLast;) {
    const header = await take(3);
    const fields = header.readUIntLE(0, 3);
    isLast = (fields & 1) === 1;
    yield Buffer.concat([header, await take(((fields >> 1) & 3) === RUN_BLOCK ? 1 : fields >> 3)]);
  }
  const hasChecksum = (flags & 4) !== 0;
  if (hasChecksum) yield await take(4);
}

export const unzstd: Decompressor = async function* (file, size) {
  await using input = await openInput(file);
  let read = 0;
  const skip = (length: number): void => {
    read += length;
    if (read > size) throw new CutOff();
  };
  const take: Take = (length) => {
    skip(length);
    return readAt(input, read - length, length);
  };
  while (read < size) {
    const magic = await take(4);
    if (magic.readUInt32LE() >>> 4 === SKIPPABLE_MAGIC) {
      skip((await take(4)).readUInt32LE());
      continue;
    }
    if (magic.readUInt32LE() !== FRAME_MAGIC) throw new Error('No frame starts here');
    const zlib = createZstdDecompress({ chunkSize: 128 * 1024, params: PARAMETERS });
    for await (const bytes of through(zlib, piecesOfFrame(magic, take))) yield { bytes, read };
  }
};
