import { create } from 'zustand';
import type { Selection } from '../../common/selection.ts';
import { useAnswer } from '../engine.ts';
import { type FilterDraft, NO_FILTER } from '../selection/filter.ts';
import { useValidTarget } from '../shell/state.ts';

export const useBrowse = create<{ kind: string | undefined; filter: FilterDraft }>(() => ({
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
