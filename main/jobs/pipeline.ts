import { rowsOf } from '../datastore/wire/mutations.ts';
import type { Wakeup } from '../pacing/waiting.ts';
import type { Sender } from '../pacing/sender.ts';
import type { Crew } from './crew.ts';
import type { Journal } from './journal.ts';
import type { ReadyUnit, Work } from './work.ts';

const MAX_UNITS_PREPARING = 48;

export interface Pipeline {
  readonly work: Work;
  readonly crew: Crew;
  readonly journal: Journal;
  readonly sender: Sender<ReadyUnit>;
  readonly wakeup: Wakeup;
  readonly halt: (error: unknown) => void;
}

/**
 * Prepares units side by side but journals them in order, each before any of it is sent. So a resumed job finishes
 * the units that the journal has, and its source goes on after the last of them.
 */
export async function feedSender({ work, crew, journal, sender, wakeup, halt }: Pipeline): Promise<void> {
  const coming = { units: 0, rows: 0, bytes: 0 };
  const room = async (): Promise<void> => {
    while (!sender.wantsMore(coming) || coming.units >= MAX_UNITS_PREPARING) await wakeup.wait();
  };
  let journalled = Promise.resolve();
  const settled = async (): Promise<void> => {
    while (coming.units > 0 || journal.unfinishedUnits().length > 0) await wakeup.wait();
  };

  try {
    for (const id of journal.unfinishedUnits()) {
      await room();
      const unit = journal.unit(id);
      const outcomeOf = journal.outcomes(id);
      // Deletes have no digest, and are their own receipt.
      const kept = unit.receipt.digests.some(Boolean) ? unit.writes : unit.receipt.keys;
      const writes = kept ?? (await work.rebuild!(journal.positionAfter(id - 1), unit));
      sender.add(
        { id, writes, receipt: unit.receipt, before: unit.before, groups: unit.groups },
        rowsOf(writes).filter((row) => outcomeOf(row) === undefined),
      );
    }

    for await (const unit of work.units(journal.positionAfter(), settled)) {
      await room();
      const { rows, bytes } = unit;
      const track = (sign: 1 | -1): void => {
        coming.units += sign;
        coming.rows += sign * rows;
        coming.bytes += sign * bytes;
      };
      track(1);
      const prepared = unit
        .prepare()
        .then(async (made) => (work.rebuild ? made : { ...made, writes: await crew.fetch(made.writes) }));
      prepared.catch(halt);
      journalled = journalled.then(async () => {
        const preparation = await prepared;
        const { writes, receipt, before, groups } = preparation;
        const id = journal.addUnit(preparation, !work.rebuild);
        track(-1);
        sender.add({ id, writes, receipt, before, groups }, rowsOf(writes));
      });
      journalled.catch(halt);
      wakeup.throwIfStopped();
    }
  } catch (error) {
    halt(error);
  }
  await journalled.catch(halt);
  sender.end();
}
