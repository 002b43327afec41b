import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

/** A zip of the given files. A name that ends in a slash is a folder. */
export function zipOf(files: Record<string, string | Uint8Array>, options: { compress?: boolean } = {}) {
  const zip = new ZipFile();
  for (const [name, content] of Object.entries(files)) {
    if (name.endsWith('/')) zip.addEmptyDirectory(name);
    else zip.addBuffer(Buffer.from(content), name, { mtime: new Date(2020, 0), ...options });
  }
  zip.end();
  return buffer(zip.outputStream);
}
