// The formats that can only be read from start to end. Each is read once, into a staged file that can be cut anywhere.
import type { Encoding } from '../../common/encodings.ts';
import type { PropertyType } from '../../common/mapping.ts';
import type { Problem } from '../../common/problems.ts';
import type { Detection, Part, Reading } from '../../common/reading.ts';
import type { Reader } from './records.ts';

export interface SourceCells {
  readonly cells: readonly string[];
  /** One character of `SORT` for each cell. */
  readonly sorts: string;
  /** Each cell's place among the source's `columns`, unless they are the first ones in order. The rest are absent. */
  readonly places?: readonly number[] | undefined;
}

export interface SourceRow {
  /** Where a person would look for it: its line, or its row in a sheet or a table. */
  readonly line: number;
  /** The record as the source has it, for the rejects file, which is given it in UTF-8. */
  readonly raw: string;
  readonly content: SourceCells | Problem | null;
}

export interface RowBatch {
  readonly rows: readonly SourceRow[];
  /** How much of the source has been read, from 0 to 1. */
  readonly fraction: number;
}

/** All but `batches` is looked at only once they have been read, so it may be filled in on the way. */
export interface RowSource extends Partial<Pick<Detection, 'doubt' | 'readings' | 'firstRows'>> {
  /** Throws a `Failure` where the source is cut off or corrupt, after yielding every whole record before that. */
  readonly batches: AsyncIterable<RowBatch>;
  /** Its checksum comes last, so the records before a failure cannot be trusted. */
  readonly isCheckedLast?: boolean;
  /** Distinct. New ones are added at the end. */
  readonly columns: readonly string[];
  /** What the source itself declares of each column. */
  readonly types?: readonly (PropertyType | undefined)[] | undefined;
  readonly encoding?: Encoding | undefined;
  readonly headerRow?: number | undefined;
  readonly parts?: readonly Part[] | undefined;
  /** A better name for the kind than the file's, such as that of a table. */
  readonly name?: string | undefined;
  /** The reader's own note of what it needs to write a rejects file. */
  readonly frame?: string | undefined;
}

export interface RowReader extends Pick<Reader, 'rejectsFile'> {
  /** `place` is an uncompressed file or a database's URL. With `headOnly`, only the first batches will be taken. */
  open(place: string, reading: Reading, headOnly: boolean): Promise<RowSource>;
}

/** A source of whole entities, as lines of Datastore's own JSON. */
export interface EntitySource {
  /** Throws as `RowSource.batches` does. */
  readonly batches: AsyncIterable<{ readonly lines: readonly string[]; readonly fraction: number }>;
  readonly parts?: readonly Part[] | undefined;
  readonly doubt?: Problem | undefined;
}
