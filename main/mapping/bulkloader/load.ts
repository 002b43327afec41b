import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import type { Direction, TransformerReport } from '../../../common/transformers.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import type { Config } from './config.ts';
import { kindOf, translate } from './translate.ts';

const nameOf = (transformer: Config['transformers'][number]): string => transformer.name ?? kindOf(transformer);

/** An upload goes by a transformer's name and a download by its kind, and the last that matches wins. */
export function transformerNamed({ transformers }: Config, name: string | undefined, direction: Direction): number {
  const [first, second] = direction === 'upload' ? [nameOf, kindOf] : [kindOf, nameOf];
  const places = [first, second].map((labelOf) => transformers.findLastIndex((each) => labelOf(each) === name));
  const at = name === undefined && transformers.length === 1 ? 0 : places.find((place) => place >= 0);
  if (at !== undefined) return at;
  throw new Failure({
    code: 'noSuchTransformer',
    name: name ?? null,
    names: [...new Set(transformers.map(first))].slice(0, 40),
  });
}

/** Fails with the first line of the config that these hooks leave in the way. */
export function mappingOf(
  config: Config,
  at: number,
  direction: Direction,
  hooks: readonly string[],
  settings?: BulkloaderSettings,
): Mapping {
  const { mapping, obstacles } = translate(config, at, settings);
  const obstacle = obstacles.find((each) => each.direction === direction && !hooks.includes(each.hook ?? ''));
  if (obstacle) throw new Failure(obstacle.problem);
  return mapping;
}

/** Every transformer, with all that stands in its way. */
export function reportOn(config: Config): TransformerReport[] {
  return config.transformers.map((transformer, at) => {
    const named = { name: nameOf(transformer), kind: kindOf(transformer), connector: transformer.connector };
    try {
      const { mapping, obstacles } = translate(config, at);
      const facing = (direction: Direction): Problem[] =>
        obstacles.filter((each) => each.direction === direction).map(({ problem }) => problem);
      const isBarred = (direction: Direction): boolean =>
        obstacles.some((each) => each.direction === direction && !each.hook);
      const way = (direction: Direction): TransformerReport[Direction] => ({
        problems: facing(direction),
        isBarred: isBarred(direction),
      });
      return { ...named, mapping, upload: way('upload'), download: way('download') };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const barred = { problems: [error.problem], isBarred: true };
      return { ...named, mapping: undefined, upload: barred, download: barred };
    }
  });
}
