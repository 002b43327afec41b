import { existsSync } from 'node:fs';
import path from 'node:path';
import { Failure } from '../../../common/problems.ts';
import { release } from '../../datastore/wire/release.ts';
import { firstBlock } from '../../formats/index.ts';
import { confirmUnchanged, sameStamp, stampOf } from '../../formats/input.ts';
import type { Block, Position } from '../../formats/records.ts';
import { WHEN_CHANGED } from '../existing.ts';
import type { JobBehaviour } from '../job-types.ts';
import { jobsFolder, Journal } from '../journal.ts';
import { isEmpty } from '../reads.ts';
import { setUp } from '../threads/tasks.ts';
import type { Unit, Work, WorkContext } from '../work.ts';
import { choiceNeeded } from './choice.ts';
import { decidedBlocks, rejectOf, type TakenKeys } from './decide.ts';
import { KeyTable } from './key-table.ts';
import { prepareRows, rebuildRows } from './prepare.ts';
import { saveRejects } from './rejects-file.ts';
import type { UploadSource } from './spec.ts';

/** A retry must not undo its original's choice among duplicates, so it is told of the keys that were sent. */
function takenKeys(journal: Journal): TakenKeys {
  const own = new KeyTable();
  for (const claims of journal.claims()) own.addEntries(claims);
  let inherited: KeyTable | undefined;
  for (let id = journal.get('heading').retryOf; id && existsSync(path.join(jobsFolder(), id));) {
    using original = Journal.open(id);
    const neverWritten = new Set(original.rejects().map(({ line }) => line));
    inherited ??= new KeyTable();
    for (const claims of original.claims()) inherited.addEntries(claims, neverWritten);
    id = original.get('heading').retryOf;
  }
  return { own, inherited };
}

async function open(context: WorkContext): Promise<Work> {
  const { journal, courier } = context;
  const spec = journal.get('spec');
  const { fingerprint, layout, conversion } = spec;
  const source: UploadSource = { ...spec, file: journal.get('file')!, size: fingerprint.size };

  // Only now is it certain: the job may have queued behind another. After a pause, nothing is taken for empty.
  const isFresh = journal.positionAfter() === undefined;
  const knownEmpty = isFresh && (await isEmpty(context, conversion.mapping.kind));
  const choice = isFresh && !knownEmpty && choiceNeeded(conversion.mapping, spec);
  if (choice) throw new Failure(choice);
  const chosen = spec.ifExists ?? (journal.get('status').wasOvertaken ? 'replace' : undefined);
  const ifExists = knownEmpty || conversion.mapping.key === 'auto' ? undefined : chosen;

  const refuseIfChanged = async (): Promise<void> => {
    if (!sameStamp(await stampOf(source.file), fingerprint))
      throw new Failure({ code: 'inputChanged', file: source.file });
  };
  const blockAt = async (from: unknown): Promise<Block> => {
    const block = await firstBlock(source.file, layout, from as Position | undefined);
    await refuseIfChanged();
    return block!;
  };
  const convert = setUp('convert', source);

  return {
    whenChanged: ifExists ? WHEN_CHANGED[ifExists] : 'overwrite',

    async *units(from): AsyncGenerator<Unit> {
      let seen = journal.totals().read;
      const cutting = { onProgress: () => courier.wakeup.throwIfStopped() };
      for await (const decided of decidedBlocks(source, from as Position | undefined, takenKeys(journal), cutting)) {
        const { block, converted, rows, claims } = decided;
        const read = block.lines.length;
        seen += read;
        const share = (block.end - layout.dataStart.offset) / (source.size - layout.dataStart.offset);
        const rest = {
          read,
          claims,
          groups: converted.groups,
          next: block.next,
          expected: spec.records ?? Math.round(seen / share),
        };
        yield {
          rows: rows.length,
          bytes: converted.mutations.bytes.length,
          async prepare() {
            await refuseIfChanged();
            const prepared = await prepareRows(context, source, decided, ifExists);
            if (prepared.rejects.length === 0) release(block.bytes);
            if (prepared.writes !== converted.mutations) release(converted.mutations.bytes);
            return { ...rest, ...prepared, tallies: { timesCut: converted.timesCut } };
          },
        };
      }
      await refuseIfChanged();
    },

    rebuild: async (from, unit) => rebuildRows(convert(await blockAt(from)), unit, spec.ifExists),
    reject: async (from, row, problem) => rejectOf(source, await blockAt(from), { record: row, problem }),
  };
}

export const uploadJob: JobBehaviour = {
  open,

  async checkInput(journal, movedTo) {
    const spec = journal.get('spec');
    const file = movedTo === undefined ? journal.get('file')! : path.resolve(movedTo);
    if (movedTo === undefined && !existsSync(file)) throw new Failure({ code: 'inputMissing', file, job: journal.id });
    // Another file can have the same size and time, so one in a new place is always read through.
    const known = file === journal.get('file') ? spec.fingerprint : { ...spec.fingerprint, modified: NaN };
    const fingerprint = await confirmUnchanged(file, known);
    if (fingerprint === spec.fingerprint) return;
    journal.set('spec', { ...spec, fingerprint });
    journal.set('file', file);
  },

  saveRejects: (journal) =>
    saveRejects(journal.folder, journal.get('file')!, journal.get('spec').layout, journal.rejects()),
};
