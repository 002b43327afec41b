// The types of a file that is given to `longshore --hooks`. Every hook is optional.

/** A name if it is a string, and a numeric ID otherwise. Left out of a key's last element, Datastore allocates one. */
export interface PathElement {
  kind: string;
  id?: string | number | bigint | undefined;
}

/** A value in Datastore's own JSON. Keys and points come in this form, and any value may be returned in it. */
export type TypedValue = { excludeFromIndexes?: boolean; meaning?: number } & (
  | { keyValue: { path: { kind: string; id?: string; name?: string }[]; partitionId?: Record<string, string> } }
  | { geoPointValue: { latitude: number; longitude: number } }
  | { doubleValue: number | 'NaN' | 'Infinity' | '-Infinity' }
  | { integerValue: string }
  | { timestampValue: string }
  | { stringValue: string }
);

/**
 * An integer is a number, or a bigint where a number would round it. A whole number is stored as an integer, unless
 * its property was a double. An object is an embedded entity. Whatever is returned unchanged is stored unchanged.
 */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | Date
  | Uint8Array
  | TypedValue
  | Value[]
  | { [member: string]: Value | undefined };

export interface Entity {
  /** From the root down. */
  key: PathElement[];
  /** One that is undefined is left out. */
  properties: Record<string, Value | undefined>;
  /** The names of the properties that are not indexed. */
  excludeFromIndexes?: string[] | undefined;
}

/** The text of each column, joined ones included. */
export type Row = Readonly<Record<string, string>>;

/** `null` and `[]` skip the record. */
export type Entities = Entity | Entity[] | null;

export interface Context {
  readonly job: 'upload' | 'download' | 'copy';
  readonly kind: string;
  /** The input or the output. A copy has none. */
  readonly file: string | undefined;
  /** The text of `--hook-options`. */
  readonly options: string | undefined;
  /** A preview, a check or a dry run, of which nothing is stored. */
  readonly isTrial: boolean;
  /** An earlier run of this job has dealt with some records, and the hooks will not see those again. */
  readonly isResumed: boolean;
}

/** Makes a property's value from its text. A string is then read as the property's type; undefined is left out. */
export type Converter = (text: string, row: Row) => Value | undefined;

/** Makes a cell of a download. */
export type Formatter = (value: Value | undefined, entity: Entity) => Value | undefined;

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Export these by name, or together as the default. */
export interface Hooks {
  /** Called before each run, a resumed one too. */
  initialize?(context: Context): void | Promise<void>;
  /** Called after each run. `isComplete` is false if the job has paused or failed. */
  finalize?(context: Context & { readonly isComplete: boolean }): void | Promise<void>;
  /** For `hook: NAME` on a property. */
  converters?: Record<string, Converter>;
  /** For `hook: NAME` on an output column. */
  formatters?: Record<string, Formatter>;
  /** In an upload or a copy: what to store in place of the entity that the mapping made. */
  record?(entity: Entity, row: Row): Entities;
  /** In a download: what to write in place of a stored entity. */
  downloadRecord?(entity: Entity): Entities;
  /** Takes the place of a download's format. What it yields or returns is the file; with nothing there is no file. */
  output?(entities: AsyncIterable<Entity>, context: Context): Chunks | Promise<Chunks | void>;
}
