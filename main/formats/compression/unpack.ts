import path from 'node:path';
import { COMPRESSED, formatNamed } from '../../../common/formats.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import type { Part, Reading } from '../../../common/reading.ts';
import { openInput, readAt, stampOf } from '../input.ts';
import { type Chunk, chunksFrom, type Decompressor } from './chunks.ts';

/** The content of a compressed file. Nothing is held open but while `chunks` is being iterated. */
export interface Packed {
  /** The inner file's name, without its folders. It says the format. */
  readonly name: string;
  readonly parts?: readonly Part[] | undefined;
  readonly doubt?: Problem | undefined;
  /** Throws a `Failure` where the file is cut off or damaged, after yielding what came before. */
  readonly chunks: AsyncIterable<Chunk>;
}

const STREAMS: readonly { signature: RegExp; load: () => Promise<Decompressor> }[] = [
  { signature: /^\x1f\x8b/, load: async () => (await import('./gzip.ts')).gunzip },
  { signature: /^BZh[1-9](?:1AY&SY|\x17rE8P\x90)/, load: async () => (await import('./bzip2.ts')).bunzip2 },
  { signature: /^(?:\x28\xb5\x2f\xfd|[P-_]\x2a\x4d\x18)/, load: async () => (await import('./zstd.ts')).unzstd },
];
const SIGNATURE_BYTES = 10;
const SIGNATURES = ['\x1f\x8b', 'BZh91AY&SY', '\x28\xb5\x2f\xfd', 'PK\x03\x04'];
const ZIP = /^PK(?:\x03\x04|\x05\x06)/;
/** xz, 7-Zip and RAR. */
const OTHER_PACKING = /^(?:\xfd7zXZ\0|7z\xbc\xaf\x27\x1c|Rar!\x1a\x07)/;

/** What an operating system leaves in an archive. */
const LITTER = /(?:^|\/)(?:__MACOSX\/|\._|(?:\.DS_Store|Thumbs\.db|desktop\.ini)$)/;
const NOTES = /(?:^|\/)(?:read ?me|licen[cs]e|notice|copying)[^/]*$/i;
/** Office and OpenDocument files are zips too. */
const DOCUMENT_PARTS = new Set(['[Content_Types].xml', 'mimetype']);

/** Whether so few bytes could be the start of a compressed file. */
const isCutSignature = (opening: string): boolean =>
  SIGNATURES.some((signature) => signature.startsWith(opening.replace(/(?<=^BZh)[1-9]/, '9')));

const baseName = (member: string): string => path.posix.basename(member);

/** Undefined if the file is not compressed, whatever its name. */
export async function openPacked(file: string, reading: Reading): Promise<Packed | undefined> {
  await using input = await openInput(file);
  const opening = (await readAt(input, 0, SIGNATURE_BYTES)).toString('latin1');
  if (opening.length < SIGNATURE_BYTES && COMPRESSED.test(file) && isCutSignature(opening))
    throw new Failure({ code: 'packedCutOff', file, unpacked: 0 });
  if (ZIP.test(opening)) return await openMember(file, reading);
  if (OTHER_PACKING.test(opening)) throw new Failure({ code: 'unknownPacking', file });
  const decompress = await STREAMS.find(({ signature }) => signature.test(opening))?.load();
  if (!decompress) return undefined;
  const { size } = await stampOf(file);
  return {
    name: path.basename(file).replace(COMPRESSED, ''),
    chunks: { [Symbol.asyncIterator]: () => chunksFrom(decompress, file, size) },
  };
}

async function openMember(file: string, { member, format }: Reading): Promise<Packed | undefined> {
  const all = await (await import('./zip.ts')).membersOf(file);
  if (all.some(({ name }) => DOCUMENT_PARTS.has(name))) return undefined;
  const members = all.filter(({ name }) => !LITTER.test(name));
  const choices = members.map(({ name }) => name);
  if (members.length === 0) throw new Failure({ code: 'emptyFile', file });

  const data = members.filter(({ name }) => formatNamed(name) !== undefined && !NOTES.test(name));
  const asked = data.filter(({ name }) => formatNamed(name) === format);
  // macOS stores accents apart from their letters.
  const named = (nameOf: (name: string) => string): typeof members =>
    members.filter(({ name }) => nameOf(name).normalize() === member?.normalize());
  const likely = (member === undefined ? [asked, data, members] : [named(String), named(baseName)]).find(
    (some) => some.length > 0,
  );
  if (!likely) throw new Failure({ code: 'noSuchMember', file, member: member!, choices });
  const chosen = likely[0]!;
  return {
    name: baseName(chosen.name),
    parts: [{ option: 'member', chosen: likely.length > 1 ? [] : [chosen.name], choices }],
    doubt: likely.length > 1 ? { code: 'memberDoubt', file, choices: likely.map(({ name }) => name) } : undefined,
    chunks: { [Symbol.asyncIterator]: () => chosen.read() },
  };
}
