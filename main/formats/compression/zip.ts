import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { crc32, createInflateRaw } from 'node:zlib';
import { type Entry, getFileNameLowLevel, openPromise, type ZipFile } from 'yauzl';
import { Failure } from '../../../common/problems.ts';
import { decodeLoosely } from '../text.ts';
import { checkExpansion, type Chunk, chunksFrom, type Decompressor, INPUT_BYTES, through } from './chunks.ts';

const STORED = 0;
const DEFLATED = 8;
const UTF8_NAME_FLAG = 0x800;
const UNICODE_PATH_FIELD = 0x7075;
/** Elsewhere Windows names files in a DOS code page, and the standard's 437 is the best guess. */
const ALSO_DOS_CODE_PAGES = new Set(['gb18030', 'big5', 'shift_jis', 'euc-kr']);

/** Holds nothing open but while it is being read. */
export interface ZipMember {
  readonly name: string;
  readonly size: number;
  read(): AsyncGenerator<Chunk>;
}

async function withZip<Result>(file: string, work: (zip: ZipFile) => Promise<Result>): Promise<Result> {
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(file, { autoClose: false, decodeStrings: false });
    return await work(zip);
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw new Failure(syscall ? { code: 'fileUnreadable', file, detail: message } : { code: 'zipDamaged', file });
  } finally {
    zip?.close();
  }
}

/** macOS writes UTF-8 without saying so, and Windows the computer's own code page, such as GBK. */
async function namesOf(entries: readonly Entry[]): Promise<string[]> {
  const isLegacy = ({ generalPurposeBitFlag, extraFields, fileNameRaw }: Entry): boolean =>
    (generalPurposeBitFlag & UTF8_NAME_FLAG) === 0 &&
    !extraFields.some(({ id }) => id === UNICODE_PATH_FIELD) &&
    !isUtf8(fileNameRaw);
  const legacy = entries.filter(isLegacy).map(({ fileNameRaw }) => fileNameRaw);
  const [likeliest] =
    legacy.length > 0 ? (await import('../encoding/rank.ts')).rankEncodings(legacy.slice(0, 500)) : [];
  return entries.map((entry) =>
    isLegacy(entry) && likeliest && ALSO_DOS_CODE_PAGES.has(likeliest.encoding)
      ? decodeLoosely(entry.fileNameRaw, likeliest.encoding).replaceAll('\\', '/')
      : getFileNameLowLevel(isLegacy(entry) ? 0 : UTF8_NAME_FLAG, entry.fileNameRaw, entry.extraFields, false),
  );
}

/** The library checks no CRC, so it is asked only where the data lies. */
const contentOf = (entry: Entry, member: string): Decompressor =>
  async function* (file, size) {
    const { compressionMethod, uncompressedSize } = entry;
    if (entry.isEncrypted()) throw new Failure({ code: 'zipEncrypted', file, member });
    if (compressionMethod !== STORED && compressionMethod !== DEFLATED)
      throw new Failure({ code: 'zipMethod', file, member });
    checkExpansion(file, size, uncompressedSize);
    if (size === 0 && uncompressedSize === 0) return;

    const { fileDataStart: start } = await withZip(file, (zip) => zip.readLocalFileHeaderPromise(entry));
    const stored = createReadStream(file, { start, end: start + size - 1, highWaterMark: INPUT_BYTES });
    const content = compressionMethod === STORED ? stored : through(createInflateRaw({ chunkSize: 64 * 1024 }), stored);
    let [crc, length] = [0, 0];
    for await (const bytes of content as AsyncIterable<Buffer>) {
      crc = crc32(bytes, crc);
      length += bytes.length;
      if (length > uncompressedSize) break;
      yield { bytes, read: stored.bytesRead };
    }
    if (crc !== entry.crc32 || length !== uncompressedSize) throw new Failure({ code: 'zipChecksum', file, member });
  };

/** Every file in the archive, in its order. */
export async function membersOf(file: string): Promise<ZipMember[]> {
  const entries = await withZip(file, (zip) => Array.fromAsync(zip.eachEntry()));
  const names = await namesOf(entries);
  return entries
    .map((entry, at) => ({
      name: names[at]!,
      size: entry.uncompressedSize,
      read: () => chunksFrom(contentOf(entry, names[at]!), file, entry.compressedSize),
    }))
    .filter(({ name }) => !name.endsWith('/'));
}
