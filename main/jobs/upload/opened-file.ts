import path from 'node:path';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Layout, Reading } from '../../../common/reading.ts';
import { partitionOf, type Target } from '../../../common/target.ts';
import { certainLayout, firstBlock, readerFor } from '../../formats/index.ts';
import { stampOf } from '../../formats/input.ts';
import { hasCells, type InputRecord } from '../../formats/records.ts';
import { nameFinder, unmappedColumns } from '../../mapping/columns.ts';
import { compile, type Conversion } from '../../mapping/compile.ts';
import { habitsOf } from '../../mapping/habits.ts';
import { addProfile, type Profile, profileRecords } from '../../mapping/profile.ts';
import { isStrayColumn } from '../../mapping/propose.ts';
import { runOnThreads, threadsFor } from '../threads/pool.ts';

/** A file whose layout is known, with its first block read. */
export interface OpenedFile {
  readonly file: string;
  readonly size: number;
  readonly reading: Reading;
  readonly layout: Layout;
  readonly firstRecords: readonly { line: number; record: InputRecord }[];
  readonly firstRows: readonly (readonly string[])[];
  readonly firstProfile: Profile;
  /** The share of the file's data that the first block is. */
  readonly firstShare: number;
}

const FIRST_BLOCK_BYTES = 128 * 1024;

export type OnProgress = (fraction: number) => void;

export async function openFile(given: string, reading: Reading = {}, knownLayout?: Layout): Promise<OpenedFile> {
  const file = path.resolve(given);
  const layout = knownLayout ?? (await certainLayout(file, reading));
  const { size } = await stampOf(file);
  const block = await firstBlock(file, layout, undefined, FIRST_BLOCK_BYTES);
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
    addProfile(profile, part);
    onProgress?.(block.end / size);
  }
  return profile;
}

/** Fits a mapping to the file's columns, or fails with what stands in the way. */
export function conversionFor(opened: OpenedFile, mapping: Mapping, target: Target): Conversion {
  const { layout, firstProfile, reading } = opened;
  const conversion = {
    mapping,
    columns: layout.columns,
    habits: habitsOf(firstProfile, layout, reading),
    partition: partitionOf(target),
  };
  compile(conversion);
  const find = nameFinder(layout.columns);
  // Only where the first block is the whole file can an unnamed column be known to be empty.
  const isStray = (name: string): boolean =>
    isStrayColumn(name, opened.firstShare === 1 ? firstProfile.columns[find(name)!] : undefined);
  const unmapped = unmappedColumns(mapping, layout.columns).filter((name) => !isStray(name));
  if (unmapped.length > 0) throw new Failure({ code: 'unmappedColumns', columns: unmapped });
  return conversion;
}
