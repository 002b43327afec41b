import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import type { JoinProposal } from '../../common/joining.ts';
import { fileName } from '../../common/messages/format.ts';
import { describeProblem, say } from '../../common/messages/index.ts';
import type { Problem } from '../../common/problems.ts';
import type { PreviewRow } from '../../common/proposal.ts';
import { discard, forget } from '../engine.ts';
import { SmallButton } from '../parts/layout.tsx';
import type { Editing } from '../upload/columns/column-head.tsx';
import { useDraft } from '../upload/draft.ts';
import { AttachmentField, HooksFields } from './attachment-fields.tsx';
import { EditorDialog } from './editor-dialog.tsx';
import { FilterEditor } from './filter-editor.tsx';
import { JoinEditor } from './join-editor.tsx';
import { useUploadAttachments } from './upload-notes.tsx';

const SHOWN_COLUMNS = 30;

interface Props {
  editing: Editing;
  joined: readonly JoinProposal[] | undefined;
  rows: readonly PreviewRow[];
  problem: Problem | undefined;
  onClose: () => void;
}

function Outcome({ row: { rejection, entity, others = [] } }: { row: PreviewRow }): ReactNode {
  const words = say.conversions.rows;
  if (rejection)
    return (
      <td className="misfit" title={describeProblem(rejection.problem)}>
        {words.rejected}
      </td>
    );
  return entity ? (
    <td title={[entity, ...others].map(({ key }) => key).join('\n')}>{words.stored(1 + others.length)}</td>
  ) : (
    <td className="absent">{words.skipped}</td>
  );
}

/** The files may have been edited since the preview was made. */
function readAgain(): void {
  discard('compare');
  forget('proposeJoins', 'preview', 'check');
}

/** What concerns whole rows: the filter, joined files, hooks and the folder of blobs. */
export function RowsDialog({ editing, joined, rows, problem, onClose }: Props): ReactNode {
  const words = say.conversions.rows;
  const { mapping, edits, setMapping, columnNames } = editing;
  const file = useDraft((draft) => draft.file!);
  const attaching = useUploadAttachments();
  // The columns that are being worked on come first.
  const inHand = [...(mapping.filter?.map(({ from }) => from) ?? []), ...(mapping.join?.map(({ on }) => on) ?? [])];
  const added = joined?.flatMap(({ columns }) => columns.map(({ name }) => name)) ?? [];
  const headings = [...new Set([...inHand, ...added, ...columnNames])].slice(0, SHOWN_COLUMNS);
  const shown = rows.map((row) => (
    <tr key={row.line}>
      <Outcome row={row} />
      {headings.map((name) => (
        <td key={name} className={row.isSkipped ? 'absent' : undefined}>
          {row.cells[columnNames.indexOf(name)]}
        </td>
      ))}
    </tr>
  ));
  return (
    <EditorDialog
      title={words.title}
      problem={problem}
      preview={{ headings: [words.outcome, ...headings], rows: shown }}
      onClose={onClose}
    >
      <Tabs defaultValue="filter" keepMounted={false}>
        <Tabs.List mb="sm">
          {Object.entries(words.tabs).map(([tab, label]) => (
            <Tabs.Tab key={tab} value={tab}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value="filter">
          <FilterEditor
            filter={mapping.filter}
            columns={columnNames}
            onChange={(filter) => setMapping(edits.with({ filter }))}
          />
        </Tabs.Panel>
        <Tabs.Panel value="join">
          <JoinEditor editing={editing} joined={joined} />
        </Tabs.Panel>
        <Tabs.Panel value="files">
          <Stack gap="sm">
            <HooksFields {...attaching} />
            <AttachmentField
              which="blobs"
              note={say.conversions.attachments.blobsFrom(`${fileName(file)}.files`)}
              {...attaching}
            />
            <div>
              <SmallButton onClick={readAgain}>{words.readAgain}</SmallButton>
            </div>
          </Stack>
        </Tabs.Panel>
      </Tabs>
    </EditorDialog>
  );
}
