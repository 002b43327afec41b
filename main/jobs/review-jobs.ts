// Undo and verify: the two jobs whose source is another job's journal.
import { sameEntity } from '../datastore/same-content.ts';
import type { Encoded } from '../datastore/store.ts';
import { decodeEntity } from '../datastore/wire/decode.ts';
import { encode, writeEntity } from '../datastore/wire/encode.ts';
import { type Mutation, mutationAt, rowsOf, upsertOf } from '../datastore/wire/mutations.ts';
import { digestOfStored } from '../datastore/wire/receipt.ts';
import { openTakingBack, sharesTakenBack } from './counters/take-back.ts';
import type { JobBehaviour } from './job-behaviour.ts';
import { Journal } from './journal.ts';
import { groupsOf, NO_WRITES, preparedWrites } from './prepared-writes.ts';
import { callInChunks } from './reads.ts';
import { keyText } from './scan/selected.ts';
import { partsAmong } from './search/parts.ts';
import type { Preparation, Reject, Unit, WorkContext } from './work.ts';

export interface ReviewSpec<Type extends 'undo' | 'verify'> {
  readonly type: Type;
  readonly of: string;
}

/** One write of the earlier job, beside what is stored now. */
interface Finding {
  readonly key: Uint8Array;
  readonly before: Encoded | undefined;
  readonly current: Encoded | undefined;
  readonly isAsWritten: boolean;
}

type Verdicts = Omit<Preparation, 'read' | 'next' | 'expected'>;

/** With `withUnsettled`, rows that the earlier job may or may not have got through are looked at too. */
async function* findings(
  { store, courier, journal }: WorkContext,
  of: string,
  from: unknown,
  withUnsettled: boolean,
  judge: (findings: Finding[]) => Verdicts,
): AsyncGenerator<Unit> {
  using earlier = Journal.open(of);
  const expected = journal.get('expected') ?? undefined;
  for (const id of earlier.unitsAfter((from as number | undefined) ?? 0)) {
    const { receipt, before } = earlier.unit(id);
    const outcomeOf = earlier.outcomes(id);
    const rows = rowsOf(receipt.keys).filter(
      (row) => outcomeOf(row) === 'written' || (withUnsettled && outcomeOf(row) === undefined),
    );
    const keys = rows.map((row) => mutationAt(receipt.keys, row)!.key);
    for (let left = withUnsettled ? 0 : rows.length; left > 0;) left -= await courier.admitReads(left);
    const takenBack = withUnsettled ? sharesTakenBack(earlier, id, rows) : undefined;
    yield {
      rows: rows.length,
      bytes: receipt.keys.bytes.length + 2 * (before?.bytes.length ?? 0),
      async prepare() {
        const found = await callInChunks(courier, keys, (some, deadline) => store.lookup(some, deadline));
        const seen = rows.map((row, at) => ({
          key: keys[at]!,
          before: before && mutationAt(before, row)?.entity,
          current: found[at],
          isAsWritten: digestOfStored(found[at]) === receipt.digests[row],
        }));
        const verdicts = judge(seen);
        return { read: rows.length, next: id, expected, ...verdicts, shares: takenBack?.(verdicts.rejects) };
      },
    };
  }
}

function reverse(seen: Finding[]): Verdicts {
  const rejects: Reject[] = [];
  // An entity that is left alone keeps its word index.
  const changed = seen.filter(({ before, current, isAsWritten }) => !isAsWritten && !sameEntity(current, before));
  const isKeptPart = partsAmong(changed.map(({ current }) => current));
  const writes = seen.map(({ key, before, current, isAsWritten }, row): Mutation | undefined => {
    if (sameEntity(current, before) || isKeptPart(key)) return undefined;
    if (isAsWritten) return before ? upsertOf(encode(writeEntity, decodeEntity(before))) : { key, entity: undefined };
    rejects.push({ row, key: keyText(key), problem: { code: 'changedSince' } });
    return undefined;
  });
  const skipped = seen.length - rejects.length - writes.filter(Boolean).length;
  return {
    skipped,
    rejects,
    groups: groupsOf(writes),
    ...preparedWrites(
      writes,
      seen.map(({ current }) => current),
    ),
  };
}

function compare(seen: Finding[]): Verdicts {
  const rejects = seen.flatMap(({ key, current, isAsWritten }, row): Reject[] =>
    isAsWritten ? [] : [{ row, key: keyText(key), problem: { code: current ? 'differsNow' : 'missingNow' } }],
  );
  const missing = rejects.filter(({ problem }) => problem.code === 'missingNow').length;
  return {
    ...NO_WRITES,
    skipped: seen.length - rejects.length,
    rejects,
    tallies: { missing, different: rejects.length - missing },
  };
}

export const undoJob: JobBehaviour<ReviewSpec<'undo'>> = {
  async open(context, { of }) {
    await openTakingBack(context, of);
    return { whenChanged: 'report', units: (from) => findings(context, of, from, true, reverse) };
  },
};

export const verifyJob: JobBehaviour<ReviewSpec<'verify'>> = {
  open: async (context, { of }) => ({
    whenChanged: 'overwrite',
    units: (from) => findings(context, of, from, false, compare),
  }),
};
