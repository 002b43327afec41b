import type { Problem } from '../../common/problems.ts';
import type { IfExists } from '../../common/upload.ts';
import { checkTotals } from '../datastore/limits.ts';
import { sameEntity, sameProperties } from '../datastore/same-content.ts';
import type { Encoded } from '../datastore/store.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import { encode, writeEntity } from '../datastore/wire/encode.ts';
import { type Mutation, upsertOf } from '../datastore/wire/mutations.ts';
import type { WhenChanged } from './work.ts';

export const WHEN_CHANGED: Record<IfExists, WhenChanged> = { replace: 'overwrite', merge: 'rebase', skip: 'leave' };

/** What to write over a stored entity. Undefined if nothing would change, which saves a billed write. */
export function resolveExisting(
  incoming: Mutation,
  stored: Encoded,
  ifExists: IfExists,
): Mutation | Problem | undefined {
  if (ifExists === 'skip') return undefined;
  if (ifExists === 'replace') return sameEntity(incoming.entity, stored) ? undefined : incoming;

  const { key, properties: changes } = decodeEntity(incoming.entity!);
  const old = decodeEntity(stored).properties;
  // An empty cell leaves the stored value alone.
  const properties = new Map([...old, ...[...changes].filter(([, value]) => value.type !== 'null')]);
  if (sameProperties(old, properties)) return undefined;
  return checkTotals({ key, properties }) ?? upsertOf(encode(writeEntity, { key, properties }));
}
