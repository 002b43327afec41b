import { createHash } from 'node:crypto';
import { type FileHandle, open, stat } from 'node:fs/promises';
import { Failure } from '../../common/problems.ts';

/** A file's content, known quickly by size and time and surely by the hashes of its blocks. */
export interface Fingerprint {
  readonly size: number;
  readonly modified: number;
  readonly hashes: readonly string[];
}

const HASHED_BLOCK_BYTES = 4 * 1024 * 1024;

export type Stamp = Omit<Fingerprint, 'hashes'>;

export async function stampOf(file: string): Promise<Stamp> {
  const stats = await stat(file).catch((error: NodeJS.ErrnoException) => {
    throw new Failure(
      error.code === 'ENOENT' ? { code: 'fileMissing', file } : { code: 'fileUnreadable', file, detail: error.message },
    );
  });
  if (!stats.isFile()) throw new Failure({ code: 'notAFile', file });
  return { size: stats.size, modified: stats.mtimeMs };
}

/** Undefined for a folder, a database's URL or a file that is missing. */
export const stampIfFile = (place: string): Promise<Stamp | undefined> => stampOf(place).catch(() => undefined);

export const sameStamp = (a: Stamp, b: Stamp): boolean => a.size === b.size && a.modified === b.modified;

export async function openInput(file: string): Promise<FileHandle> {
  await stampOf(file);
  return open(file).catch((error: Error) => {
    throw new Failure({ code: 'fileUnreadable', file, detail: error.message });
  });
}

/** Up to `length` bytes; fewer only at the end of the file. */
export async function readAt(input: FileHandle, offset: number, length: number): Promise<Buffer<ArrayBuffer>> {
  const bytes = Buffer.allocUnsafeSlow(length);
  let filled = 0;
  while (filled < length) {
    const { bytesRead } = await input.read(bytes, filled, length - filled, offset + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}

/** The whole file in order. Each chunk is overwritten by the next. */
export async function* chunksOf(file: string, chunkBytes: number): AsyncGenerator<Buffer> {
  await using input = await openInput(file);
  const bytes = Buffer.allocUnsafeSlow(chunkBytes);
  for (let read; (read = (await input.read(bytes)).bytesRead) > 0;) yield bytes.subarray(0, read);
}

async function* hashesOf(file: string): AsyncGenerator<string> {
  for await (const chunk of chunksOf(file, HASHED_BLOCK_BYTES)) yield createHash('sha1').update(chunk).digest('base64');
}

export async function fingerprintOf(file: string): Promise<Fingerprint> {
  return { ...(await stampOf(file)), hashes: await Array.fromAsync(hashesOf(file)) };
}

/** The fingerprint brought up to date, if the file still has the same content; else a failure that names it. */
export async function confirmUnchanged(file: string, known: Fingerprint): Promise<Fingerprint> {
  const stamp = await stampOf(file);
  if (sameStamp(stamp, known)) return known;
  const changed = new Failure({ code: 'inputChanged', file });
  if (stamp.size !== known.size) throw changed;
  let block = 0;
  for await (const hash of hashesOf(file)) if (hash !== known.hashes[block++]) throw changed;
  return { ...known, ...stamp };
}
