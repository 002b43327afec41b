import path from 'node:path';
import { withSourcesStored } from '../../../common/derived.ts';
import { isDatabaseUrl } from '../../../common/formats.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Detection, Layout, Reading } from '../../../common/reading.ts';
import { partitionOf, type Target } from '../../../common/target.ts';
import { release } from '../../datastore/wire/release.ts';
import { detectLayout } from '../../formats/detect.ts';
import { dataFileOf, firstBlock, readerFor } from '../../formats/index.ts';
import { stampIfFile, stampOf } from '../../formats/input.ts';
import { type Block, hasCells, type InputRecord } from '../../formats/records.ts';
import { checkTranslated } from '../../mapping/bulkloader/running.ts';
import { nameFinder, unmappedColumns } from '../../mapping/columns.ts';
import { compile, type Conversion } from '../../mapping/compile.ts';
import type { Attached } from '../../mapping/conversions/attached.ts';
import { habitsOf } from '../../mapping/habits.ts';
import { hasPath } from '../../mapping/paths.ts';
import { addProfile, type Profile, profileRecords } from '../../mapping/profile.ts';
import { isStrayColumn } from '../../mapping/propose.ts';
import { runOnThreads, threadsFor, warmUpFor } from '../threads/pool.ts';
import { newScratchFile } from './scratch.ts';

/** A file whose layout is known, with its first block read. */
export interface OpenedFile {
  readonly file: string;
  /** Of the file that holds the records. */
  readonly size: number;
  readonly reading: Reading;
  readonly layout: Layout;
  readonly firstRecords: readonly { line: number; record: InputRecord }[];
  readonly firstRows: readonly (readonly string[])[];
  readonly firstProfile: Profile;
  /** The share of the file's data that the first block is. */
  readonly firstShare: number;
}

/** Tried in turn, until the block has enough records for a preview. */
const FIRST_BLOCK_BYTES = [128 * 1024, 2 * 1024 * 1024];
const FIRST_RECORDS = 20;

export type OnProgress = (fraction: number) => void;

const placeOf = (given: string): string => (isDatabaseUrl(given) ? given : path.resolve(given));

/** With `headOnly` it answers at once, from the start of the input. */
export function detectInput(
  given: string,
  reading: Reading,
  headOnly: boolean,
  onProgress?: OnProgress,
): Promise<Detection> {
  return detectLayout(placeOf(given), reading, { headOnly, onProgress, newFile: newScratchFile });
}

/** Fails if there is any doubt of how to read the input. */
export async function openFile(given: string, reading: Reading = {}, onProgress?: OnProgress): Promise<OpenedFile> {
  warmUpFor((await stampIfFile(given))?.size ?? 0);
  const { layout, doubt } = await detectInput(given, reading, false, onProgress);
  if (doubt) throw new Failure(doubt);
  return openAs(given, reading, layout);
}

export async function openAs(given: string, reading: Reading, layout: Layout): Promise<OpenedFile> {
  const file = placeOf(given);
  const { size } = await stampOf(dataFileOf(file, layout));
  let block: Block | undefined;
  for (const bytes of FIRST_BLOCK_BYTES) {
    block = await firstBlock(file, layout, undefined, bytes);
    if (!block || block.end === size || block.lines.length >= FIRST_RECORDS) break;
  }
  const records = block ? [...readerFor(layout).parse(block, layout)] : [];
  const lines = block?.lines ?? new Uint32Array();
  const firstShare = block ? (block.end - layout.dataStart.offset) / (size - layout.dataStart.offset) : 1;
  const firstRecords = records.map((record, at) => ({ line: lines[at]!, record }));
  const firstProfile = profileRecords(records, lines, layout);
  return { file, size, reading, layout, firstRecords, firstRows: records.filter(hasCells), firstProfile, firstShare };
}

/** `onProgress` may throw, to give up. */
export async function profileFile(
  { file, size, layout, firstProfile, firstShare }: OpenedFile,
  onProgress?: OnProgress,
): Promise<Profile> {
  if (firstShare === 1) return firstProfile;
  const profile = profileRecords([], new Uint32Array(), layout);
  for await (const [block, part] of runOnThreads(
    'profile',
    { layout },
    readerFor(layout).blocks(file, layout),
    threadsFor(size),
  )) {
    release(block.bytes);
    addProfile(profile, part);
    onProgress?.(block.end / size);
  }
  return profile;
}

/** Fits a mapping to the file's columns, or fails with what stands in the way. */
export function conversionFor(opened: OpenedFile, given: Mapping, target: Target, attached?: Attached): Conversion {
  const mapping = withSourcesStored(given);
  const { layout, firstProfile, reading } = opened;
  const conversion = {
    mapping,
    columns: layout.columns,
    habits: habitsOf(firstProfile, layout, reading),
    partition: partitionOf(target),
    attached,
    ...((layout.format === 'json' || layout.format === 'ndjson') && { nests: true }),
  };
  checkTranslated(mapping, layout.columns, attached);
  compile(conversion);
  const find = nameFinder(layout.columns);
  // Only where the first block is the whole file can an unnamed column be known to be empty.
  const isStray = (name: string): boolean =>
    isStrayColumn(name, opened.firstShare === 1 ? firstProfile.columns[find(name)!] : undefined);
  const unmapped = unmappedColumns(mapping, layout.columns).filter((name) => !isStray(name));
  if (unmapped.length > 0) throw new Failure({ code: 'unmappedColumns', columns: unmapped });
  return conversion;
}

/** A path that no record has is a missing column. The file is read only until each has been seen. */
export async function confirmPaths({ file, layout, reading }: OpenedFile, conversion: Conversion): Promise<void> {
  if (!conversion.nests) return;
  const { columns } = layout;
  const optional = new Set(reading.optionalColumns);
  let unseen = compile(conversion).paths.filter(
    ({ name, column }) => !optional.has(name) && !optional.has(columns[column]!),
  );
  if (unseen.length === 0) return;
  const reader = readerFor(layout);
  for await (const block of reader.blocks(file, layout)) {
    for (const record of reader.parse(block, layout)) {
      if (hasCells(record)) unseen = unseen.filter((each) => !hasPath(record, each));
      if (unseen.length === 0) return;
    }
  }
  throw new Failure({ code: 'missingColumns', missing: unseen.map(({ name }) => name), present: columns.slice(0, 20) });
}
