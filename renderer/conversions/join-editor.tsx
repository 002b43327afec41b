import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { joinedName, type JoinRule } from '../../common/conversions.ts';
import { type JoinProposal, likelyJoin, withJoin, withoutJoin } from '../../common/joining.ts';
import type { Mapping } from '../../common/mapping.ts';
import { fileName } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import { call, problemOf, useAction } from '../engine.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';
import { ProblemCard, SmallButton } from '../parts/layout.tsx';
import type { Editing } from '../upload/columns/column-head.tsx';
import { changeDraft, useDraft } from '../upload/draft.ts';
import { RemoveButton } from './remove-button.tsx';
import { StepsEditor } from './steps-editor.tsx';

/** Asks for a file, and lets the job read it. */
export async function chooseJoined(): Promise<string | undefined> {
  const file = await call('chooseFile', { purpose: 'data' });
  if (!file) return undefined;
  const { attachments } = useDraft.getState();
  const others = attachments?.joins?.filter((each) => fileName(each) !== fileName(file)) ?? [];
  changeDraft({ attachments: { ...attachments, joins: [...others, file] } });
  return file;
}

export function JoinEditor({
  editing,
  joined,
}: {
  editing: Editing;
  joined: readonly JoinProposal[] | undefined;
}): ReactNode {
  const words = say.conversions.join;
  const { mapping, edits, setMapping, columnNames } = editing;
  const { join = [] } = mapping;
  const set = (changed: Mapping): void => setMapping(edits.with(changed));
  const adding = useAction(async () => {
    const chosen = await chooseJoined();
    if (!chosen) return;
    const { file, attachments } = useDraft.getState();
    const named: JoinRule = { file: fileName(chosen), on: columnNames[0]! };
    const isNameTaken = join.some((rule) => joinedName(rule, '') === joinedName(named, ''));
    const rule = isNameTaken ? { ...named, as: joinedName(named, '').replace('/', `_${join.length + 1}`) } : named;
    const [proposal] = await call('proposeJoins', { file: file!, join: [rule], attachments });
    set(withJoin(mapping, likelyJoin(rule, columnNames, proposal!), proposal!));
  });

  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        {words.note}
      </Text>
      {join.map((rule, at) => {
        const edit = (changes: Partial<JoinRule>): void =>
          set({ ...mapping, join: join.with(at, { ...rule, ...changes }) });
        const later = new Set(joined?.slice(at).flatMap(({ columns }) => columns.map(({ name }) => name)));
        const to = rule.to ?? rule.on;
        return (
          <Stack key={joinedName(rule, '')} className="card" gap="xs" role="group" aria-label={rule.file}>
            <Group justify="space-between" wrap="nowrap">
              <Text fw={600} truncate>
                {rule.file}
              </Text>
              <RemoveButton label={words.remove} onClick={() => set(withoutJoin(mapping, at))} />
            </Group>
            <Group grow gap="xs">
              <ChoiceSelect
                size="xs"
                label={words.on}
                choices={asChoices(columnNames.filter((name) => !later.has(name)))}
                value={rule.on}
                onChange={(on) => edit({ on: on!, to })}
              />
              <ChoiceSelect
                size="xs"
                label={words.to}
                choices={asChoices(joined?.[at]?.names ?? [to])}
                value={to}
                onChange={(chosen) => edit({ to: chosen })}
              />
            </Group>
            <ChoiceSelect
              size="xs"
              label={words.unmatched}
              choices={words.whenUnmatched}
              value={rule.unmatched ?? 'reject'}
              onChange={(chosen) => edit({ unmatched: chosen === 'reject' ? undefined : chosen })}
            />
            <StepsEditor steps={rule.steps} onChange={(steps) => edit({ steps })} />
          </Stack>
        );
      })}
      <ProblemCard problem={problemOf(adding.error)} />
      <div>
        <SmallButton loading={adding.isPending} onClick={adding.mutate}>
          {words.add}
        </SmallButton>
      </div>
    </Stack>
  );
}
