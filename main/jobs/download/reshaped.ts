import { formatKeyPath } from '../../../common/key-path.ts';
import type { Rejection } from '../../../common/problems.ts';
import type { Encoded } from '../../datastore/store.ts';
import type { Entity } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { rowSeconds } from '../../mapping/conversions/attached.ts';
import { mapInTime } from '../../mapping/conversions/time-limit.ts';
import { recordHook } from '../../mapping/hooks/calls.ts';
import type { Misfit } from '../../mapping/keys.ts';
import { compileReshaping, pathsOf } from '../../mapping/output/reshape.ts';
import { Followed } from '../attachments/followed.ts';
import type { Link } from '../reads.ts';
import type { Selected } from '../scan/selected.ts';
import type { DownloadSpec } from './spec.ts';

interface SetAside {
  readonly skipped: number;
  readonly rejections: readonly Rejection[];
}

export interface Reshaped extends Selected {
  /** The entities that are no longer in its pages. */
  readonly setAside?: SetAside;
}

/** Why the format could not hold one of these entities, if so. */
export type Fitting = (entities: readonly Encoded[]) => Misfit | undefined;

/** Undefined where entities are spooled as they are. */
export function pageReshaper(
  link: Link,
  spec: DownloadSpec,
  misfitAmong?: Fitting,
): ((page: readonly Encoded[]) => Promise<SetAside & { entities: Encoded[] }>) | undefined {
  const { attached, mapping } = spec;
  const home = link.store.partition;
  const hook = recordHook(attached?.hooks, 'downloadRecord', home);
  const reshape = compileReshaping(spec, home, attached);
  if (!hook && !reshape) return undefined;
  const seconds = rowSeconds(mapping, attached);
  const followed = new Followed(link, pathsOf(spec));

  const finish = (entities: readonly Entity[]): Encoded[] | Misfit => {
    const finished: Encoded[] = [];
    for (const entity of entities) {
      const result = reshape?.({ entity, follow: followed.follow }) ?? entity;
      if ('problem' in result) return result;
      finished.push(encode(writeEntity, result));
    }
    // Several from one record are written or rejected together, so that it is counted once.
    return (finished.length > 1 && misfitAmong?.(finished)) || finished;
  };

  return async (page) => {
    const stored = page.map(decodeEntity);
    const hooked = mapInTime(seconds, stored, (entity) => hook?.(entity, {}) ?? [entity]);
    await followed.fetchFor(hooked.flatMap((each) => ('code' in each ? [] : each)));
    const results = mapInTime(seconds, hooked, (each) =>
      'code' in each ? { column: undefined, problem: each } : finish(each),
    );
    const kept = results.filter((result) => Array.isArray(result));
    return {
      entities: kept.flat(),
      skipped: kept.filter(({ length }) => length === 0).length,
      rejections: results.flatMap((result, at) =>
        'problem' in result ? { key: formatKeyPath(stored[at]!.key!.path), ...result } : [],
      ),
    };
  };
}

/** What this works out is spooled, so a resumed job neither looks a key up nor calls a hook for an entity again. */
export async function* reshaped(
  link: Link,
  spec: DownloadSpec,
  units: AsyncIterable<Selected>,
  misfitAmong?: Fitting,
): AsyncGenerator<Reshaped> {
  const reshape = pageReshaper(link, spec, misfitAmong);
  if (!reshape) return yield* units;
  for await (const unit of units) {
    const results = await Array.fromAsync(unit.pages, ({ entities }) => reshape(entities));
    yield {
      ...unit,
      pages: unit.pages.map((page, at) => ({ ...page, entities: results[at]!.entities })),
      setAside: {
        skipped: results.reduce((total, { skipped }) => total + skipped, 0),
        rejections: results.flatMap(({ rejections }) => rejections),
      },
    };
  }
}
