import { Anchor, Button, Skeleton, Text, TextInput } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { isWholePath, type Mapping } from '../../../common/mapping.ts';
import { describeProblem, say } from '../../../common/messages/index.ts';
import type { PreviewRow, Proposal } from '../../../common/proposal.ts';
import { PropertyDialog } from '../../conversions/property-dialog.tsx';
import { RowsDialog } from '../../conversions/rows-dialog.tsx';
import { AttachmentRemedy } from '../../conversions/upload-notes.tsx';
import { DerivedOfUpload } from '../../derived/derived-of-upload.tsx';
import { call, problemOf, useAction, useAnswer, useProgress } from '../../engine.ts';
import { EntityDialog } from '../../parts/entity-views.tsx';
import { ProblemCard, SmallButton } from '../../parts/layout.tsx';
import { applyMapping, changeDraft } from '../draft.ts';
import { MappingEdits } from '../mapping-edits.ts';
import { saveMapping } from '../mapping-files.ts';
import type { Upload } from '../use-upload.ts';
import { WizardScreen } from '../wizard-screen.tsx';
import { ColumnGrid } from './column-grid.tsx';
import { ColumnNotes } from './column-notes.tsx';
import { gridColumns } from './grid-columns.ts';
import { KeyEditor, ParentEditor } from './key-editors.tsx';

async function openMapping(): Promise<void> {
  const file = await call('chooseFile', { purpose: 'mapping' });
  if (!file) return;
  applyMapping(await call('readMapping', { file }));
}

function SelectedRow({ row, onInspect }: { row: PreviewRow | undefined; onInspect: () => void }): ReactNode {
  const words = say.wizard.columns;
  return (
    <section className="card" style={{ gridColumn: 'span 4' }} aria-label={words.selected}>
      <h2 className="caption">{words.selected}</h2>
      {row?.entity && (
        <>
          <Text className="mono" truncate title={row.entity.key}>
            {row.entity.key} · {say.window.entity.size(row.entity.bytes)}
          </Text>
          <Anchor component="button" fw={600} onClick={onInspect}>
            {words.showEntity}
          </Anchor>
        </>
      )}
      {row?.isSkipped && <Text c="dimmed">{say.conversions.rows.skipped}</Text>}
      {row?.rejection && (
        <Text size="sm" className="bad" lineClamp={2}>
          {describeProblem(row.rejection.problem)}
        </Text>
      )}
    </section>
  );
}

/** The dialog that is open: the one for whole rows, or that of the property at a place. */
type Dialog = 'rows' | number | undefined;

interface EditorProps {
  upload: Upload;
  mapping: Mapping;
  proposal: Proposal;
  dialog: Dialog;
  openDialog: (dialog: Dialog) => void;
}

function Editor({ upload, mapping, proposal, dialog, openDialog }: EditorProps): ReactNode {
  const words = say.wizard.columns;
  const { setMapping, settled, isSettled } = upload;
  const preview = useAnswer('preview', settled, { keepLast: true });
  const [shownGroup, showGroup] = useState<number>();
  const [selected, select] = useState(0);
  const [isInspecting, setInspecting] = useState(false);

  const columns = useMemo(() => gridColumns(mapping, proposal.columns), [mapping, proposal]);
  const edits = new MappingEdits(mapping, proposal);
  const check = upload.check.data;
  const editing = {
    mapping,
    edits,
    setMapping,
    check,
    convert: openDialog,
    columnNames: proposal.columns.map(({ name }) => name),
  };
  const rows = check?.groups[shownGroup ?? -1]?.rows ?? preview.data ?? [];
  const row = rows[Math.min(selected, rows.length - 1)];
  const problem = problemOf(preview.error ?? upload.check.error);
  const dialogProps = { rows: preview.data ?? [], problem, onClose: () => openDialog(undefined) };
  const level = { gridColumn: 'span 3' };

  return (
    <>
      <div className="cards">
        <div className="card" style={level}>
          <TextInput
            label={say.window.kind}
            value={upload.kind}
            onChange={({ target }) => changeDraft({ kind: target.value })}
          />
        </div>
        <div className="card" style={{ gridColumn: 'span 4' }}>
          <KeyEditor rule={mapping.key} columns={proposal.columns} onChange={(key) => setMapping(edits.withKey(key))} />
        </div>
        <div className="card" style={level}>
          <ParentEditor
            parents={mapping.parent ?? []}
            columns={proposal.columns}
            disabled={isWholePath(mapping.key)}
            onChange={(parents) => setMapping(edits.withParents(parents))}
          />
        </div>
        <SelectedRow row={row} onInspect={() => setInspecting(true)} />
      </div>
      <ProblemCard problem={problem}>
        <AttachmentRemedy problem={problem} />
        {problem?.code === 'unmappedColumns' && (
          <>
            <SmallButton onClick={() => setMapping(edits.withColumns(problem.columns))}>{words.mapThem}</SmallButton>
            <SmallButton onClick={() => setMapping(edits.skippingTheRest())}>{words.skipThem}</SmallButton>
          </>
        )}
        {problem?.code === 'missingColumns' && (
          <SmallButton onClick={() => changeDraft({ edited: undefined })}>{words.useProposal}</SmallButton>
        )}
      </ProblemCard>
      <ColumnGrid
        columns={columns}
        editing={editing}
        rows={rows}
        isCurrent={
          rows[0]?.properties.length === mapping.properties.length || (isSettled && !preview.isPlaceholderData)
        }
        selected={Math.min(selected, rows.length - 1)}
        onSelect={select}
        onInspect={() => setInspecting(true)}
      />
      <ColumnNotes
        columns={columns}
        editing={editing}
        coordinates={proposal.coordinates}
        shown={shownGroup}
        onShow={showGroup}
      />
      <DerivedOfUpload mapping={mapping} proposal={proposal} rows={preview.data ?? []} onChange={setMapping} />
      {dialog === 'rows' && <RowsDialog editing={editing} joined={upload.joined} {...dialogProps} />}
      {typeof dialog === 'number' && (
        <PropertyDialog
          place={dialog}
          rule={mapping.properties[dialog]!}
          columns={proposal.columns}
          onChange={(rule) => setMapping(edits.withProperty(dialog, rule))}
          {...dialogProps}
        />
      )}
      <EntityDialog entity={isInspecting ? row?.entity : undefined} onClose={() => setInspecting(false)} />
    </>
  );
}

export function useCheckStatus({ isProfiled, check, proposal }: Upload): string | undefined {
  const words = say.wizard.columns;
  const fraction = useProgress((progress) => progress[isProfiled ? 'check' : 'propose']) ?? 0;
  if (check.isError) return undefined;
  if (check.isSuccess) return words.checked(proposal?.rows ?? 0);
  return isProfiled ? words.checking(fraction) : words.reading(fraction);
}

export function ColumnsStep({ upload }: { upload: Upload }): ReactNode {
  const words = say.wizard.columns;
  const { mapping, proposal, setMapping } = upload;
  const [dialog, openDialog] = useState<Dialog>();
  const opening = useAction(openMapping);
  const saving = useAction(saveMapping);
  const problem = problemOf(upload.proposalError ?? opening.error ?? saving.error) ?? upload.detection?.doubt;
  const tools = mapping && proposal && (
    <>
      <Button
        variant="default"
        onClick={() => setMapping(new MappingEdits(mapping, proposal).withColumns([proposal.columns[0]!.name]))}
      >
        {words.addProperty}
      </Button>
      <Button variant="default" onClick={() => openDialog('rows')}>
        {say.conversions.rows.open}
      </Button>
      <Button variant="default" onClick={() => opening.mutate()}>
        {words.openMapping}
      </Button>
      <Button variant="default" disabled={!upload.isProfiled} onClick={() => saving.mutate(mapping)}>
        {words.saveMapping}
      </Button>
    </>
  );
  return (
    <WizardScreen
      upload={upload}
      status={useCheckStatus(upload)}
      tools={tools}
      next={upload.isProfiled && upload.isSettled && upload.settled !== undefined && !upload.check.isError}
    >
      <ProblemCard problem={problem} />
      {mapping && proposal ? (
        <Editor upload={upload} mapping={mapping} proposal={proposal} dialog={dialog} openDialog={openDialog} />
      ) : (
        !problem && <Skeleton className="fills" />
      )}
    </WizardScreen>
  );
}
