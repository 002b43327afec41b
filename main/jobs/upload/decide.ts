import type { Problem } from '../../../common/problems.ts';
import { readerFor } from '../../formats/index.ts';
import type { Block, Position } from '../../formats/records.ts';
import { type Converted, OUTCOME, type RecordRejection } from '../../mapping/converted.ts';
import { HASH_WORDS } from '../../mapping/key-hash.ts';
import type { Crew } from '../crew.ts';
import { countRecords, ownerOf } from '../owners.ts';
import { runOnThreads, threadsFor } from '../threads/pool.ts';
import type { Reject } from '../work.ts';
import { ENTRY_WORDS, KeyTable } from '../key-table.ts';
import type { UploadSource } from './spec.ts';

/** A block with everything settled that the file alone can settle. */
export interface Decided {
  readonly block: Block;
  readonly converted: Converted;
  /** The rows that are to become entities. */
  readonly rows: readonly number[];
  readonly skipped: number;
  readonly rejects: readonly Reject[];
  readonly claims: Uint32Array;
}

/** Keys that are spoken for: by earlier rows of this file, and by the job whose rejects these are. */
export interface TakenKeys {
  readonly own: KeyTable;
  readonly inherited?: KeyTable | undefined;
}

export interface Cutting {
  readonly blockBytes?: number;
  readonly threads?: number;
  readonly crew?: Crew;
  readonly onProgress?: (() => void) | undefined;
}

const hasKey = (outcome: number | undefined): boolean =>
  outcome === OUTCOME.keyed || outcome === OUTCOME.keyedToReserve;

export function rejectOf(
  { layout }: Pick<UploadSource, 'layout'>,
  block: Block,
  { record, column, problem }: RecordRejection,
): Reject {
  return { row: record, line: block.lines[record]!, column, problem, raw: readerFor(layout).raw(block, record) };
}

function convertedBlocks(
  source: UploadSource,
  from: Position | undefined,
  cutting: Cutting,
): AsyncGenerator<[Block, Converted]> {
  const { file, size, layout, conversion } = source;
  const blocks = readerFor(layout).blocks(file, layout, from, cutting.blockBytes);
  // Hooks live on the thread that initialized them.
  const threads = conversion.attached?.hooks ? 0 : (cutting.threads ?? threadsFor(size));
  return (cutting.crew?.each ?? runOnThreads)('convert', { layout, conversion }, blocks, threads);
}

/** Duplicates are decided here, on one thread and in file order, so the result never depends on timing. */
export async function* decidedBlocks(
  source: UploadSource,
  from: Position | undefined,
  { own, inherited }: TakenKeys = { own: new KeyTable() },
  cutting: Cutting = {},
): AsyncGenerator<Decided> {
  const lastWins = source.duplicates === 'last' && source.conversion.mapping.key !== 'auto';
  // Which row is last can only be known from the rest of the file. Records can share a line, so they are counted.
  let counted = 1;
  for await (const [{ lines }, { outcomes, keyHashes, owners, mutations }] of lastWins
    ? convertedBlocks(source, from, cutting)
    : []) {
    cutting.onProgress?.();
    cutting.crew?.release(mutations);
    for (let row = 0; row < outcomes.length; row++)
      if (hasKey(outcomes[row])) own.set(keyHashes, row * HASH_WORDS, counted + ownerOf(owners, row));
    counted += lines.length;
  }

  counted = 1;

  for await (const [block, converted] of convertedBlocks(source, from, cutting)) {
    const { outcomes, keyHashes, owners } = converted;
    const rejections = [...converted.rejections];
    const rows: number[] = [];
    const claims = new Uint32Array(outcomes.length * ENTRY_WORDS);
    let claimed = 0;
    const clashAt = (row: number): Problem | undefined => {
      if (!hasKey(outcomes[row])) return undefined;
      const original = inherited?.lineOf(keyHashes, row * HASH_WORDS);
      if (original) return { code: 'keyAlreadySent', line: original };
      const holder = lastWins ? 0 : own.lineOf(keyHashes, row * HASH_WORDS);
      return holder ? { code: 'duplicateKey', line: holder } : undefined;
    };
    for (let first = 0, end = 0; first < outcomes.length; first = end) {
      // A record claims its keys only if it can have them all.
      const record = ownerOf(owners, first);
      let problem: Problem | undefined;
      for (; ownerOf(owners, end) === record && end < outcomes.length; end++) problem ??= clashAt(end);
      if (problem) rejections.push({ record, problem });
      const line = block.lines[record]!;
      const holder = lastWins ? counted + record : line;
      for (let row = problem ? end : first; row < end; row++) {
        const at = row * HASH_WORDS;
        if (outcomes[row] === OUTCOME.needsId) rows.push(row);
        if (!hasKey(outcomes[row]) || own.claim(keyHashes, at, holder) !== holder) continue;
        rows.push(row);
        for (let word = 0; word < HASH_WORDS; word++) claims[claimed++] = keyHashes[at + word]!;
        claims[claimed++] = line;
      }
    }
    counted += block.lines.length;
    const rejects = rejections.toSorted((a, b) => a.record - b.record).map((each) => rejectOf(source, block, each));
    const skipped = block.lines.length - countRecords(owners, rows) - rejects.length;
    yield { block, converted, rows, skipped, rejects, claims: claims.subarray(0, claimed) };
  }
}
