import { createInterface } from 'node:readline/promises';
import { say } from '../../common/messages/index.ts';
import { Failure } from '../../common/problems.ts';
import type { Selection } from '../../common/selection.ts';
import type { ShownEntity } from '../../common/shown.ts';
import type { Target } from '../../common/target.ts';
import { shorten } from '../datastore/show.ts';
import type { Link } from '../jobs/reads.ts';
import { badOption, type Options } from './options.ts';
import { clearProgress, table } from './terminal.ts';

const SHOWN_PROPERTIES = 8;
const SHOWN_LENGTH = 32;

export async function selectionFrom(
  { store, courier }: Link,
  target: Target,
  { kinds, allKinds, where }: Options,
): Promise<Selection> {
  if (!allKinds && !kinds?.every(Boolean)) throw badOption('kind', say.expected.kind);
  const found = allKinds ? await courier.call([], (deadline) => store.list('kinds', deadline)) : [...new Set(kinds)];
  if (!found?.length) throw new Failure({ code: found ? 'noKinds' : 'cannotList' });
  // An empty --where, as from an unset shell variable, must never mean everything.
  if (where?.trim() === '') throw badOption('where', say.expected.filter);
  return { target, kinds: found, where };
}

export function entityTable(entities: readonly ShownEntity[]): string {
  const names = [...new Set(entities.flatMap(({ properties }) => properties.map(({ name }) => name)))]
    .toSorted()
    .slice(0, SHOWN_PROPERTIES);
  const cell = (text = ''): string => shorten(text.replaceAll(/\s+/g, ' '), SHOWN_LENGTH);
  const rows = entities.map(({ key, properties }) => [
    key,
    ...names.map((name) => cell(properties.find((each) => each.name === name)?.text)),
  ]);
  return table([['__key__', ...names.map((name) => cell(name))], ...rows]);
}

/** On Google Cloud the user types the kind's name; elsewhere a "y" will do. With no terminal, only --yes will. */
export async function confirm(target: Target, kind: string, { yes }: Options): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new Failure({ code: 'notConfirmed' });
  clearProgress();
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  const isCloud = target.type === 'cloud';
  const answer = (
    await terminal.question(isCloud ? say.command.typeKind(kind) : say.command.goOn).catch(() => '')
  ).trim();
  if (isCloud ? answer !== kind : !/^y(?:es)?$/i.test(answer)) throw new Failure({ code: 'notConfirmed' });
}
