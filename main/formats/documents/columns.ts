import { Failure } from '../../../common/problems.ts';
import { MAX_COLUMNS } from '../records.ts';

/** Most records have the first columns in order, and need no places. */
export const unlessInOrder = (places: readonly number[]): readonly number[] | undefined =>
  places.every((place, at) => place === at) ? undefined : places;

/** The columns of a file that has no header, in the order in which its records bring them. */
export class Columns {
  readonly names: string[] = [];
  readonly #places = new Map<string, number>();

  placeOf(name: string): number {
    const known = this.#places.get(name);
    if (known !== undefined) return known;
    if (this.names.length === MAX_COLUMNS) throw new Failure({ code: 'tooManyFields', limit: MAX_COLUMNS });
    // A slice of a string would keep the whole piece of the file in memory.
    const copy = structuredClone(name);
    this.#places.set(copy, this.names.length);
    return this.names.push(copy) - 1;
  }
}
