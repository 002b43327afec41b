// Paths into nested records. One into JSON, such as `address/city`, becomes one more column, after the file's own.
import { LosslessNumber, parse } from 'lossless-json';
import { columnsUsed, type Mapping } from '../../common/mapping.ts';
import { type Cells, SORT, withSorts } from '../formats/records.ts';
import { cellOfJson } from './cells/sorted.ts';

export interface Path {
  readonly name: string;
  readonly column: number;
  readonly steps: readonly string[];
}

/** The names in a mapping that are not columns but lead into one. */
export function pathsIn(mapping: Mapping, columns: readonly string[]): Path[] {
  const places = new Map(columns.map((name, place) => [name, place]));
  return [...new Set(columnsUsed(mapping))].flatMap((name) => {
    const [first, ...steps] = name.split('/');
    const column = places.get(first!);
    return column === undefined || places.has(name) ? [] : [{ name, column, steps }];
  });
}

const jsonAt = (cells: Cells, column: number): unknown =>
  cells.sorts![column] === SORT.literal ? parse(cells[column]!) : null;

/** A path through an array gives a list, with what each element has there. */
function follow(json: unknown, steps: readonly string[]): unknown {
  const [step, ...rest] = steps;
  if (step === undefined) return json;
  if (Array.isArray(json)) return json.flatMap((element) => follow(element, steps) ?? null);
  const hasIt =
    typeof json === 'object' && json !== null && !(json instanceof LosslessNumber) && Object.hasOwn(json, step);
  return hasIt ? follow((json as Record<string, unknown>)[step], rest) : undefined;
}

/** Whether a record has anything at a path, if only a null. */
export function hasPath(cells: Cells, { column, steps }: Path): boolean {
  const has = (json: unknown, [step, ...rest]: readonly string[]): boolean => {
    if (step === undefined) return true;
    if (Array.isArray(json)) return json.some((element) => has(element, [step, ...rest]));
    const inside = follow(json, [step]);
    return inside !== undefined && has(inside, rest);
  };
  return has(jsonAt(cells, column), steps);
}

export function withPaths(cells: Cells, paths: readonly Path[]): Cells {
  const parsed = new Map<number, unknown>();
  const found = paths.map(({ column, steps }) => {
    return cellOfJson(
      follow(
        parsed.getOrInsertComputed(column, () => jsonAt(cells, column)),
        steps,
      ),
    );
  });
  return withSorts([...cells, ...found.map(([text]) => text)], cells.sorts! + found.map(([, sort]) => sort).join(''));
}

/** Names a property after a path in XML: `revision/text/@bytes` gives `revision_text_bytes`, unless that is taken. */
export function namesOfPaths(paths: readonly string[]): string[] {
  const names = paths.map((each) => each.replace(/(?<=^|\/)@/g, '').replaceAll('/', '_'));
  const uses = Map.groupBy(names, (name) => name);
  return names.map((name, at) => (uses.get(name)!.length === 1 ? name : paths[at]!));
}
