import { Failure } from '../../../common/problems.ts';
import { partitionOf, type Target } from '../../../common/target.ts';
import type { IfExists } from '../../../common/upload.ts';
import { packMutations, rowsOf, upsertOf } from '../../datastore/wire/mutations.ts';
import { hasHook } from '../../mapping/conversions/attached.ts';
import { HASH_WORDS } from '../../mapping/key-hash.ts';
import type { Transfer } from '../../mapping/transfer.ts';
import { openCounters } from '../counters/opening.ts';
import { chooseIfExists, WHEN_CHANGED } from '../existing.ts';
import type { JobBehaviour } from '../job-behaviour.ts';
import { KeyTable } from '../key-table.ts';
import type { ScannedPage } from '../scan/scan.ts';
import { type Selected, selected, type SelectionSpec } from '../scan/selected.ts';
import type { Unit, Work, WorkContext } from '../work.ts';
import type { SourcePage } from './steps.ts';

export interface CopySpec extends SelectionSpec, Pick<Transfer, 'rename' | 'mapping' | 'attached'> {
  readonly type: 'copy';
  readonly ifExists: IfExists | undefined;
  /** The source and the destination are the same kind. */
  readonly inPlace: boolean;
}

export function transferOf({ rename, mapping, attached }: CopySpec, source: Target, target: Target): Transfer {
  return { from: partitionOf(source), to: partitionOf(target), rename, mapping, attached };
}

export const changesKeys = ({ mapping }: Pick<CopySpec, 'mapping'>): boolean =>
  mapping !== undefined && (mapping.key !== 'auto' || Boolean(mapping.parent?.length));

const sourceOf = ({ entities, whole, repeats = [] }: ScannedPage): SourcePage =>
  whole ? { whole, repeats } : { whole: packMutations(entities.map(upsertOf)), repeats: [] };

async function open(context: WorkContext, spec: CopySpec): Promise<Work> {
  const { journal, courier, crew } = context;
  const { source, target, writesTo } = journal.get('heading');
  const counters = await openCounters(context, spec.mapping, spec.inPlace ? spec : undefined);
  const needed = (): Failure | undefined =>
    spec.ifExists ? undefined : new Failure({ code: 'kindHasKeys', kind: writesTo.join(', ') });
  const ifExists = spec.inPlace ? undefined : await chooseIfExists(context, spec.ifExists, needed());
  const { inPlace } = spec;
  const buildsKeys = changesKeys(spec) || (!inPlace && hasHook(spec.attached, 'record'));
  const setup = { ...transferOf(spec, source!, target), buildsKeys };
  const reading = { store: await context.openStore(source!), courier, crew };

  async function* units(from: unknown): AsyncGenerator<Unit> {
    // Keys that a mapping builds can repeat.
    const built = setup.buildsKeys ? KeyTable.of(journal.claims()) : undefined;
    const waiting: Omit<Selected, 'pages'>[] = [];
    async function* sources(): AsyncGenerator<SourcePage[]> {
      const how = { snapshot: !inPlace, mayPark: true };
      for await (const { pages, ...rest } of selected(reading, journal, spec, how, from)) {
        waiting.push(rest);
        yield pages.map(sourceOf);
      }
    }
    for await (const [pages, transferred] of crew.each('transfer', setup, sources(), 0)) {
      const { mutations, keyHashes, groups, toReserve, rejects } = transferred;
      const { bytes, claims: scanClaims, ...rest } = waiting.shift()!;
      const claims = [...(scanClaims ?? [])];
      const repeats: number[] = [];
      for (const row of built ? rowsOf(mutations) : []) {
        const hash = keyHashes.subarray(row * HASH_WORDS, (row + 1) * HASH_WORDS);
        if (built!.lineOf(hash, 0) === 0) claims.push(...hash, built!.claim(hash, 0, 1));
        else repeats.push(row);
      }
      yield {
        rows: rest.read,
        bytes,
        async prepare() {
          const met = await crew.run('meetCopies', {
            pages,
            mutations,
            toReserve,
            repeats,
            inPlace,
            ifExists,
            counters,
          });
          for (const spent of [mutations, ...pages.map(({ whole }) => whole)]) crew.release(spent);
          const skipped = transferred.skipped + met.skipped;
          return {
            ...rest,
            groups,
            ...met,
            skipped,
            claims: Uint32Array.from(claims),
            rejects: [...rejects, ...met.rejects],
          };
        },
      };
    }
  }
  return { whenChanged: spec.inPlace ? 'rebase' : WHEN_CHANGED[ifExists ?? 'replace'], units };
}

export const copyJob: JobBehaviour<CopySpec> = { open };
