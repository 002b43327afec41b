import type { PropertyType } from '../../common/mapping.ts';
import type { Reading } from '../../common/reading.ts';
import type { Writing } from '../../common/writing.ts';
import type { Cells, Sort } from './records.ts';

export interface Column {
  readonly name: string;
  /** What its cells spell, but for any that are in Datastore's own JSON. */
  readonly type: PropertyType;
}

/** What is being written. It survives JSON, so that a thread can hold it. */
export interface Table {
  readonly kind: string;
  readonly columns: readonly Column[];
  readonly writing: Writing;
}

/** What a format can hold. Cells are spelled to suit it, so that they are read back as they were. */
export interface Capacity {
  /** The sorts of cell that it tells apart. Any other cell is given to it as `loose`. */
  readonly sorts: readonly Sort[];
  /** Characters that it has no way to write. A value with one is given in Datastore's own JSON, which escapes it. */
  readonly unfit?: RegExp;
  /** In UTF-16 code units. An entity with a longer cell is rejected. */
  readonly maxCellLength?: number;
  readonly maxColumns?: number;
  /** It escapes what its encoding lacks. Otherwise an entity with such a character is rejected. */
  readonly escapes?: boolean;
}

export interface Written {
  readonly bytes: Uint8Array;
  readonly rows: number;
}

export interface Writer {
  capacity(writing: Writing): Capacity;
  /** Throws a `Failure` if the table cannot be written as asked. What it returns runs on any thread, in any order. */
  encoder(table: Table): (rows: readonly Cells[]) => Uint8Array;
  /** The whole file, around the encoder's results in order. Some of those may have no rows. */
  file(table: Table, runs: AsyncIterable<Written>): AsyncIterable<Uint8Array>;
  /** What reads the file back with no doubt; undefined if nothing can. */
  readBack(table: Table): Reading | undefined;
}
