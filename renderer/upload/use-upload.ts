import { useDebouncedValue } from '@mantine/hooks';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { withSourcesStored } from '../../common/derived.ts';
import type { JoinProposal } from '../../common/joining.ts';
import { type Mapping, withInferred } from '../../common/mapping.ts';
import type { Proposal } from '../../common/proposal.ts';
import type { Target } from '../../common/target.ts';
import type { Check, KindState } from '../../common/upload.ts';
import type { InputOf, OutputOf } from '../../preload/contract.ts';
import { useAnswer } from '../engine.ts';
import { useValidTarget } from '../shell/state.ts';
import { applyMapping, changeDraft, STEPS, useDraft } from './draft.ts';
import { followProposal } from './mapping-edits.ts';

const TYPING_MS = 250;

/** Everything that follows from the draft. The quick answer from the file's start is shown until the whole one comes. */
export interface Upload {
  readonly file: string;
  readonly detection: OutputOf<'detect'> | undefined;
  readonly isDetected: boolean;
  readonly detectionError: Error | null;
  readonly target: Target | undefined;
  readonly kind: string;
  readonly kindState: UseQueryResult<KindState>;
  readonly proposal: Proposal | undefined;
  /** One for each of the mapping's joins. Their columns are among the proposal's too. */
  readonly joined: readonly JoinProposal[] | undefined;
  readonly isProfiled: boolean;
  readonly proposalError: Error | null;
  readonly mapping: Mapping | undefined;
  readonly setMapping: (mapping: Mapping) => void;
  /** The mapping once the user has stopped typing, with what it is applied to. */
  readonly settled: InputOf<'preview'> | undefined;
  readonly isSettled: boolean;
  readonly check: UseQueryResult<Check>;
}

/** The value once it has stopped changing, compared by content, and whether that is the current one. */
export function useSettled<Value>(value: Value): [Value, boolean] {
  const text = JSON.stringify({ value });
  const [settledText] = useDebouncedValue(text, TYPING_MS, { leading: true });
  return [useMemo(() => (JSON.parse(settledText) as { value: Value }).value, [settledText]), settledText === text];
}

export function useUpload(file: string): Upload {
  const { step, reading, edited, duplicates, attachments, kind: chosenKind } = useDraft();
  const { format, table, query } = reading;
  const found = useAnswer('mappingFor', { file, reading: { format, table, query } });
  useEffect(() => {
    if (!found.data || useDraft.getState().isMappingFound !== undefined) return;
    applyMapping(found.data);
    changeDraft({ isMappingFound: true });
  }, [found.data]);
  const quick = useAnswer('detect', found.isSuccess ? { file, reading, headOnly: true } : undefined, {
    keepLast: true,
  });
  const whole = useAnswer(
    'detect',
    quick.isSuccess && !quick.isPlaceholderData ? { file, reading, headOnly: false } : undefined,
  );
  const detection = whole.data ?? quick.data;
  const isDetected = whole.isSuccess && !whole.data.doubt;
  const kind = chosenKind ?? detection?.kind ?? '';

  const kinds = whole.data?.layout.kinds ?? [];
  const otherKinds = kinds.length > 1 ? [...kinds] : [];
  const target = useValidTarget();
  const [place, isPlaceSettled] = useSettled(
    target && kind !== '' && step >= STEPS.indexOf('destination') ? { target, kind, otherKinds, file } : undefined,
  );
  const kindState = useAnswer('kindState', isPlaceSettled ? place : undefined);

  const subject = place && isDetected && step >= STEPS.indexOf('columns') ? { ...place, reading } : undefined;
  const first = useAnswer('propose', subject && { ...subject, headOnly: true }, { keepLast: true });
  const full = useAnswer('propose', subject && first.isSuccess ? { ...subject, headOnly: false } : undefined);
  const ofFile = full.data ?? first.data;
  const join = edited?.mapping.join?.map(({ file: name, source, as }) => ({ file: name, source, as }));
  const joined = useAnswer(
    'proposeJoins',
    subject && join && { file, join, attachments: { joins: attachments?.joins } },
  ).data;
  const proposal = useMemo(
    () => ofFile && { ...ofFile, columns: [...ofFile.columns, ...(joined ?? []).flatMap(({ columns }) => columns)] },
    [ofFile, joined],
  );

  const mapping = useMemo(() => {
    if (!proposal) return undefined;
    const own = edited?.from
      ? followProposal(edited.mapping, edited.from, proposal)
      : edited && withInferred(edited.mapping, proposal.mapping);
    return {
      ...withSourcesStored(own ?? proposal.mapping),
      kind,
      source: Object.values(reading).some((value) => value !== undefined) ? reading : undefined,
    };
  }, [proposal, edited, kind, reading]);
  const setMapping = (changed: Mapping): void =>
    changeDraft({ edited: { mapping: changed, from: edited && !edited.from ? undefined : proposal?.mapping } });

  const [settled, isSettled] = useSettled(
    mapping && target && subject && kind !== '' ? { file, mapping, target, duplicates, attachments } : undefined,
  );
  const check = useAnswer('check', settled && full.isSuccess ? { ...settled, keepRejects: false } : undefined);
  return {
    file,
    detection,
    isDetected,
    detectionError: quick.error ?? whole.error ?? found.error,
    target,
    kind,
    kindState,
    proposal,
    joined,
    isProfiled: full.isSuccess,
    proposalError: first.error ?? full.error,
    mapping,
    setMapping,
    settled,
    isSettled,
    check,
  };
}
