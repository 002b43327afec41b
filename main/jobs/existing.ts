import type { Failure, Problem } from '../../common/problems.ts';
import type { IfExists } from '../../common/upload.ts';
import { checkTotals } from '../datastore/limits.ts';
import { sameEntity, sameProperties } from '../datastore/same-content.ts';
import type { Encoded } from '../datastore/store.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import { encode, writeEntity } from '../datastore/wire/encode.ts';
import { type Mutation, upsertOf } from '../datastore/wire/mutations.ts';
import { preparedWrites, type PreparedWrites } from './prepared-writes.ts';
import { areEmpty, callInChunks, type Link } from './reads.ts';
import type { WhenChanged, WorkContext } from './work.ts';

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

/**
 * What to do where a key exists, or undefined if the kinds are empty and nothing need be read. `unchosen` is thrown if
 * they are not and the user has not said. This is certain only now, since the job may have queued behind another.
 */
export async function chooseIfExists(
  context: WorkContext,
  chosen: IfExists | undefined,
  unchosen: Failure | undefined,
): Promise<IfExists | undefined> {
  const { journal } = context;
  const { writesTo, noUndo } = journal.get('heading');
  // After a pause, nothing is taken for empty.
  if (journal.positionAfter() === undefined) {
    if (await areEmpty(context, writesTo)) return undefined;
    if (unchosen) throw unchosen;
  }
  const ifExists = chosen ?? (journal.get('status').wasOvertaken ? 'replace' : undefined);
  return ifExists === 'replace' && noUndo ? undefined : ifExists;
}

export interface Met extends PreparedWrites {
  readonly skipped: number;
  readonly misfits: readonly { row: number; problem: Problem }[];
}

interface Meeting {
  readonly ifExists: IfExists | undefined;
  /** Rows whose numeric IDs are to be reserved, unless they are stored already. */
  readonly toReserve: readonly number[];
  /** Rows that cannot be stored yet, since their IDs were allocated just now. */
  readonly fresh?: ReadonlySet<number>;
}

/** Reads what is stored under the rows' keys, and settles what is to be written in its place. */
export async function meetStored(
  { store, courier }: Link,
  rows: readonly (Mutation | undefined)[],
  { ifExists, toReserve, fresh }: Meeting,
): Promise<Met> {
  const keysOf = (some: readonly number[]): Encoded[] => some.map((row) => rows[row]!.key);
  const lookedUp = ifExists ? [...rows.keys()].filter((row) => rows[row] && !fresh?.has(row)) : [];
  const found = await callInChunks(courier, keysOf(lookedUp), (keys, deadline) => store.lookup(keys, deadline));
  const before: (Encoded | undefined)[] = [];
  for (const [at, row] of lookedUp.entries()) before[row] = found[at];
  await reserveIds({ store, courier }, keysOf(toReserve.filter((row) => !before[row])));

  const misfits: { row: number; problem: Problem }[] = [];
  let skipped = 0;
  const writes = rows.map((incoming, row) => {
    const resolved = before[row] ? resolveExisting(incoming!, before[row], ifExists!) : incoming;
    if (incoming && !resolved) skipped++;
    if (!resolved || !('code' in resolved)) return resolved;
    misfits.push({ row, problem: resolved });
    return undefined;
  });
  return { ...preparedWrites(writes, before), skipped, misfits };
}

export async function reserveIds({ store, courier }: Link, keys: readonly Encoded[]): Promise<void> {
  await callInChunks(courier, keys, (some, deadline) => store.reserveIds(some, deadline));
}
