import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import type { Direction } from '../../../common/transformers.ts';
import type { OutputRule } from '../../../common/conversions.ts';
import { KEY_COLUMN, type KeyRule, type PropertyRule } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { fieldsOf, inBraces } from '../python/formatting.ts';
import { fail } from '../python/text.ts';
import type { PyObject } from '../python/values.ts';
import type { Config, Item, Place } from './config.ts';
import { type Connection, connectionOf } from './connectors.ts';
import { environment, type Evaluate, NOWHERE } from './environment.ts';
import { childTagIn, enclosed, hookNameOf, literal } from './expressions.ts';

/** Something that the mapping cannot do by itself. */
export interface Obstacle {
  readonly direction: Direction;
  readonly problem: Problem;
  /** The hook that would remove it. */
  readonly hook?: string | undefined;
}

/** An expression's function, or else the name of the hook that is to take its place. */
type Resolved = PyObject | string;

/** Turns the items of one transformer into rules, and notes by line what they cannot do without hooks. */
export class Translator {
  readonly obstacles: Obstacle[] = [];
  readonly hooks = new Set<NonNullable<BulkloaderSettings['hooks']>[number]>();
  readonly connection: Connection;
  readonly #locate: (place: Place, problem: Problem) => Problem;
  readonly #evaluate: Evaluate;

  constructor(config: Config, at: number, imports: Record<string, string>) {
    this.#locate = (place, problem) => config.locate(['transformers', at, ...place], problem);
    this.#evaluate = environment({ imports }, NOWHERE);
    this.connection = connectionOf(config.transformers[at]!, (option, work) =>
      this.blame(['connector_options', ...option], work),
    );
  }

  blame<Result>(place: Place, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof Failure ? new Failure(this.#locate(place, error.problem)) : error;
    }
  }

  obstruct(direction: Direction, place: Place, problem: Problem, hook?: string): void {
    this.obstacles.push({ direction, problem: this.#locate(place, problem), hook });
  }

  needHook(direction: Direction, place: Place, name: string, hook: 'record' | 'downloadRecord' | 'output'): void {
    this.hooks.add(hook);
    this.obstruct(direction, place, { code: 'ownPython', name, hook }, hook);
  }

  /** A mistake spoils the transformer, as it always did. A name that is not known here calls for a hook. */
  resolve(source: string, place: Place, onUnknown: (name: string) => string): Resolved {
    return this.blame(place, () => {
      try {
        return this.#evaluate(source);
      } catch (error) {
        if (error instanceof Failure && error.problem.code === 'pythonUnknown') return onUnknown(error.problem.name);
        throw error;
      }
    });
  }

  #orHook(direction: Direction, source: string, place: Place): Resolved {
    return this.resolve(source, place, (name) => {
      const hook = `${direction === 'upload' ? 'converters' : 'formatters'}.${hookNameOf(source)}`;
      this.obstruct(direction, place, { code: 'ownPython', name, hook }, hook);
      return hookNameOf(source);
    });
  }

  /** The column that an item is shown under, and its transform with the template folded in. */
  #reading(
    { property, external_name: field, import_template: template }: Item,
    transform: string,
  ): { from: string; python: string } {
    const from = this.connection.columnOf((template && fieldsOf(template)[0]) ?? field ?? property);
    if (template === undefined && field !== undefined) return { from, python: transform };
    return { from, python: `longshore.with_template(${literal(template)}, ${enclosed(transform)})` };
  }

  key(item: Item | undefined, place: Place): KeyRule {
    if (!item) return 'auto';
    const { import_transform: source = 'unicode' } = item;
    const where = [...place, 'import_transform'];
    const found = this.resolve(source, where, (name) => (this.needHook('upload', where, name, 'record'), name));
    const { from, python } = this.#reading(
      item,
      typeof found === 'string' ? 'transform.none_if_empty(unicode)' : source,
    );
    if (typeof found !== 'string' && found.has.asProperty) return { from, type: 'path' };
    return { from, type: typeof found !== 'string' && found.has.gives?.type === 'integer' ? 'id' : 'name', python };
  }

  property(item: Item, place: Place, isXml: boolean): PropertyRule {
    const { property: name, import_transform: source, import_template: template, external_name: field } = item;
    const found = source === undefined ? undefined : this.#orHook('upload', source, [...place, 'import_transform']);
    const { from, python } = this.#reading(item, source ?? 'unicode');
    const empty = isXml && !from.startsWith('@') ? 'null' : 'keep';
    if (typeof found === 'string') {
      if (template === undefined)
        return { name, ...(field === undefined ? { value: '' } : { from }), type: 'string', empty, hook: found };
      const plain = (each: string, format: string): string =>
        format === '%s' ? this.connection.columnOf(each) : fail('%', format);
      return {
        name,
        template: this.blame([...place, 'import_template'], () => inBraces(template, plain)),
        type: 'string',
        empty,
        hook: found,
      };
    }
    if (found?.has.asProperty) return { name, from, ...found.has.asProperty };
    if (python === 'unicode') return { name, from, type: 'string', empty };
    return { name, from, type: 'string', ...found?.has.gives, python };
  }

  outputs(item: Item, place: Place, isXml: boolean): OutputRule[] {
    const { property: from, external_name: field, default_value: fallback } = item;
    const wanted =
      item.export ?? (field === undefined ? [] : [{ external_name: field, export_transform: item.export_transform }]);
    return wanted.map(({ external_name: name, export_transform: source = 'str' }, at): OutputRule => {
      const found = this.#orHook('download', source, [
        ...place,
        ...(item.export ? ['export', at] : []),
        'export_transform',
      ]);
      const column = this.connection.columnOf(name);
      if (typeof found === 'string') return { column, from, hook: found };
      const { asProperty, asOutput } = found.has;
      if (asProperty) return from === KEY_COLUMN ? { column, from } : { column, from, exact: true };
      // On anything but a key, the rule would write an empty cell where the function fails.
      if (asOutput && (!asOutput.part || from === KEY_COLUMN)) return { column, from, ...asOutput };
      const python =
        fallback === undefined
          ? source
          : `longshore.with_default(${literal(from)}, ${literal(fallback)}, ${enclosed(source)})`;
      const tag = isXml ? childTagIn(source) : undefined;
      return tag === undefined ? { column, from, python } : { column: `${column}/${tag}`, from, python, list: true };
    });
  }
}
