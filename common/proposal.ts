import type { Mapping, PropertyRule, PropertyType } from './mapping.ts';
import type { Problem } from './problems.ts';
import type { ShownEntity, ShownValue } from './shown.ts';

/** A type together with the options that it needs to read a column. */
export type Typing = Pick<PropertyRule, 'type' | 'decimal' | 'format' | 'order' | 'split' | 'list'>;

export interface ColumnReport {
  readonly name: string;
  readonly type: PropertyType;
  readonly indexed: boolean;
  readonly emptyCells: number;
  /** Whether the first rows all differ here, which makes it a candidate for the key. */
  readonly looksUnique: boolean;
  readonly keyType: 'id' | 'name';
  /** The reasons behind the proposal, where it is not the obvious one. */
  readonly notes: readonly Problem[];
  /** What the column could be if the user settles an ambiguity or accepts some rejects. */
  readonly offers: readonly Typing[];
  /** The options under which most of the column reads as each type. */
  readonly typings: Readonly<Record<PropertyType, Typing>>;
}

export interface Proposal {
  readonly mapping: Mapping;
  readonly columns: readonly ColumnReport[];
  /** Rows that hold something, readable or not. */
  readonly rows: number;
  readonly emptyRows: number;
  /** Pairs of columns that look like one geo point. */
  readonly coordinates: readonly { readonly latitude: string; readonly longitude: string }[];
}

export interface PreviewCell {
  readonly value?: ShownValue;
  readonly problem?: Problem;
}

export interface PreviewRow {
  readonly line: number;
  /** The text of each column; empty if the row cannot be read. */
  readonly cells: readonly string[];
  /** One for each of the mapping's properties. */
  readonly properties: readonly PreviewCell[];
  readonly entity: ShownEntity | undefined;
  /** Any further entities that a hook makes of the row. */
  readonly others?: readonly ShownEntity[];
  /** By the filter, a join or a hook. */
  readonly isSkipped?: boolean;
  readonly rejection: { readonly column?: string | undefined; readonly problem: Problem } | undefined;
}

/** Writes that would all land at one end of an index. */
export type HotSpot = { readonly on: 'key' } | { readonly on: 'property'; readonly name: string };
