import type { Mutations } from '../../../datastore/wire/mutations.ts';
import { totalSize } from '../../../datastore/wire/parked.ts';
import { PARKED_FIELDS, type Shelved } from '../protocol.ts';
import type { Shelf } from '../shelf.ts';

function shelvedIn(value: unknown): Shelved[] {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  return 'parkedAs' in value ? [value as Shelved] : Object.values(value).flatMap(shelvedIn);
}

/** Fills in, in place, all the rows that an input only names. */
export async function unpark(shelf: Shelf, input: unknown): Promise<void> {
  await Promise.all(
    shelvedIn(input).map(async (shelved) => {
      Object.assign(shelved, await shelf.fetch(shelved));
      Reflect.deleteProperty(shelved, 'parkedAs');
    }),
  );
}

/** The output as the starter gets it: with the sizes of its rows, and not their bytes. */
export async function park(shelf: Shelf, output: unknown): Promise<unknown> {
  if (output === undefined) return undefined;
  const fields = { ...output } as Record<string, Mutations | (Shelved & Pick<Mutations, 'ends'>) | undefined>;
  await Promise.all(
    PARKED_FIELDS.map(async (name) => {
      const mutations = fields[name] as Mutations | undefined;
      if (mutations && totalSize(mutations) > 0)
        fields[name] = { ...(await shelf.park(mutations)), ends: mutations.ends };
    }),
  );
  return fields;
}
