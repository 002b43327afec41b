import { decodeEntity } from '../datastore/wire/decode.ts';
import { formatConfig, KindStudy } from '../mapping/bulkloader/generate.ts';
import { type Link, readPages } from './reads.ts';
import { writeWholeFile } from './whole-file.ts';

const PAGE_SIZE = 500;

interface Creating {
  readonly file: string;
  readonly kinds: readonly string[];
  /** The most to read of each kind. */
  readonly sample?: number | undefined;
  /** May throw, to give up. */
  readonly onRead: (read: number) => void;
}

/** Writes a bulkloader.yaml, and returns how many entities it was made from. */
export async function createConfig(link: Link, { file, kinds, sample = Infinity, onRead }: Creating): Promise<number> {
  const studies = kinds.map((kind) => new KindStudy(kind, link.store.partition));
  let read = 0;
  for (const study of studies) {
    for await (const page of readPages(link, { kind: study.kind, limit: sample }, PAGE_SIZE)) {
      for (const entity of page) study.add(decodeEntity(entity));
      onRead((read += page.length));
    }
  }
  await writeWholeFile(file, [Buffer.from(formatConfig(studies, sample))]);
  return read;
}
