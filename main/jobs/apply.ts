import type { Problem } from '../../common/problems.ts';
import { StoreError } from '../datastore/store.ts';
import { mutationAt } from '../datastore/wire/mutations.ts';
import { NOTHING_STORED } from '../datastore/wire/receipt.ts';
import { countRows } from '../pacing/batches.ts';
import { mayStillLand } from '../pacing/faults.ts';
import type { Delivery } from '../pacing/sender.ts';
import type { Crew } from './crew.ts';
import type { Journal, Settlement } from './journal.ts';
import type { Ledger } from './ledger.ts';
import { ownerOf } from './owners.ts';
import { keyText } from './scan/selected.ts';
import type { ReadyUnit, Reject, Work } from './work.ts';

/** The second phase of a unit: sends its writes and journals what became of each. */
export function delivery(crew: Crew, work: Work, journal: Journal, ledger: Ledger): Delivery<ReadyUnit> {
  const { writesTo } = journal.get('heading');
  const byKey = ({ id, receipt }: ReadyUnit, row: number, problem: Problem): Reject => ({
    row: ownerOf(journal.owners(id), row),
    key: keyText(mutationAt(receipt.keys, row)!.key),
    problem,
  });
  const untouched = (unit: ReadyUnit, rows: readonly number[]): Settlement =>
    work.whenChanged === 'report'
      ? {
          unit: unit.id,
          outcome: 'rejected',
          rows,
          rejects: rows.map((row) => byKey(unit, row, { code: 'changedSince' })),
        }
      : { unit: unit.id, outcome: 'skipped', rows };
  const release = ({ writes, before }: ReadyUnit): void => {
    crew.release(writes);
    if (before) crew.release(before);
  };
  return {
    async write(parts, deadline) {
      const sends = ledger.beginSend(journal.id, writesTo, countRows(parts), crew.isRemote ? deadline : 0);
      let leftAlone: Set<number>[];
      try {
        leftAlone = await crew.write(work.whenChanged, parts, deadline);
      } catch (error) {
        if (error instanceof StoreError && !mayStillLand(error)) ledger.resolve(sends, error.unsent);
        throw error;
      }
      const finished = journal.settle(
        parts.flatMap(({ unit, rows }, part): Settlement[] => [
          untouched(unit, [...(leftAlone[part] ?? [])]),
          {
            unit: unit.id,
            outcome: 'written',
            rows: leftAlone[part] ? rows.filter((row) => !leftAlone[part]!.has(row)) : rows,
          },
        ]),
      );
      ledger.resolve(sends, false);
      for (const { unit } of parts) if (finished.has(unit.id)) release(unit);
    },

    async refuse({ unit, rows }, detail) {
      const problem = { code: 'rowRefused', detail } as const;
      const isOfInput = work.reject && unit.receipt.digests[rows[0]!] !== NOTHING_STORED;
      const keyed = byKey(unit, rows[0]!, problem);
      const reject = isOfInput
        ? { ...keyed, ...(await work.reject!(journal.positionAfter(unit.id - 1), keyed.row, problem)) }
        : keyed;
      if (journal.settle([{ unit: unit.id, outcome: 'rejected', rows, rejects: [reject] }]).has(unit.id)) release(unit);
    },
  };
}
