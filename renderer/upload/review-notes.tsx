import { Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { isWholePath, type Mapping } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import type { HotSpot, Proposal } from '../../common/proposal.ts';
import type { Check, KindState } from '../../common/upload.ts';
import { call, useAction } from '../engine.ts';
import { ChoiceSelect } from '../parts/choice-select.tsx';
import { Note, SmallButton } from '../parts/layout.tsx';
import { changeDraft, useDraft } from './draft.ts';
import { MappingEdits } from './mapping-edits.ts';
import type { Upload } from './use-upload.ts';

/** A kind that is empty now may not be once the job ahead has run. */
export const mayHoldEntities = (state: KindState | undefined): boolean =>
  state !== undefined && (state.count > 0 || state.unfinished !== undefined);

export function ExistingNote({ mapping: { kind, key }, state }: { mapping: Mapping; state: KindState }): ReactNode {
  const words = say.wizard.review;
  const { ifExists, append } = useDraft();
  const control =
    key === 'auto' ? (
      <Checkbox
        label={words.append}
        checked={append ?? false}
        onChange={({ target }) => changeDraft({ append: target.checked })}
      />
    ) : (
      <ChoiceSelect
        size="xs"
        w={280}
        aria-label={words.whereKeyExists}
        none={say.window.choose}
        choices={words.ifExists}
        value={ifExists}
        onChange={(chosen) => changeDraft({ ifExists: chosen })}
      />
    );
  return (
    <Note tag={words.choose} tone="warn" actions={control}>
      {state.count > 0 ? say.wizard.destination.holds(kind, state.count, state.isAtLeast) : words.mayHold(kind)}{' '}
      {key !== 'auto' && words.whereKeyExists}
    </Note>
  );
}

export function RejectNotes({ upload, check }: { upload: Upload; check: Check }): ReactNode {
  const words = say.wizard.review;
  const duplicates = useDraft((draft) => draft.duplicates);
  const repeats = check.groups.find(({ problem }) => problem.code === 'duplicateKey')?.count ?? 0;
  const showing = useAction(async () => {
    const { rejectsFile } = await call('check', { ...upload.settled!, keepRejects: true });
    if (rejectsFile) await call('showInFolder', { file: rejectsFile });
  });
  return (
    <>
      {(repeats > 0 || duplicates === 'last') && (
        <Note
          tag={words.duplicates}
          tone="warn"
          actions={
            <ChoiceSelect
              size="xs"
              w={280}
              aria-label={words.duplicateRule}
              choices={words.duplicateRules}
              value={duplicates}
              onChange={(rule) => changeDraft({ duplicates: rule! })}
            />
          }
        >
          {duplicates === 'last' ? words.lastWins : words.repeated(repeats)}
        </Note>
      )}
      {check.rejected > 0 && (
        <Note
          tag={words.setAside}
          tone="bad"
          actions={
            <SmallButton loading={showing.isPending} onClick={showing.mutate}>
              {words.saveRejects}
            </SmallButton>
          }
        >
          {words.willSetAside(check.rejected)}
        </Note>
      )}
    </>
  );
}

interface HotSpotProps {
  spot: HotSpot;
  mapping: Mapping;
  proposal: Proposal;
  onChange: (mapping: Mapping) => void;
}

export function HotSpotNote({ spot, mapping, proposal, onChange }: HotSpotProps): ReactNode {
  const words = say.wizard.review;
  const edits = new MappingEdits(mapping, proposal);
  const { key, properties } = mapping;
  const place = spot.on === 'property' ? properties.findIndex(({ name }) => name === spot.name) : -1;
  const canPrefix = key !== 'auto' && !isWholePath(key) && !('hash' in key) && !('python' in key);
  const actions =
    spot.on === 'key' ? (
      <>
        <SmallButton onClick={() => onChange(edits.withKey('auto'))}>{words.allocate}</SmallButton>
        {canPrefix && (
          <SmallButton onClick={() => onChange(edits.withKey({ ...key, type: 'name', prefix: 'hash' }))}>
            {words.prefix}
          </SmallButton>
        )}
      </>
    ) : (
      <SmallButton onClick={() => onChange(edits.withProperty(place, { ...properties[place]!, indexed: false }))}>
        {say.wizard.columns.unindex}
      </SmallButton>
    );
  return (
    <Note tag={words.hotSpot} tone="warn" actions={actions}>
      {spot.on === 'key' ? words.risingKeys : words.risingValues(spot.name)}
    </Note>
  );
}
