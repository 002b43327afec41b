import type { Encoded } from '../datastore/store.ts';
import { keyBytesOf } from '../datastore/wire/decode.ts';
import type { JobBehaviour } from './job-behaviour.ts';
import { groupsOf, preparedWrites } from './prepared-writes.ts';
import { selected, type SelectionSpec } from './scan/selected.ts';
import type { Preparation, Unit } from './work.ts';

export interface DeleteSpec extends SelectionSpec {
  readonly type: 'delete';
}

export function deletesOf(
  entities: readonly Encoded[],
  keepsCopies: boolean,
): Pick<Preparation, 'writes' | 'receipt' | 'before' | 'groups'> {
  const deletes = entities.map((entity) => ({ key: keyBytesOf(entity), entity: undefined }));
  return { ...preparedWrites(deletes, keepsCopies ? entities : []), groups: groupsOf(deletes) };
}

export const deleteJob: JobBehaviour<DeleteSpec> = {
  open: async (context, spec) => ({
    whenChanged: 'overwrite',
    async *units(from): AsyncGenerator<Unit> {
      const { noUndo } = context.journal.get('heading');
      for await (const { pages, bytes, ...rest } of selected(
        context,
        context.journal,
        spec,
        { keysOnly: noUndo },
        from,
      )) {
        const deletes = deletesOf(
          pages.flatMap(({ entities }) => entities),
          !noUndo,
        );
        yield { rows: rest.read, bytes, prepare: async () => ({ ...rest, ...deletes, skipped: 0, rejects: [] }) };
      }
    },
  }),
};
