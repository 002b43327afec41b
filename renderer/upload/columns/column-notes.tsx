import type { ReactNode } from 'react';
import { isConverted, type PropertyRule } from '../../../common/mapping.ts';
import { describeProblem, say } from '../../../common/messages/index.ts';
import type { Proposal } from '../../../common/proposal.ts';
import type { RejectGroup } from '../../../common/upload.ts';
import { AttachmentNotes } from '../../conversions/upload-notes.tsx';
import { Note, SmallButton } from '../../parts/layout.tsx';
import { retyped } from '../mapping-edits.ts';
import type { Editing } from './column-head.tsx';
import type { GridColumn } from './grid-columns.ts';

const LINES_NAMED = 3;
const MAX_NOTES = 40;

interface Props {
  columns: readonly GridColumn[];
  editing: Editing;
  coordinates: Proposal['coordinates'];
  /** The group whose rows the grid is showing. */
  shown: number | undefined;
  onShow: (group: number | undefined) => void;
}

/** What will be set aside, why columns are proposed as they are, and what can be changed with one click. */
export function ColumnNotes({
  columns,
  editing: { mapping, edits, setMapping, check },
  coordinates,
  shown,
  onShow,
}: Props): ReactNode {
  const words = say.wizard.columns;
  const offer = (label: string, place: number, rule: PropertyRule): ReactNode => (
    <SmallButton key={label} onClick={() => setMapping(edits.withProperty(place, rule))}>
      {label}
    </SmallButton>
  );

  const remedyFor = ({ column, problem }: RejectGroup): ReactNode => {
    const { property, role } = columns.find(({ title }) => title === column) ?? {};
    const rule = property === undefined ? undefined : mapping.properties[property];
    if (!rule || role === 'key' || rule.latitude) return null;
    if (problem.code === 'tooLongToIndex') return offer(words.unindex, property!, { ...rule, indexed: false });
    return rule.type === 'string' ? null : offer(words.useString, property!, retyped(rule, { type: 'string' }));
  };

  const rejects = check?.groups.map((group, at) => {
    const toggle = (
      <SmallButton onClick={() => onShow(shown === at ? undefined : at)}>
        {shown === at ? words.showFirstRows : words.showThem}
      </SmallButton>
    );
    return (
      <Note
        key={`rejects ${at}`}
        tag={words.rows(group.count)}
        tone="bad"
        actions={
          <>
            {toggle}
            {remedyFor(group)}
          </>
        }
      >
        {group.column && <strong>{group.column}: </strong>}
        {describeProblem(group.problem)} {words.onLines(group.lines.slice(0, LINES_NAMED), group.count)}
      </Note>
    );
  });

  const reasons = columns.flatMap(({ id, title, report, property }) => {
    const rule = property === undefined ? undefined : mapping.properties[property];
    if (rule?.type !== report.type || isConverted(rule) || rule.encoding === 'file') return [];
    const applying = report.notes.filter(({ code }) => code !== 'longText' || rule.indexed === false);
    return applying.map((note) => {
      const explainsString = note.code !== 'longText' && note.code !== 'followsKind';
      const offers = report.offers.map((typing) =>
        offer(
          words.use(typing, say.window.types[typing.type], report.offers.length > 1),
          property!,
          retyped(rule, typing),
        ),
      );
      return (
        <Note
          key={`${id} ${note.code}`}
          tag={explainsString ? words.keptAsString : words.note}
          tone={explainsString && offers.length > 0 ? 'warn' : 'plain'}
          actions={explainsString && offers}
        >
          <strong>{title}: </strong>
          {describeProblem(note)}
        </Note>
      );
    });
  });

  const points = coordinates
    .filter(({ latitude, longitude }) =>
      [latitude, longitude].every((half) => mapping.properties.some(({ from }) => from === half)),
    )
    .map(({ latitude, longitude }) => (
      <Note
        key={`point ${latitude}`}
        tag={words.note}
        actions={
          <SmallButton onClick={() => setMapping(edits.withPoint(words.joinedName, latitude, longitude))}>
            {words.join}
          </SmallButton>
        }
      >
        {words.coordinates(latitude, longitude)}
      </Note>
    ));
  const losses = check?.notes.map((note) => (
    <Note key={note.code} tag={words.note} tone="warn">
      {describeProblem(note)}
    </Note>
  ));

  return (
    <div
      className="card notes"
      style={{ maxHeight: 'min(146px, 19vh)' }}
      tabIndex={0}
      role="region"
      aria-label={words.notes}
    >
      <AttachmentNotes mapping={mapping} check={check} />
      {[...(rejects ?? []), ...(losses ?? []), ...points, ...reasons].slice(0, MAX_NOTES)}
    </div>
  );
}
