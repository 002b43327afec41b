import { create } from 'zustand';
import type { Attachments } from '../../common/conversions.ts';
import type { Mapping } from '../../common/mapping.ts';
import type { Selection } from '../../common/selection.ts';
import type { IfExists } from '../../common/upload.ts';
import { type Chosen, chosenOf } from '../connections/connections.ts';
import { show, useShell } from '../shell/state.ts';

export interface CopyDraft {
  readonly destination: Chosen;
  readonly toKind: string;
  readonly mapping?: Mapping | undefined;
  readonly mappingFile?: string | undefined;
  readonly attachments?: Attachments | undefined;
  readonly ifExists?: IfExists | undefined;
  readonly isReviewing: boolean;
  /** The selection that the rest was chosen for. */
  readonly source: string;
}

export const useCopy = create<CopyDraft>(() => ({
  destination: chosenOf(undefined),
  toKind: '',
  isReviewing: false,
  source: '',
}));
export const changeCopy = (changes: Partial<CopyDraft>): void => useCopy.setState(changes);

/** What was chosen for the same entities before is kept. */
export function beginCopy(selection: Selection, chosen: Partial<CopyDraft> = {}): void {
  const source = JSON.stringify(selection);
  const destination = { connection: useShell.getState().connection, target: selection.target };
  if (useCopy.getState().source !== source)
    useCopy.setState({ destination, toKind: selection.kinds[0]!, isReviewing: false, source }, true);
  changeCopy({ isReviewing: false, ...chosen });
  show({ name: 'copy', selection });
}
