// What a managed export says of itself: an overall file points to one file for each part, which names its data files.
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { Failure } from '../../../common/problems.ts';
import { stampOf } from '../input.ts';
import { Message } from './message.ts';
import { logBlocks } from './record-log.ts';

const OVERALL = '.overall_export_metadata';
const OF_PART = '.export_metadata';
/** A part's metadata lies two folders down, and the export itself may be in a folder of its own. */
const SEARCH_DEPTH = 3;
const MAX_METADATA_BYTES = 64 * 1024 * 1024;

const POINTERS = 1;
const POINTER = { spec: 1, path: 2, entities: 3 } as const;
const SPEC = { kindType: 1, kind: 2, namespaceType: 3, namespace: 4 } as const;
const ONE_KIND = 1;
const ALL_NAMESPACES = 3;
const KIND_INFOS = 2;
const KIND_INFO = { kind: 1, files: 2 } as const;

export interface ExportPart {
  /** Each is undefined where the part may hold any. */
  readonly kind: string | undefined;
  readonly namespace: string | undefined;
  /** Known only from the overall file. */
  readonly entities: number | undefined;
  /** Looked for only when asked, so that the folders of kinds that are not wanted need not be there. */
  dataFiles(): Promise<string[]>;
}

function decoded<Result>(file: string, decode: () => Result): Result {
  try {
    return decode();
  } catch {
    throw new Failure({ code: 'backupDamaged', file, offset: 0 });
  }
}

/** A file that `metadata` names. It must be in the same folder or below it, even when links are followed. */
async function fileNamedBy(metadata: string, name: string): Promise<string> {
  const folder = await realpath(path.dirname(metadata));
  const isInside = (file: string): boolean => file.startsWith(path.join(folder, path.sep));
  const file = path.resolve(folder, name);
  if (isInside(file)) {
    const real = await realpath(file).catch(() => undefined);
    if (real === undefined) throw new Failure({ code: 'exportFileMissing', file });
    if (isInside(real)) return file;
  }
  throw new Failure({ code: 'exportLeadsOutside', file: metadata, name });
}

async function checkSize(file: string): Promise<void> {
  if ((await stampOf(file)).size > MAX_METADATA_BYTES) throw new Failure({ code: 'backupDamaged', file, offset: 0 });
}

async function partDescribedBy(file: string): Promise<ExportPart> {
  await checkSize(file);
  const bytes = await readFile(file);
  const infos = decoded(file, () =>
    Message.of(bytes)
      .messages(KIND_INFOS)
      .map((info) => ({ kind: info.text(KIND_INFO.kind), names: info.texts(KIND_INFO.files) })),
  );
  if (infos.length === 0) throw new Failure({ code: 'backupCutOff', file, offset: bytes.length });
  const { kind } = infos[0]!;
  return {
    kind: infos.length === 1 && kind && kind !== '__all__' ? kind : undefined,
    namespace: undefined,
    entities: undefined,
    dataFiles: () => Array.fromAsync(new Set(infos.flatMap(({ names }) => names)), (name) => fileNamedBy(file, name)),
  };
}

async function partsListedIn(file: string): Promise<ExportPart[]> {
  await checkSize(file);
  const records: Buffer[] = [];
  for await (const block of logBlocks(file)) for (const { bytes } of block.records) records.push(bytes);
  const [version, ...lists] = records;
  if (lists.length === 0) throw new Failure({ code: 'backupCutOff', file, offset: 0 });
  if (version!.toString() !== '3') throw new Failure({ code: 'notAnExport', file });
  const partOf = (pointer: Message): ExportPart => {
    const spec = pointer.message(POINTER.spec);
    const name = pointer.text(POINTER.path) ?? '';
    const entities = pointer.integer(POINTER.entities);
    const isOneNamespace = (spec?.integer(SPEC.namespaceType) ?? ALL_NAMESPACES) !== ALL_NAMESPACES;
    return {
      kind: spec?.integer(SPEC.kindType) === ONE_KIND ? spec.text(SPEC.kind) : undefined,
      namespace: isOneNamespace ? (spec!.text(SPEC.namespace) ?? '') : undefined,
      entities: entities === undefined ? undefined : Number(entities),
      dataFiles: async () => (await partDescribedBy(await fileNamedBy(file, name))).dataFiles(),
    };
  };
  return decoded(file, () => lists.flatMap((list) => Message.of(list).messages(POINTERS)).map(partOf));
}

/** The metadata files nearest the top of the folders. */
async function metadataIn(folders: readonly string[], depth: number): Promise<string[]> {
  const entries = (
    await Array.fromAsync(folders, (folder) => readdir(folder, { withFileTypes: true }).catch(() => []))
  ).flat();
  const pathsOf = (some: typeof entries): string[] =>
    some.map(({ parentPath, name }) => path.join(parentPath, name)).toSorted();
  for (const ending of [OVERALL, OF_PART]) {
    const found = entries.filter(
      (entry) => entry.isFile() && entry.name.endsWith(ending) && !entry.name.startsWith('._'),
    );
    if (found.length > 0) return pathsOf(found);
  }
  return depth === 0 ? [] : metadataIn(pathsOf(entries.filter((entry) => entry.isDirectory())), depth - 1);
}

/** `place` is a metadata file, or a folder that holds one export or some parts of one. */
export async function partsOfExport(place: string): Promise<ExportPart[]> {
  const files = (await stat(place)).isDirectory() ? await metadataIn([place], SEARCH_DEPTH) : [place];
  if (files[0]?.endsWith(OF_PART)) return Array.fromAsync(files, partDescribedBy);
  if (!files[0]?.endsWith(OVERALL)) throw new Failure({ code: 'notAnExport', file: place });
  if (files.length > 1)
    throw new Failure({
      code: 'severalExports',
      file: place,
      choices: files.map((file) => path.relative(place, file)),
    });
  return partsListedIn(files[0]);
}
