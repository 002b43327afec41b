import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { excerpt, Failure, type Problem } from '../../../common/problems.ts';
import { LIMITS } from '../../datastore/limits.ts';
import { makeValue, type Value } from '../../datastore/values.ts';

/** With a hash after it, a name stays under the 255 bytes that file systems take. */
const MAX_STEM_BYTES = 160;
const MAX_EXTENSION_BYTES = 20;
const WINDOWS_DEVICE = /^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))/i;

function isInside(folder: string, file: string): boolean {
  const route = path.relative(folder, file);
  return route.split(path.sep)[0] !== '..' && !path.isAbsolute(route);
}

/** `folder` is a real path. Links are followed only as far as they stay inside it. */
export function readBlobFile(folder: string, name: string): Uint8Array | Problem {
  const outside: Problem = { code: 'blobOutside', name: excerpt(name), folder };
  const named = path.resolve(folder, name.replaceAll('\\', '/'));
  if (!isInside(folder, named)) return outside;
  try {
    const file = fs.realpathSync.native(named);
    if (!isInside(folder, file)) return outside;
    const stats = fs.statSync(file);
    if (!stats.isFile()) return { code: 'notAFile', file: named };
    return stats.size > LIMITS.unindexedValue
      ? { code: 'valueTooLong', limit: LIMITS.unindexedValue }
      : fs.readFileSync(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === 'ENOENT'
      ? { code: 'fileMissing', file: named }
      : { code: 'fileUnreadable', file: named, detail: message };
  }
}

const cutTo = (text: string, bytes: number): string =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);

/** One part of a path, as every system takes it. It is never hidden, and so never . or .. either. */
function safeName(wanted: string): string {
  const { name, ext } = path.posix.parse(wanted.replace(/[\p{Cc}\p{Bidi_Control}<>:"/\\|?*]/gu, '_'));
  const short = cutTo(name, MAX_STEM_BYTES) + cutTo(ext, MAX_EXTENSION_BYTES);
  return short.replace(/^[.\s]|[.\s]$/g, '_').replace(WINDOWS_DEVICE, '_');
}

export function blobFileName(wanted: string, bytes: Uint8Array): string {
  const parts = wanted.split('/');
  // Where a property that names it is empty, there may be only an extension.
  const file = parts.pop()!.replace(/^(?=(?:\.\w+)?$)/, () => hash('sha1', bytes));
  return [...parts, file].map(safeName).filter(Boolean).join('/');
}

function makeSubfolders(folder: string, names: readonly string[]): string {
  fs.mkdirSync(folder, { recursive: true });
  return names.reduce((parent, name) => {
    const child = path.join(parent, name);
    if (fs.lstatSync(child, { throwIfNoEntry: false })?.isSymbolicLink())
      throw new Failure({ code: 'blobOutside', name: names.join('/'), folder });
    fs.mkdirSync(child, { recursive: true });
    return child;
  }, folder);
}

/** False if something else has the name. The file appears only when it is whole. */
function place(file: string, bytes: Uint8Array): boolean {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (stats) return stats.isFile() && stats.size === bytes.length && fs.readFileSync(file).equals(bytes);
  // The same name each time, so that a resumed job clears away what a kill has left.
  const draft = path.join(path.dirname(file), `.${hash('sha1', bytes)}.partial`);
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, bytes, { flag: 'wx' });
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  return true;
}

/**
 * Writes a blob unless it is there already, and returns its name inside the folder. Nothing is written over: where
 * other content has the name, the blob's hash is added to it.
 */
export function writeBlobFile(folder: string, wanted: string, bytes: Uint8Array): string {
  const subfolders = blobFileName(wanted, bytes).split('/');
  const first = subfolders.pop()!;
  const parent = makeSubfolders(folder, subfolders);
  const { name, ext } = path.parse(first);
  const placed = [first, `${name}-${hash('sha1', bytes)}${ext}`].find((each) => place(path.join(parent, each), bytes));
  if (placed === undefined) throw new Failure({ code: 'blobNameTaken', file: path.join(parent, first) });
  return [...subfolders, placed].join('/');
}

/**
 * Exchanges a blob's content for its file's name, or back, and keeps its flags. An empty blob has no file. A list's
 * items are exchanged only under a rule that says it is a list.
 */
export function exchangeBlobs(
  value: Value,
  isList: boolean,
  exchange: (bytes: Uint8Array) => Uint8Array | Problem,
): Value | Problem {
  if (value.type === 'array' && isList) {
    const items = value.value.map((item) => exchangeBlobs(item, false, exchange));
    return items.find((item) => 'code' in item) ?? makeValue('array', items as Value[], value.indexed, value.meaning);
  }
  if (value.type !== 'blob' || value.value.length === 0) return value;
  const bytes = exchange(value.value);
  return 'code' in bytes ? bytes : makeValue('blob', bytes, value.indexed, value.meaning);
}
