import { KEY_COLUMN } from '../../common/mapping.ts';
import type { Layout } from '../../common/reading.ts';
import { excerpt } from '../../common/problems.ts';
import { hasCells, type InputRecord, sortAt } from '../formats/records.ts';
import { sortedTraitsOf, TRAIT, traitsOf } from './traits.ts';

/** The cells of a column that have the same traits, and the first of them. */
export interface Tally {
  count: number;
  readonly line: number;
  readonly value: string;
}

/** A column's cells that are not empty, by their traits. */
export type ColumnProfile = Map<number, Tally>;

/** Profiles of blocks add up to exactly the profile of the file, however it was cut. */
export interface Profile {
  rows: number;
  emptyRows: number;
  unreadableRows: number;
  readonly columns: readonly ColumnProfile[];
}

export function profileRecords(
  records: Iterable<InputRecord>,
  lines: Uint32Array,
  { columns: names }: Pick<Layout, 'columns'>,
): Profile {
  const columnCount = names.length;
  // Only Longshore's own files have a key column, and JSON in any other file is just JSON.
  const holdsTypedCells = names.includes(KEY_COLUMN);
  const columns = Array.from({ length: columnCount }, (): ColumnProfile => new Map());
  const profile: Profile = { rows: 0, emptyRows: 0, unreadableRows: 0, columns };
  for (const record of records) {
    const line = lines[profile.rows + profile.emptyRows]!;
    profile[record === null ? 'emptyRows' : 'rows']++;
    if (!hasCells(record)) {
      if (record !== null) profile.unreadableRows++;
      continue;
    }
    for (let column = 0; column < columnCount; column++) {
      const cell = record[column]!;
      if (cell === '') continue;
      const traits = record.sorts
        ? sortedTraitsOf(cell, sortAt(record, column), holdsTypedCells)
        : traitsOf(cell, holdsTypedCells);
      const tally = columns[column]!.get(traits);
      if (tally) tally.count++;
      else columns[column]!.set(traits, { count: 1, line, value: excerpt(cell) });
    }
  }
  return profile;
}

/** `later` must come after everything already in `profile`. */
export function addProfile(profile: Profile, later: Profile): void {
  profile.rows += later.rows;
  profile.emptyRows += later.emptyRows;
  profile.unreadableRows += later.unreadableRows;
  for (const [column, tallies] of later.columns.entries()) {
    for (const [traits, tally] of tallies) {
      const earlier = profile.columns[column]!.get(traits);
      if (earlier) earlier.count += tally.count;
      else profile.columns[column]!.set(traits, tally);
    }
  }
}

/** The cells that are neither blank nor typed and that pass `test`; undefined if there are none. */
export function cellsWhere(column: ColumnProfile, test: (traits: number) => boolean): Tally | undefined {
  const tallies = [...column].flatMap(([traits, tally]) =>
    traits !== TRAIT.blank && traits !== TRAIT.typed && test(traits) ? [tally] : [],
  );
  return tallies[0] && { ...tallies[0], count: tallies.reduce((total, { count }) => total + count, 0) };
}

export const cellsWith = (column: ColumnProfile, trait: number): Tally | undefined =>
  cellsWhere(column, (traits) => (traits & trait) !== 0);

export const cellsWithout = (column: ColumnProfile, trait: number): Tally | undefined =>
  cellsWhere(column, (traits) => (traits & trait) === 0);
