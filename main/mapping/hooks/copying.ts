import { formatKeyPath } from '../../../common/key-path.ts';
import { type Entity, samePartition } from '../../datastore/values.ts';
import { textOfValue } from '../conversions/cell-text.ts';
import type { Misfit } from '../keys.ts';
import type { Transfer } from '../transfer.ts';
import { recordHook } from './calls.ts';

/** The record hook, held to what a copy can write: one entity for each source, in the kind that the user was shown. */
export function copyHook({
  attached,
  from,
  to,
  rename,
}: Transfer): ((mapped: Entity, source: Entity) => Entity | Misfit | null) | undefined {
  const hook = recordHook(attached?.hooks, 'record', to);
  if (!hook) return undefined;
  const isInPlace = samePartition(from, to) && !rename;
  return (mapped, { properties }) => {
    const entities = hook(
      mapped,
      Object.fromEntries([...properties].map(([name, value]) => [name, textOfValue(value)])),
    );
    if ('code' in entities) return { column: undefined, problem: entities };
    const [entity, another] = entities;
    if (!entity) return null;
    const [before, after] = [mapped.key!.path, entity.key!.path];
    const { kind, id } = after.at(-1)!;
    const fits = isInPlace
      ? formatKeyPath(before) === formatKeyPath(after)
      : kind === before.at(-1)!.kind && id !== undefined;
    return fits && !another ? entity : { column: undefined, problem: { code: 'hookCopies' } };
  };
}
