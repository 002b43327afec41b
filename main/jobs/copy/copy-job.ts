import { Failure } from '../../../common/problems.ts';
import { partitionOf, type Target } from '../../../common/target.ts';
import type { IfExists } from '../../../common/upload.ts';
import { formatKeyPath } from '../../datastore/key-text.ts';
import { needsReserving } from '../../datastore/limits.ts';
import { sameEntity } from '../../datastore/same-content.ts';
import type { Encoded } from '../../datastore/store.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { type Mutation, upsertOf } from '../../datastore/wire/mutations.ts';
import { hashOfKey } from '../../mapping/key-hash.ts';
import { compileTransfer, type Transfer } from '../../mapping/transfer.ts';
import { chooseIfExists, meetStored, WHEN_CHANGED } from '../existing.ts';
import type { JobBehaviour } from '../job-behaviour.ts';
import { KeyTable } from '../key-table.ts';
import { groupsOf, preparedWrites } from '../prepared-writes.ts';
import { keyText, selected, type SelectionSpec } from '../scan/selected.ts';
import type { Reject, Unit, Work, WorkContext } from '../work.ts';

export interface CopySpec extends SelectionSpec, Pick<Transfer, 'rename' | 'mapping'> {
  readonly type: 'copy';
  readonly ifExists: IfExists | undefined;
  /** The source and the destination are the same kind. */
  readonly inPlace: boolean;
}

export function transferOf({ rename, mapping }: CopySpec, source: Target, target: Target): Transfer {
  return { from: partitionOf(source), to: partitionOf(target), rename, mapping };
}

export const changesKeys = ({ mapping }: Pick<CopySpec, 'mapping'>): boolean =>
  mapping !== undefined && (mapping.key !== 'auto' || Boolean(mapping.parent?.length));

async function open(context: WorkContext, spec: CopySpec): Promise<Work> {
  const { journal, courier } = context;
  const { source, target, writesTo } = journal.get('heading');
  const needed = (): Failure | undefined =>
    spec.ifExists ? undefined : new Failure({ code: 'kindHasKeys', kind: writesTo.join(', ') });
  const ifExists = spec.inPlace ? undefined : await chooseIfExists(context, spec.ifExists, needed());
  const transfer = compileTransfer(transferOf(spec, source!, target));
  const reading = { store: await context.openStore(source!), courier };

  async function* units(from: unknown): AsyncGenerator<Unit> {
    // Keys that a mapping builds can repeat. Their claims are told from the scan's by being hashed in another partition.
    const built = changesKeys(spec) ? KeyTable.of(journal.claims()) : undefined;
    for await (const { pages, bytes, claims: scanClaims, ...rest } of selected(
      reading,
      journal,
      spec,
      { snapshot: !spec.inPlace },
      from,
    )) {
      const sources = pages.flatMap(({ entities }) => entities);
      const rejects: Reject[] = [];
      const claims = [...(scanClaims ?? [])];
      const toReserve: number[] = [];
      const rows = sources.map((encoded, row): Mutation | undefined => {
        const original = decodeEntity(encoded);
        const entity = transfer(original);
        const hash =
          built && !('problem' in entity) ? hashOfKey({ partition: BUILT, path: entity.key!.path }) : undefined;
        const repeats = hash && built!.lineOf(hash, 0) !== 0;
        if ('problem' in entity || repeats) {
          const why =
            'problem' in entity
              ? entity
              : { problem: { code: 'sameNewKey', key: formatKeyPath(entity.key!.path) } as const };
          rejects.push({ row, key: formatKeyPath(original.key!.path), ...why });
          return undefined;
        }
        if (hash) claims.push(...hash, built!.claim(hash, 0, 1));
        if (needsReserving(entity.key!.path)) toReserve.push(row);
        return upsertOf(encode(writeEntity, entity));
      });
      const settled = { ...rest, claims: Uint32Array.from(claims), groups: groupsOf(rows) };

      const prepareInPlace = (stored: readonly Encoded[]): ReturnType<Unit['prepare']> => {
        const changed = rows.map((row, at) => (sameEntity(row?.entity, stored[at]) ? undefined : row));
        const skipped = rows.length - rejects.length - changed.filter(Boolean).length;
        return Promise.resolve({ ...settled, skipped, rejects, ...preparedWrites(changed, stored) });
      };
      const prepareElsewhere = async (): ReturnType<Unit['prepare']> => {
        const { misfits, ...met } = await meetStored(context, rows, { ifExists, toReserve });
        return {
          ...settled,
          ...met,
          rejects: [...rejects, ...misfits.map(({ row, problem }) => ({ row, key: keyText(rows[row]!.key), problem }))],
        };
      };
      yield { rows: rows.length, bytes, prepare: () => (spec.inPlace ? prepareInPlace(sources) : prepareElsewhere()) };
    }
  }
  return { whenChanged: spec.inPlace ? 'rebase' : WHEN_CHANGED[ifExists ?? 'replace'], units };
}

const BUILT = { project: '', database: '', namespace: 'built' };

export const copyJob: JobBehaviour<CopySpec> = { open };
