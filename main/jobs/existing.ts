import type { Failure, Problem } from '../../common/problems.ts';
import type { IfExists } from '../../common/upload.ts';
import { checkTotals } from '../datastore/limits.ts';
import { sameEntity, sameProperties } from '../datastore/same-content.ts';
import type { Encoded } from '../datastore/store.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import { encode, writeEntity } from '../datastore/wire/encode.ts';
import { type Mutation, upsertOf } from '../datastore/wire/mutations.ts';
import { withCellsMoved } from '../mapping/search/cell-index.ts';
import { withWords } from '../mapping/search/word-index.ts';
import { type Changes, type Consequences, withConsequences } from './consequences.ts';
import { countRecords, ownerOf } from './owners.ts';
import { areEmpty, callInChunks, type Link } from './reads.ts';
import { keyText } from './scan/selected.ts';
import { haveParts } from './search/parts.ts';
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
  const merged = new Map([...old, ...[...changes].filter(([, value]) => value.type !== 'null')]);
  const { properties } = withWords(withCellsMoved({ key, properties: old }, { key, properties: merged }));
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
  if (ifExists !== 'replace' || !noUndo) return ifExists;
  return journal.get('counting') || (await haveParts(context, writesTo)) ? ifExists : undefined;
}

export interface Met extends Omit<Consequences, 'writing'> {
  /** In records, as are the misfits. */
  readonly skipped: number;
  readonly misfits: readonly { record: number; problem: Problem }[];
}

export interface Meeting extends Pick<Changes, 'owners' | 'counters'> {
  /** `reject` is for entities that the user was never asked about. */
  readonly ifExists: IfExists | 'reject' | undefined;
  /** Rows whose numeric IDs are to be reserved, unless they are stored already. */
  readonly toReserve: readonly number[];
  /** Rows that cannot be stored yet, since their IDs were allocated just now or their kind was empty. */
  readonly fresh?: ReadonlySet<number>;
}

/** Reads what is stored under the rows' keys, and settles what is to be written in its place. */
export async function meetStored(
  { store, courier }: Link,
  rows: readonly (Mutation | undefined)[],
  { ifExists, toReserve, fresh, owners, counters }: Meeting,
): Promise<Met> {
  const keysOf = (some: readonly number[]): Encoded[] => some.map((row) => rows[row]!.key);
  const lookedUp = ifExists ? [...rows.keys()].filter((row) => rows[row] && !fresh?.has(row)) : [];
  const found = await callInChunks(courier, keysOf(lookedUp), (keys, deadline) => store.lookup(keys, deadline));
  const before: (Encoded | undefined)[] = [];
  for (const [at, row] of lookedUp.entries()) before[row] = found[at];
  await reserveIds({ store, courier }, keysOf(toReserve.filter((row) => !before[row])));

  const misfits = new Map<number, Problem>();
  const resolved = rows.map((incoming, row) => {
    if (!before[row]) return incoming;
    const write =
      ifExists === 'reject'
        ? ({ code: 'alreadyStored', key: keyText(incoming!.key) } as const)
        : resolveExisting(incoming!, before[row], ifExists!);
    if (!write || !('code' in write)) return write;
    misfits.set(ownerOf(owners, row), write);
    return undefined;
  });
  const fits = (row: number): boolean => rows[row] !== undefined && !misfits.has(ownerOf(owners, row));
  const writes = resolved.map((write, row) => (fits(row) ? write : undefined));
  const isInOrder = (row: number): boolean => fits(row) && ifExists !== 'skip';
  const { writing, ...made } = await withConsequences(
    { store, courier },
    { writes, before, isInOrder, owners, counters },
  );
  return {
    ...made,
    skipped: countRecords(owners, [...rows.keys()].filter(fits)) - writing,
    misfits: [...misfits].map(([record, problem]) => ({ record, problem })),
  };
}

export async function reserveIds({ store, courier }: Link, keys: readonly Encoded[]): Promise<void> {
  await callInChunks(courier, keys, (some, deadline) => store.reserveIds(some, deadline));
}
