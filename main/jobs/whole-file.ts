import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';

export const draftOf = (file: string, draftName: string): string =>
  path.join(path.dirname(file), `.${path.basename(file)}.${draftName}.partial`);

interface Placing {
  /** A job names its drafts, so that one left by a kill is written over when it resumes. */
  readonly draftName?: string;
  /** May throw, and then nothing is placed. */
  readonly beforePlacing?: () => void;
}

/** The file appears under its name only when it is whole. */
export async function writeWholeFile(
  file: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  { draftName = randomUUID().slice(0, 8), beforePlacing }: Placing = {},
): Promise<void> {
  const draft = draftOf(file, draftName);
  await mkdir(path.dirname(file), { recursive: true });
  try {
    await pipeline(chunks, createWriteStream(draft, { flush: true, highWaterMark: 1024 * 1024 }));
    beforePlacing?.();
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
