import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import { defaultPace, type Estimate, type Pace } from '../../common/pace.ts';
import { compresses, SANDBOX } from '../../common/target.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { AttachmentNotes } from '../conversions/upload-notes.tsx';
import { call, noteSnapshot, problemOf, useAction, useAnswer } from '../engine.ts';
import { CommandNote, EstimateCards, PaceCard } from '../parts/estimate-views.tsx';
import { StartButton } from '../parts/start-button.tsx';
import { chosenRedis } from '../parts/workers.tsx';
import { ProblemCard } from '../parts/layout.tsx';
import { useSettings } from '../shell/settings.ts';
import { show } from '../shell/state.ts';
import { useCheckStatus } from './columns/columns-step.tsx';
import { beginUpload, changeDraft, useDraft } from './draft.ts';
import { RefreshNotes } from './refresh-notes.tsx';
import { ExistingNote, HotSpotNote, mayHoldEntities, RejectNotes } from './review-notes.tsx';
import type { Upload } from './use-upload.ts';
import { WizardScreen } from './wizard-screen.tsx';

function useRequest({ settled, kindState }: Upload): UploadRequest | undefined {
  const { pace, compress, ifExists, append, deleteMissing, noUndo } = useDraft();
  if (!settled) return undefined;
  const choice = settled.mapping.key === 'auto' ? { append } : { ifExists, deleteMissing, noUndo };
  return {
    ...settled,
    compress,
    pace: pace ?? defaultPace(settled.target),
    ...(mayHoldEntities(kindState.data) && choice),
  };
}

function useEstimate(
  { check }: Upload,
  request: UploadRequest | undefined,
  pace: Pace | undefined,
): Estimate | undefined {
  const { prices } = useSettings();
  const line = useAnswer('probe', request && { target: request.target, kind: request.mapping.kind }).data;
  const workload = check.data?.workload;
  const input = request &&
    pace &&
    line &&
    workload && {
      target: request.target,
      ifExists: request.ifExists,
      compress: request.compress,
      pace,
      line,
      workload,
      prices,
    };
  return useAnswer('estimateUpload', input, { keepLast: true }).data;
}

export function ReviewStep({ upload }: { upload: Upload }): ReactNode {
  const words = say.wizard.review;
  const { mapping, proposal, kindState, setMapping } = upload;
  const check = upload.check.data;
  const request = useRequest(upload);
  const chosen = useEstimate(upload, request, request?.pace);
  const estimates = {
    chosen,
    safe: useEstimate(upload, request, { mode: 'safe' }),
    fast: useEstimate(upload, request, { mode: 'fast' }),
  };
  const probe = useAnswer('probe', request && { target: request.target, kind: request.mapping.kind });
  const command = useAnswer('uploadCommand', request, { keepLast: true }).data;
  const status = useCheckStatus(upload);

  const starting = useAction(async (isRehearsal: boolean) => {
    const rehearsal = {
      target: { ...SANDBOX, namespace: request!.target.namespace },
      pace: defaultPace(SANDBOX),
      ifExists: request!.ifExists ?? 'replace',
      append: true,
      deleteMissing: undefined,
    } as const;
    const snapshot = await call('upload', {
      ...request!,
      ...(isRehearsal && rehearsal),
      records: check?.workload.read,
      redis: isRehearsal ? undefined : chosenRedis(),
    });
    noteSnapshot(snapshot);
    const { waiting } = useDraft.getState();
    if (!isRehearsal) beginUpload(...waiting);
    if (isRehearsal || waiting.length === 0) show({ name: 'job', job: snapshot.id });
  });

  const needsChoice = mayHoldEntities(kindState.data);
  const isChecked = request !== undefined && upload.isSettled && check !== undefined && !starting.isPending;
  const isReady =
    isChecked && kindState.isSuccess && (!needsChoice || request.ifExists !== undefined || request.append === true);
  const target = request?.target;
  const targetName = target ? say.jobs.shortTargetName(target) : '';
  const buttons = (
    <>
      {target?.type !== 'sandbox' && (
        <Button variant="default" disabled={!isChecked} onClick={() => starting.mutate(true)}>
          {words.rehearse}
        </Button>
      )}
      {target && (
        <StartButton target={target} disabled={!isReady} onClick={() => starting.mutate(false)}>
          {words.upload(targetName)}
        </StartButton>
      )}
    </>
  );

  return (
    <WizardScreen upload={upload} status={status} subtitle={check && words.to(upload.kind, targetName)} next={buttons}>
      <ProblemCard
        problem={
          upload.detection?.doubt ??
          problemOf(
            starting.error ??
              upload.detectionError ??
              upload.proposalError ??
              upload.check.error ??
              kindState.error ??
              probe.error,
          )
        }
      />
      <EstimateCards estimate={chosen} entitiesNote={say.window.estimate.setAside(check?.rejected ?? 0)} />
      {request && (
        <PaceCard
          pace={request.pace}
          onChange={(pace) => changeDraft({ pace })}
          estimates={estimates}
          compress={
            request.target.type === 'sandbox'
              ? undefined
              : {
                  value: compresses(request.target, request.compress),
                  onChange: (compress) => changeDraft({ compress }),
                }
          }
        />
      )}
      <div className="card notes">
        {mapping && kindState.data && needsChoice && <ExistingNote mapping={mapping} state={kindState.data} />}
        {request && check && needsChoice && request.mapping.key !== 'auto' && (
          <RefreshNotes request={request} entities={check.workload.entities} />
        )}
        {mapping && <AttachmentNotes mapping={mapping} check={check} />}
        {check && <RejectNotes upload={upload} check={check} />}
        {mapping &&
          proposal &&
          target?.type !== 'sandbox' &&
          upload.isSettled &&
          check?.hotSpots.map((spot) => (
            <HotSpotNote
              key={JSON.stringify(spot)}
              spot={spot}
              mapping={mapping}
              proposal={proposal}
              onChange={setMapping}
            />
          ))}
        <CommandNote command={command} />
      </div>
    </WizardScreen>
  );
}
