import { open, rm } from 'node:fs/promises';
import path from 'node:path';
import { isDatabaseUrl } from '../../../common/formats.ts';
import { inequalityProperties } from '../../datastore/filter/filter.ts';
import { parseFilter } from '../../datastore/filter/parse.ts';
import { sortableKey } from '../../datastore/key-order.ts';
import { pathOf } from '../../datastore/wire/decode.ts';
import { release } from '../../datastore/wire/release.ts';
import { writerFor } from '../../formats/index.ts';
import { signIn } from '../../formats/sql/connect.ts';
import { SQL_CAPACITY } from '../../formats/sql/database.ts';
import type { JobBehaviour } from '../job-behaviour.ts';
import type { Journal } from '../journal.ts';
import { NO_WRITES } from '../prepared-writes.ts';
import { type Selected, selected } from '../scan/selected.ts';
import { withoutWordTerms } from '../search/found.ts';
import { runOnThreads, threadsFor } from '../threads/pool.ts';
import { draftOf } from '../whole-file.ts';
import type { Piece, Reject, Unit, WorkContext } from '../work.ts';
import { assemble } from './assemble.ts';
import { type Reshaped, reshaped } from './reshaped.ts';
import { type DownloadSpec, filesOf, isToDatabase } from './spec.ts';
import { inSortOrder } from './sorted.ts';
import { spooledOf } from './spooled.ts';
import { type LookedOver, lookOver, pieceOf } from './tasks.ts';
import { dropDrafts, toTable } from './to-table.ts';

const USUAL_ENTITY_BYTES = 150;

const spoolFile = (journal: Journal): string => path.join(journal.folder, 'spool');

/** Each unit's pages as pieces, with what a table needs to know of them. */
async function* lookedOver(
  context: WorkContext,
  spec: DownloadSpec,
  from: unknown,
): AsyncGenerator<[Reshaped, readonly Uint8Array[], LookedOver[] | undefined]> {
  const { style, choice, count = Infinity } = spec;
  const scanned = selected(context, context.journal, spec, { snapshot: true, paced: true }, from);
  const piecesOf = ({ pages }: Selected): Uint8Array[] => pages.map(({ entities }) => pieceOf(entities));
  if (!style) {
    for await (const unit of reshaped(context, spec, scanned)) yield [unit, piecesOf(unit), undefined];
    return;
  }
  const { maxCellLength, escapes } =
    style.format === 'sql' ? SQL_CAPACITY : (await writerFor(style.format)).capacity(style);
  const setup = { encoding: escapes ? 'utf-8' : style.encoding, maxCellLength, choice, home: context.store.partition };
  const units = reshaped(
    context,
    spec,
    withoutWordTerms(scanned),
    (entities) => lookOver(setup)([pieceOf(entities)])[0]!.rejects[0],
  );
  const waiting: Reshaped[] = [];
  async function* inputs(): AsyncGenerator<Uint8Array[]> {
    for await (const unit of units) yield piecesOf(waiting[waiting.push(unit) - 1]!);
  }
  const threads = count === Infinity ? 1 : threadsFor(count * USUAL_ENTITY_BYTES);
  for await (const [pieces, findings] of runOnThreads('lookOver', setup, inputs(), threads))
    yield [waiting.shift()!, pieces, findings];
}

async function* units(context: WorkContext, spec: DownloadSpec, from: unknown): AsyncGenerator<Unit> {
  const isInKeyOrder =
    !spec.search && inequalityProperties(parseFilter(spec.where, context.store.partition)).length === 0;
  // Anything past the last journalled piece is from a unit that was cut short, and is simply never read.
  await using spool = await open(spoolFile(context.journal), 'a');
  let { size: offset } = await spool.stat();
  for await (const [{ pages, bytes, setAside, ...rest }, whole, findings] of lookedOver(context, spec, from)) {
    const pieces: Piece[] = [];
    const { skipped = 0, rejections = [] } = setAside ?? {};
    const rejects = rejections.map((rejection, row): Reject => ({ ...rejection, row }));
    const chunks: Uint8Array[] = [];
    for (const [at, { kind, entities }] of pages.entries()) {
      const misfits = new Set(findings?.[at]!.rejects.map(({ row }) => row));
      for (const reject of findings?.[at]!.rejects ?? []) rejects.push({ ...reject, row: rejects.length });
      if (misfits.size === entities.length) continue;
      const chunk = misfits.size === 0 ? whole[at]! : pieceOf(entities.filter((_, row) => !misfits.has(row)));
      pieces.push({
        kind,
        rank: isInKeyOrder ? sortableKey(pathOf(entities[0]!)) : '',
        offset,
        length: chunk.length,
        census: findings?.[at]!.census,
      });
      chunks.push(chunk);
      offset += chunk.length;
    }
    const spooled = Buffer.concat(chunks);
    await spool.appendFile(spooled);
    for (const done of [spooled, ...whole]) release(done);
    await spool.datasync();
    yield {
      rows: 0,
      bytes,
      prepare: async () => ({
        ...rest,
        ...NO_WRITES,
        written: rest.read - rejects.length - skipped,
        skipped,
        rejects,
        pieces,
      }),
    };
  }
}

export const downloadJob: JobBehaviour<DownloadSpec> = {
  // A resumed job wants its password at once, and not after it has read the rest.
  checkInput: async (_, { file }) => (isDatabaseUrl(file) ? signIn(file) : undefined),

  open: async (context, spec) => ({
    whenChanged: 'overwrite',
    units: (from) => units(context, spec, from),
    async finish() {
      await using spool = await open(spoolFile(context.journal));
      for (const { file, kinds } of spec.outputs) {
        const fetched = spooledOf(context.journal, kinds, spool);
        const isSorted = spec.mapping?.bulkloader?.sortKey !== undefined;
        const spooled = isSorted ? { ...fetched, pieces: () => inSortOrder(fetched.pieces()) } : fetched;
        await (isToDatabase(spec) ? toTable(context, spec, spooled) : assemble(context, spec, file, spooled));
      }
    },
  }),

  async cleanUp(journal, spec) {
    if (isToDatabase(spec)) await dropDrafts(journal, spec);
    for (const file of [spoolFile(journal), ...filesOf(spec).map((each) => draftOf(each, journal.id))])
      await rm(file, { force: true });
  },
};
