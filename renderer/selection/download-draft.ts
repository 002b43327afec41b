import { create } from 'zustand';
import type { OutputFormat } from '../../common/formats.ts';
import type { Search } from '../../common/search.ts';
import type { DownloadRequest } from '../../common/selection.ts';
import type { Writing } from '../../common/writing.ts';
import { show } from '../shell/state.ts';
import { type FilterDraft, NO_FILTER } from './filter.ts';

export interface ColumnDraft {
  readonly property: string;
  readonly header: string;
  readonly isIncluded: boolean;
}

export const REVIEW_STEP = 2;

export type DownloadOutput = Writing &
  Pick<DownloadRequest, 'file' | 'columns' | 'omit' | 'mapping' | 'shape' | 'attachments'>;

export const canCompress = (format: OutputFormat): boolean => format !== 'xlsx' && format !== 'sql';

export interface DownloadDraft extends Pick<DownloadRequest, 'mapping' | 'shape' | 'attachments'> {
  readonly step: number;
  readonly kinds: string[];
  readonly filter: FilterDraft;
  readonly search: Search | undefined;
  readonly format: OutputFormat;
  readonly writing: Writing;
  /** The URL of the database to write to, if it is not a SQLite file. */
  readonly server: string | undefined;
  readonly isCompressed: boolean;
  /** Undefined until the user changes them. */
  readonly columns: readonly ColumnDraft[] | undefined;
  readonly withOthers: boolean;
  /** That of a past job, until the user goes back to choose another. */
  readonly repeated: DownloadOutput | undefined;
}

const BLANK: DownloadDraft = {
  step: 0,
  kinds: [],
  filter: NO_FILTER,
  search: undefined,
  format: 'csv',
  writing: {},
  server: undefined,
  isCompressed: false,
  columns: undefined,
  withOthers: true,
  repeated: undefined,
};

export const useDownload = create<DownloadDraft>(() => BLANK);
export const changeDownload = (changes: Partial<DownloadDraft>): void =>
  useDownload.setState({ repeated: undefined, ...changes });
export const resetDownload = (): void => useDownload.setState(BLANK, true);

export function beginDownload(kinds: string[], filter: FilterDraft, search?: Search): void {
  useDownload.setState({ ...BLANK, kinds, filter, search, step: 1 }, true);
  show({ name: 'download' });
}
