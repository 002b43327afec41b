// App Engine's spelling of a key: a proto2 Reference in URL-safe base64. Its project may have a prefix such as `s~`.
import type { PathElement } from '../../common/key-path.ts';
import type { Key } from './values.ts';
import { WireReader } from './wire/reader.ts';
import { WireWriter } from './wire/writer.ts';

const TAG = {
  app: 0x6a,
  path: 0x72,
  namespace: 0xa2,
  database: 0xba,
  open: 0x0b,
  close: 0x0c,
  kind: 0x12,
  id: 0x18,
  name: 0x22,
};

export function urlsafeKey({ partition, path }: Key): string {
  const writer = new WireWriter();
  writer.text(TAG.app, partition.project);
  const start = writer.open(TAG.path);
  for (const { kind, id = 0 } of path) {
    writer.raw(Uint8Array.of(TAG.open));
    writer.text(TAG.kind, kind);
    if (typeof id === 'string') writer.text(TAG.name, id);
    else writer.integer(TAG.id, id);
    writer.raw(Uint8Array.of(TAG.close));
  }
  writer.close(start);
  if (partition.namespace) writer.text(TAG.namespace, partition.namespace);
  if (partition.database) writer.text(TAG.database, partition.database);
  return writer.finish().toString('base64url');
}

export function parseUrlsafeKey(text: string): Key | undefined {
  const digits = text.trim().replace(/={1,2}$/, '');
  const reader = new WireReader(Buffer.from(digits, 'base64url'));
  const partition = { project: '', database: '', namespace: '' };
  const path: PathElement[] = [];
  try {
    while (reader.position < reader.bytes.length) {
      const tag = reader.uint();
      if (tag === TAG.path) reader.enter();
      else if (tag === TAG.app) partition.project = reader.text();
      else if (tag === TAG.namespace) partition.namespace = reader.text();
      else if (tag === TAG.database) partition.database = reader.text();
      else if (tag === TAG.kind) {
        const kind = reader.text();
        path.push({ kind, id: reader.uint() === TAG.name ? reader.text() : reader.integer() });
      }
    }
  } catch {
    return undefined;
  }
  // Whatever was passed over or misread shows when the key is spelled again.
  return path.length > 0 && urlsafeKey({ partition, path }) === digits ? { partition, path } : undefined;
}
