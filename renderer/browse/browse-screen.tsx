import { ActionIcon, Button, Group, Skeleton, Text, TextInput } from '@mantine/core';
import { IconRefresh, IconTable } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { say } from '../../common/messages/index.ts';
import { forget, problemOf, STORED_DATA, useAnswer } from '../engine.ts';
import { asChoices, ChoiceSelect } from '../parts/choice-select.tsx';
import { ProblemCard, Screen, SmallButton } from '../parts/layout.tsx';
import { beginCopy } from '../selection/copy-draft.ts';
import { beginDownload } from '../selection/download-draft.ts';
import { FilterBuilder } from '../selection/filter-builder.tsx';
import { isApplied, NO_FILTER } from '../selection/filter.ts';
import { show, useShell, useValidTarget } from '../shell/state.ts';
import { CounterView } from './counter-view.tsx';
import { EntityGrid } from './entity-grid.tsx';
import { SearchBar } from './search-bar.tsx';
import { SearchResults } from './search-results.tsx';
import { useBrowse, useBrowsed } from './state.ts';

interface NameProps {
  label: string;
  /** Undefined where the store cannot list them, and the user types. */
  names: readonly string[] | undefined;
  value: string;
  none?: string;
  onChange: (name: string) => void;
}

function NameField({ label, names, value, none, onChange }: NameProps): ReactNode {
  if (names)
    return (
      <ChoiceSelect
        w={210}
        label={label}
        none={none}
        choices={asChoices([...new Set([...names, value])].filter(Boolean))}
        value={value}
        onChange={(name) => onChange(name ?? '')}
      />
    );
  const commit = (typed: string): void => {
    if (typed !== value) onChange(typed);
  };
  return (
    <TextInput
      key={value}
      w={210}
      label={label}
      placeholder={none ?? say.data.typeKind}
      defaultValue={value}
      onBlur={({ target }) => commit(target.value)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget.value)}
    />
  );
}

export function BrowseScreen(): ReactNode {
  const words = say.data;
  const typedTarget = useShell((state) => state.target);
  const target = useValidTarget();
  const names = useAnswer('names', target && { target });
  const selection = useBrowsed();
  const kind = selection?.kinds[0];
  const stored = useBrowse();
  const filter = stored.kind === undefined || stored.kind === kind ? stored.filter : NO_FILTER;
  const count = useAnswer('count', selection);
  const sample =
    useAnswer('survey', selection && { ...selection, where: undefined, exactly: false }).data?.sample ?? [];
  const readiness = useAnswer('readiness', selection && { target: selection.target, kind: kind! }).data;
  const isSearchable = readiness !== undefined && readiness.words.length + readiness.cells.length > 0;
  const search = isSearchable && stored.sought?.kind === kind ? stored.sought?.search : undefined;
  const canAct = selection !== undefined && isApplied(filter) && count.data !== 0 && !count.isError;
  // These would take the whole selection, and not the results on show.
  const canChange = canAct && !search;
  const open = (name: 'copy' | 'delete'): void => {
    useBrowse.setState({ kind, filter });
    if (name === 'copy') beginCopy(selection!);
    else show({ name, selection: selection! });
  };

  const actions = (
    <Group gap="xs" wrap="nowrap">
      <Button variant="default" disabled={!canChange} onClick={() => open('delete')}>
        {words.delete}
      </Button>
      <Button variant="default" disabled={!canChange} onClick={() => open('copy')}>
        {words.copy}
      </Button>
      <Button disabled={!canAct} onClick={() => beginDownload([kind!], filter, search)}>
        {words.download}
      </Button>
    </Group>
  );
  const subtitle =
    selection && !count.isError ? (count.data === undefined ? words.counting : words.count(count.data)) : undefined;
  const grid = selection && <EntityGrid key={kind} selection={selection} label={say.window.entity.stored(kind!)} />;
  const canList = names.data?.kinds !== undefined;

  return (
    <Screen title={kind ?? say.window.screens.browse} subtitle={subtitle} aside={actions}>
      <div className="card">
        <Group align="flex-end" gap={14} mb={selection ? 'xs' : 0}>
          <NameField
            label={say.window.target.namespace}
            none={say.window.target.byDefault}
            names={names.data?.namespaces}
            value={typedTarget.namespace}
            onChange={(namespace) => useShell.setState({ target: { ...typedTarget, namespace } })}
          />
          <NameField
            label={say.window.kind}
            names={names.data?.kinds}
            value={kind ?? ''}
            onChange={(chosen) => useBrowse.setState({ kind: chosen, filter: NO_FILTER })}
          />
          <ActionIcon
            variant="default"
            size="input-sm"
            aria-label={words.refresh}
            title={words.refresh}
            onClick={() => forget(...STORED_DATA)}
          >
            <IconRefresh size={16} />
          </ActionIcon>
        </Group>
        {isSearchable && (
          <SearchBar
            key={kind}
            readiness={readiness}
            search={search}
            onSearch={(asked) => useBrowse.setState({ sought: asked && { kind: kind!, search: asked } })}
          />
        )}
        {selection && (
          <FilterBuilder
            filter={filter}
            sample={sample}
            onChange={(changed) => useBrowse.setState({ kind, filter: changed })}
          />
        )}
      </div>
      <ProblemCard problem={problemOf(names.error)}>
        <SmallButton loading={names.isFetching} onClick={() => forget('names')}>
          {say.window.tryAgain}
        </SmallButton>
      </ProblemCard>
      {names.isLoading && <Skeleton className="fills" />}
      {selection && search && <SearchResults key={JSON.stringify(search)} selection={selection} search={search} />}
      {selection &&
        !search &&
        (readiness?.isCounter && !selection.where ? (
          <CounterView target={selection.target} kind={kind!}>
            {grid}
          </CounterView>
        ) : (
          grid
        ))}
      {names.isSuccess && !selection && (
        <div className="card welcome fills">
          <IconTable size={44} stroke={1.2} aria-hidden />
          <h2>{canList ? words.noKinds : words.chooseKind}</h2>
          <Text c="dimmed">{canList ? words.noKindsNote : words.cannotListNote}</Text>
        </div>
      )}
    </Screen>
  );
}
