import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { Failure, FinalFailure } from '../../../common/problems.ts';
import { totalSize } from '../../datastore/wire/parked.ts';
import { release } from '../../datastore/wire/release.ts';
import { dataFileOf, firstBlock } from '../../formats/index.ts';
import { confirmUnchanged, sameStamp, stampOf } from '../../formats/input.ts';
import type { Block, Position } from '../../formats/records.ts';
import { isRepeatable } from '../../mapping/conversions/attached.ts';
import { dropJoins, withKeptJoins } from '../attachments/attach.ts';
import { openCounters } from '../counters/opening.ts';
import { chooseIfExists, WHEN_CHANGED } from '../existing.ts';
import type { JobBehaviour } from '../job-behaviour.ts';
import type { ScanPosition } from '../scan/scan.ts';
import { setUp } from '../threads/tasks.ts';
import type { Unit, Work, WorkContext } from '../work.ts';
import { choiceNeeded, hasOwnKeys } from './choice.ts';
import { decidedBlocks, rejectOf, type TakenKeys } from './decide.ts';
import { missingUnits } from './missing.ts';
import { prepareRows, rebuildRows } from './prepare.ts';
import { saveRejects } from './rejects-file.ts';
import { keptInput } from './scratch.ts';
import type { UploadSource, UploadSpec } from './spec.ts';
import { takenKeys } from './taken-keys.ts';

async function open(context: WorkContext, spec: UploadSpec): Promise<Work> {
  const { journal, courier, crew } = context;
  const { fingerprint } = spec;
  const conversion = { ...spec.conversion, attached: withKeptJoins(journal.id, spec.conversion.attached) };
  const layout = { ...spec.layout, staged: spec.layout.staged && keptInput(journal.id) };
  const source: UploadSource = { ...spec, layout, conversion, file: journal.get('file')!, size: fingerprint.size };

  const counters = await openCounters(context, conversion.mapping);
  const choice = choiceNeeded(source, spec);
  const chosen = await chooseIfExists(context, spec.ifExists, choice && new Failure(choice));
  const ifExists = hasOwnKeys(conversion, spec.ifExists) ? chosen : undefined;

  const refuseIfChanged = async (): Promise<void> => {
    if (!sameStamp(await stampOf(dataFileOf(source.file, layout)), fingerprint))
      throw new Failure({ code: 'inputChanged', file: source.file });
  };
  const blockAt = async (from: unknown): Promise<Block> => {
    const block = await firstBlock(source.file, layout, from as Position | undefined);
    await refuseIfChanged();
    return block!;
  };
  const convert = await setUp('convert', source);

  async function* unitsOfFile(from: Position | undefined, taken: TakenKeys): AsyncGenerator<Unit> {
    let seen = journal.totals().read;
    const cutting = { crew, onProgress: () => courier.wakeup.throwIfStopped() };
    for await (const decided of decidedBlocks(source, from, taken, cutting)) {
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
        bytes: totalSize(converted.mutations),
        async prepare() {
          await refuseIfChanged();
          const prepared = await prepareRows(crew, source, decided, { ifExists, counters });
          if (prepared.rejects.length === 0) release(block.bytes);
          if (prepared.writes !== converted.mutations) crew.release(converted.mutations);
          const writes = prepared.owners ? await crew.fetch(prepared.writes) : prepared.writes;
          return { ...rest, ...prepared, writes, tallies: { timesCut: converted.timesCut } };
        },
      };
    }
    await refuseIfChanged();
  }

  return {
    whenChanged: ifExists ? WHEN_CHANGED[ifExists] : 'overwrite',

    async *units(from, settled): AsyncGenerator<Unit> {
      const taken = takenKeys(journal);
      const { missing } = (from ?? {}) as { missing?: ScanPosition };
      if (!missing) yield* unitsOfFile(from as Position | undefined, taken);
      if (!spec.deleteMissing || layout.broken) return;
      await settled();
      // A rejected row may be an entity's only mention in the file.
      if (journal.totals().rejected === 0)
        yield* missingUnits(context, taken.own, spec.deleteMissing === 'confirmed' || context.hasWord, missing);
    },

    ...(isRepeatable(conversion.attached) && {
      rebuild: async (from, unit) => rebuildRows(convert(await blockAt(from)), unit, spec.ifExists),
    }),
    reject: async (from, record, problem) => rejectOf(source, await blockAt(from), { record, problem }),

    async finish() {
      if (layout.broken) throw new FinalFailure(layout.broken);
    },
  };
}

export const uploadJob: JobBehaviour<UploadSpec> = {
  open,

  async checkInput(journal, spec, movedTo) {
    if (spec.layout.staged) {
      journal.set('spec', { ...spec, fingerprint: await confirmUnchanged(keptInput(journal.id), spec.fingerprint) });
      return;
    }
    const file = movedTo === undefined ? journal.get('file')! : path.resolve(movedTo);
    if (movedTo === undefined && !existsSync(file)) throw new Failure({ code: 'inputMissing', file, job: journal.id });
    // Another file can have the same size and time, so one in a new place is always read through.
    const known = file === journal.get('file') ? spec.fingerprint : { ...spec.fingerprint, modified: NaN };
    const fingerprint = await confirmUnchanged(file, known);
    if (fingerprint === spec.fingerprint) return;
    journal.set('spec', { ...spec, fingerprint });
    journal.set('file', file);
  },

  saveRejects: (journal, { layout }) => saveRejects(journal.folder, journal.get('file')!, layout, journal.rejects()),

  async cleanUp({ id }, { conversion }) {
    await rm(keptInput(id), { force: true });
    await dropJoins(id, conversion.attached);
  },
};
