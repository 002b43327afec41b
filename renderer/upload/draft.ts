import { create } from 'zustand';
import type { Mapping } from '../../common/mapping.ts';
import type { Pace } from '../../common/pace.ts';
import type { Reading } from '../../common/reading.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { discard } from '../engine.ts';
import { show } from '../shell/state.ts';

export const STEPS = ['file', 'destination', 'columns', 'review'] as const;

/** What the user has chosen so far. Anything undefined follows what is detected or proposed. */
export interface Draft extends Pick<
  UploadRequest,
  'ifExists' | 'append' | 'duplicates' | 'compress' | 'deleteMissing' | 'noUndo' | 'attachments'
> {
  /** Differs each time that a file is opened, even the same one. */
  readonly opening: number;
  readonly step: number;
  readonly file: string | undefined;
  /** Files that were opened with it, and come next. */
  readonly waiting: readonly string[];
  readonly reading: Reading;
  readonly kind: string | undefined;
  /** The user's mapping, and the proposal that it was made from; none if it came from a file. */
  readonly edited: { readonly mapping: Mapping; readonly from: Mapping | undefined } | undefined;
  /** The mapping was found beside the file. */
  readonly isMappingFound?: boolean;
  readonly pace: Pace | undefined;
}

const BLANK: Draft = {
  opening: 0,
  step: 0,
  file: undefined,
  waiting: [],
  reading: {},
  kind: undefined,
  edited: undefined,
  pace: undefined,
  duplicates: 'reject',
};

export const useDraft = create<Draft>(() => BLANK);

export const changeDraft = (changes: Partial<Draft>): void => useDraft.setState(changes);

export function applyMapping(mapping: Mapping): void {
  changeDraft({
    edited: { mapping, from: undefined },
    kind: mapping.kind,
    ...(mapping.source && { reading: mapping.source }),
  });
}

export function beginUpload(file?: string, ...waiting: string[]): void {
  // The same file may have been edited since it was last looked at.
  discard('detect', 'propose', 'proposeJoins', 'preview', 'check', 'compare', 'kindState', 'mappingFor');
  useDraft.setState(({ opening }) => ({ ...BLANK, file, waiting, opening: opening + 1 }), true);
  show({ name: 'upload' });
}

export function beginUploads(files: readonly string[]): void {
  if (files.length > 0) beginUpload(...files);
}
