import { Button, Group, Skeleton, TagsInput, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { EXTENSIONS, formatNamed, isDatabaseUrl } from '../../common/formats.ts';
import { say } from '../../common/messages/index.ts';
import type { Selection } from '../../common/selection.ts';
import { EntityTable } from '../browse/entity-grid.tsx';
import { DownloadConfig } from '../bulkloader/download-config.tsx';
import { DownloadDialog } from '../conversions/download-dialog.tsx';
import { HooksNote } from '../conversions/upload-notes.tsx';
import { SignIn } from '../database/sign-in.tsx';
import { call, problemOf, useAnswer } from '../engine.ts';
import { Note, ProblemCard, Screen, SmallButton, Steps } from '../parts/layout.tsx';
import { useValidTarget } from '../shell/state.ts';
import { DownloadColumns } from './download-columns.tsx';
import {
  canCompress,
  changeDownload,
  type DownloadDraft,
  type DownloadOutput,
  resetDownload,
  REVIEW_STEP,
  useDownload,
} from './download-draft.ts';
import { FilterBuilder } from './filter-builder.tsx';
import { isApplied } from './filter.ts';
import { useSelectionJob } from './use-selection-job.tsx';

function Frame({
  subtitle,
  next,
  children,
}: {
  subtitle: string | undefined;
  next: ReactNode;
  children: ReactNode;
}): ReactNode {
  const step = useDownload((draft) => draft.step);
  const footer = (
    <>
      {step > 0 && (
        <Button variant="default" onClick={() => changeDownload({ step: step - 1 })}>
          {say.window.back}
        </Button>
      )}
      <span className="push" />
      {next}
    </>
  );
  const steps = (
    <Steps names={say.data.downloading.steps} current={step} onPick={(picked) => changeDownload({ step: picked })} />
  );
  return (
    <Screen title={say.window.screens.download} subtitle={subtitle} aside={steps} footer={footer}>
      {children}
    </Screen>
  );
}

function outputOf({
  kinds,
  format,
  writing,
  server,
  isCompressed,
  columns,
  withOthers,
  mapping,
  shape,
  attachments,
}: DownloadDraft): DownloadOutput {
  const stem = kinds.length === 1 ? kinds[0]!.replace(/[^\p{L}\p{N}_-]/gu, '_') : 'datastore';
  const ending = `${EXTENSIONS[format][0] ?? 'txt'}${isCompressed && canCompress(format) ? '.gz' : ''}`;
  const chosen = kinds.length === 1 && !mapping ? columns : undefined;
  const omitted = chosen?.filter(({ isIncluded }) => !isIncluded).map(({ property }) => property);
  return {
    ...writing,
    ...(kinds.length > 1 && { table: undefined }),
    file: server ?? `${stem}.${ending}`,
    format,
    mapping,
    shape,
    attachments,
    columns: chosen
      ?.filter(({ isIncluded }) => isIncluded)
      .map(({ property, header }) => ({ property, header: header || property })),
    omit: chosen && !withOthers ? 'others' : omitted,
  };
}

function Review({ selection }: { selection: Selection }): ReactNode {
  const words = say.data.downloading;
  const draft = useDownload();
  const output = draft.repeated ?? outputOf(draft);
  const { problem, isReady, estimateCards, paceCard, commandNote, starting } = useSelectionJob(
    { type: 'download', ...selection, search: draft.search, ...output },
    resetDownload,
  );
  const isServer = isDatabaseUrl(output.file);
  const chooseFile = async (): Promise<void> => {
    const file = await call('chooseSavePath', { suggested: output.file });
    // The dialog has asked about this one name, but not about a file for each kind, or a table.
    const isAsked = selection.kinds.length === 1 || output.format === 'entities';
    if (file) starting.mutate({ file, overwrite: isAsked && (output.format ?? formatNamed(file)) !== 'sql' });
  };
  return (
    <Frame
      subtitle={words.from(selection.kinds, say.jobs.shortTargetName(selection.target))}
      next={
        <Button disabled={!isReady} onClick={() => (isServer ? starting.mutate({}) : void chooseFile())}>
          {isServer ? say.sql.start : words.start}
        </Button>
      }
    >
      <ProblemCard problem={problem}>
        {problem?.code === 'outputExists' && (
          <SmallButton onClick={() => starting.mutate({ ...starting.variables, overwrite: true })}>
            {words.replace}
          </SmallButton>
        )}
        {problem?.code === 'tableHasRows' && (
          <>
            <SmallButton onClick={() => starting.mutate({ ...starting.variables, append: true })}>
              {say.sql.addRows}
            </SmallButton>
            <SmallButton onClick={() => starting.mutate({ ...starting.variables, overwrite: true })}>
              {say.sql.replaceRows}
            </SmallButton>
          </>
        )}
        <SignIn problem={problem} onSignedIn={() => starting.mutate({ ...starting.variables })} />
      </ProblemCard>
      {estimateCards}
      {paceCard()}
      <div className="card notes">
        <HooksNote attachments={output.attachments} />
        {commandNote}
      </div>
    </Frame>
  );
}

export function DownloadWizard(): ReactNode {
  const words = say.data;
  const target = useValidTarget();
  const draft = useDownload();
  const { step, kinds, filter, search, columns, format, writing } = draft;
  const [isConverting, setConverting] = useState(false);
  const names = useAnswer('names', target && { target });
  const selection = target && kinds.length > 0 ? { target, kinds, where: filter.applied || undefined } : undefined;
  const survey = useAnswer('survey', selection && { ...selection, search, exactly: false });
  const unfiltered = useAnswer('survey', selection && { ...selection, where: undefined, exactly: false }).data;
  if (step === REVIEW_STEP && selection) return <Review selection={selection} />;

  const found = survey.data;
  const listed = names.data?.kinds;
  const hasOutput =
    (columns?.some(({ isIncluded }) => isIncluded) ?? true) && (format !== 'text' || Boolean(writing.template));
  const canGoOn = found !== undefined && isApplied(filter) && (step === 0 || hasOutput);
  const chooseKinds = (chosen: string[]): void =>
    changeDownload({ kinds: chosen, columns: undefined, search: undefined });
  return (
    <Frame
      subtitle={found && (found.isAtLeast ? words.atLeast(found.count) : words.count(found.count))}
      next={
        <>
          {step === 0 && <DownloadConfig selection={selection} size={unfiltered} />}
          {step === 1 && (
            <Button variant="default" disabled={!found} onClick={() => setConverting(true)}>
              {say.conversions.download.open}
            </Button>
          )}
          <Button disabled={!canGoOn} onClick={() => changeDownload({ step: step + 1 })}>
            {say.window.continue}
          </Button>
        </>
      }
    >
      {step === 0 && (
        <div className="card">
          <Group align="flex-end" gap={14} mb="xs" wrap="nowrap">
            <TagsInput
              flex={1}
              label={words.kinds}
              placeholder={kinds.length > 0 ? undefined : listed ? words.chooseKind : words.typeKinds}
              splitChars={[]}
              data={listed ?? []}
              value={kinds}
              isDuplicate={(kind, chosen) => chosen.includes(kind)}
              onChange={chooseKinds}
            />
            {listed && listed.length > 1 && (
              <Button variant="default" onClick={() => chooseKinds(listed)}>
                {words.allKinds}
              </Button>
            )}
          </Group>
          {search && (
            <Note
              actions={
                <SmallButton onClick={() => changeDownload({ search: undefined })}>{say.search.clear}</SmallButton>
              }
            >
              {say.search.describe(search)}
            </Note>
          )}
          <FilterBuilder
            filter={filter}
            sample={unfiltered?.sample ?? []}
            onChange={(changed) => changeDownload({ filter: changed })}
          />
        </div>
      )}
      <ProblemCard problem={problemOf(names.error ?? survey.error)} />
      {survey.isLoading && <Skeleton className="fills" />}
      {step === 0 && found && found.sample.length > 0 && (
        <EntityTable entities={found.sample} label={words.firstEntities} />
      )}
      {step === 0 && (found?.count === 0 || listed?.length === 0) && (
        <div className="card welcome fills">{found ? say.window.entity.none : words.noKinds}</div>
      )}
      {kinds.length === 0 && listed?.length !== 0 && !names.isError && (
        <div className="card welcome fills">
          <IconDownload size={44} stroke={1.2} aria-hidden />
          <h2>{words.downloading.chooseKinds}</h2>
          <Text c="dimmed">{words.downloading.chooseKindsNote}</Text>
        </div>
      )}
      {step === 1 && found && <DownloadColumns sample={found.sample} />}
      {isConverting && selection && found && (
        <DownloadDialog
          request={{ ...selection, ...outputOf(draft) }}
          sample={found.sample}
          onClose={() => setConverting(false)}
        />
      )}
    </Frame>
  );
}
