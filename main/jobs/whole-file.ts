import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

/** The file appears under its name only when it is whole. */
export async function writeWholeFile(
  file: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = path.join(path.dirname(file), `.${path.basename(file)}.${randomUUID().slice(0, 8)}.partial`);
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await pipeline(chunks, createWriteStream(draft, { flush: true, highWaterMark: 1024 * 1024 }));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
