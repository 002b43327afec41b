import type { Encoded } from '../datastore/store.ts';
import { keyBytesOf } from '../datastore/wire/decode.ts';
import { type Consequences, withConsequences } from './consequences.ts';
import type { JobBehaviour } from './job-behaviour.ts';
import { groupsOf } from './prepared-writes.ts';
import { selected, type SelectionSpec } from './scan/selected.ts';
import { haveParts } from './search/parts.ts';
import type { Unit, WorkContext } from './work.ts';

export interface DeleteSpec extends SelectionSpec {
  readonly type: 'delete';
}

export async function deletesOf(
  context: WorkContext,
  entities: readonly Encoded[],
): Promise<Omit<Consequences, 'writing'>> {
  const { journal } = context;
  const writes = entities.map((entity) => ({ key: keyBytesOf(entity), entity: undefined }));
  const counters = journal.get('counting')?.counters;
  const { before, ...made } = await withConsequences(context, { writes, before: entities, counters });
  return { groups: groupsOf(writes), ...made, before: journal.get('heading').noUndo ? undefined : before };
}

export const deleteJob: JobBehaviour<DeleteSpec> = {
  open: async (context, spec) => ({
    whenChanged: 'overwrite',
    async *units(from): AsyncGenerator<Unit> {
      const keysOnly = context.journal.get('heading').noUndo && !(await haveParts(context, spec.kinds));
      for await (const { pages, bytes, ...rest } of selected(context, context.journal, spec, { keysOnly }, from)) {
        const entities = pages.flatMap((page) => page.entities);
        const prepare: Unit['prepare'] = async () => ({
          ...rest,
          ...(await deletesOf(context, entities)),
          skipped: 0,
          rejects: [],
        });
        yield { rows: rest.read, bytes, prepare };
      }
    },
  }),
};
