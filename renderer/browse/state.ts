import { create } from 'zustand';
import type { Search } from '../../common/search.ts';
import type { Selection } from '../../common/selection.ts';
import { useAnswer } from '../engine.ts';
import { type FilterDraft, NO_FILTER } from '../selection/filter.ts';
import { useValidTarget } from '../shell/state.ts';

interface Browsing {
  readonly kind: string | undefined;
  readonly filter: FilterDraft;
  /** The latest search, and the kind that it was for. */
  readonly sought?: { readonly kind: string; readonly search: Search } | undefined;
}

export const useBrowse = create<Browsing>(() => ({
  kind: undefined,
  filter: NO_FILTER,
}));

/** What Browse is showing. Until the user picks a kind that is there, it is the first. */
export function useBrowsed(): Selection | undefined {
  const target = useValidTarget();
  const { kind, filter } = useBrowse();
  const names = useAnswer('names', target && { target });
  const kinds = names.data?.kinds;
  const shown = kinds && !kinds.includes(kind ?? '') ? kinds[0] : kind;
  return target && shown && names.isSuccess
    ? { target, kinds: [shown], where: shown === kind || kind === undefined ? filter.applied || undefined : undefined }
    : undefined;
}
