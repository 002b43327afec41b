import type { Problem } from '../../common/problems.ts';
import type { Layout } from '../../common/reading.ts';

/** Where a reader goes on. Only that reader looks inside; it survives JSON. */
export type Position = Readonly<Record<string, number>>;

/** A run of whole records, still undecoded: what a thread is handed. */
export interface Block {
  readonly bytes: Uint8Array;
  /** The reader's own note of where each record lies in `bytes`. */
  readonly spans: Uint32Array;
  /** The line on which each record starts. */
  readonly lines: Uint32Array;
  readonly next: Position;
  /** How far into the file this block ends, in bytes. */
  readonly end: number;
}

/** What a format says of a cell, beyond its text. */
export const SORT = {
  /** Nothing: the text may spell any type, and no text means empty. */
  loose: 'l',
  /** It is a string, even if it is empty or spells a number. */
  text: 't',
  /** The text is JSON: a number, a boolean, an object or an array. */
  literal: 'j',
  /** The text is a JSON array of loose cells, such as an element that is repeated. */
  list: 'a',
  /** The text is a value in Datastore's own JSON. */
  exact: 'x',
  /** These two have no text. */
  null: 'n',
  absent: '-',
} as const;

export type Sort = (typeof SORT)[keyof typeof SORT];

/** In column order. Without `sorts`, which has one character for each cell, all are loose. */
export type Cells = readonly string[] & { readonly sorts?: string };

export const withSorts = (cells: string[], sorts: string): Cells => Object.assign(cells, { sorts });

export const sortAt = ({ sorts }: Cells, column: number): Sort => (sorts?.[column] as Sort | undefined) ?? SORT.loose;

/** A record's cells, why it cannot be read, or null if it holds nothing. */
export type InputRecord = Cells | Problem | null;

export const hasCells = (record: InputRecord): record is Cells => Array.isArray(record);

export interface KeptReject {
  readonly line: number;
  readonly column: string;
  readonly reason: string;
  readonly raw: Uint8Array;
}

/** Excel stops at 16,384, and Datastore indexes no more values than this. */
export const MAX_COLUMNS = 20_000;

/** The columns that a rejects file has before the original ones. */
export const REJECT_COLUMNS = ['__line__', '__column__', '__reason__'] as const;

export interface Reader {
  /** The same file, layout, position and size always give the same blocks. */
  blocks(file: string, layout: Layout, from?: Position, blockBytes?: number): AsyncGenerator<Block>;
  /** Needs nothing but its arguments, so that it can run on any thread. */
  parse(block: Block, layout: Layout): Iterable<InputRecord>;
  /** A record exactly as the file has it. */
  raw(block: Block, record: number): Uint8Array;
  /** A file of the same format that holds rejected records, each beside its line, column and reason. */
  rejectsFile(layout: Layout, rejects: AsyncIterable<KeptReject>): AsyncIterable<Uint8Array>;
}
