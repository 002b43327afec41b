// Turns the elements of one record into cells.
import type { Problem } from '../../../common/problems.ts';
import { Columns, unlessInOrder } from '../documents/columns.ts';
import { MAX_RECORD_LENGTH } from '../documents/input.ts';
import { SORT } from '../records.ts';
import type { SourceRow } from '../rows.ts';
import { isBlank, unescapeName } from './names.ts';
import { lineageOf, type Outline } from './outline.ts';

/** The text of the record's own element, and its name where a path allows several. */
const TEXT_COLUMN = '#text';
export const NAME_COLUMN = '#name';

/** The elements of one name under one parent. They lie one below another, as rows of a table would. */
interface Run {
  readonly parent: Element | undefined;
  isList: boolean;
  height: number;
}

export interface Element {
  readonly outline: Outline;
  readonly run: Run;
  /** Its first row in the run, and how many rows the lists inside it need. */
  readonly offset: number;
  height: number;
  readonly firstText: number;
  hasText: boolean;
  hasElements: boolean;
  hasAttributes: boolean;
  isNil: boolean;
  /** Set in Longshore's own files, for a list too short to repeat. */
  items: string | undefined;
}

interface Value {
  readonly field: Outline | string;
  readonly element: Element;
  readonly text: string | null | undefined;
}

export class RecordBuilder {
  /** Whether the record's attributes are named without "@". */
  hasPlainAttributes = false;
  /** Columns that keep their prefixes, though this file may not show why. */
  qualified: readonly string[] = [];
  /** By their paths with prefixes. */
  readonly columns = new Columns();
  readonly #shortNames: string[] = [];
  readonly #places = new Map<Outline | string, number>();
  readonly #runs = new Map<Outline, Run>();
  /** Where each column's cell lay in the last record to have one. */
  readonly #cellOfPlace: number[] = [];
  #record: Element | undefined;
  #current: Element | undefined;
  #texts: string[] = [];
  #values: Value[] = [];
  #hasLists = false;

  get isOpen(): boolean {
    return this.#current !== undefined;
  }

  /** Without prefixes, unless two would then be the same. */
  get names(): string[] {
    const uses = Map.groupBy(this.#shortNames, (name) => name);
    return this.columns.names.map((full, place) => {
      const short = this.#shortNames[place]!;
      return uses.get(short)!.length > 1 || this.qualified.includes(full) ? full : short;
    });
  }

  get namesWithPrefixes(): string[] {
    return this.names.filter((name, place) => name !== this.#shortNames[place]);
  }

  open(outline: Outline): Element {
    const parent = this.#current;
    let run = this.#runs.get(outline);
    if (parent && run?.parent === parent) this.#hasLists = run.isList = true;
    else this.#runs.set(outline, (run = { parent, isList: false, height: 0 }));
    this.#current = {
      outline,
      run,
      offset: run.height,
      height: 1,
      firstText: this.#texts.length,
      hasText: false,
      hasElements: false,
      hasAttributes: false,
      isNil: false,
      items: undefined,
    };
    if (parent) parent.hasElements = true;
    else this.#record = this.#current;
    return this.#current;
  }

  attribute(field: Outline | string, text: string): void {
    this.#current!.hasAttributes = true;
    this.#values.push({ field, element: this.#current!, text });
  }

  text(text: string): void {
    const element = this.#current!;
    this.#texts.push(text);
    element.hasText ||= !isBlank(text);
  }

  close(): void {
    const element = this.#current!;
    const { outline, run, firstText } = element;
    const { parent } = run;
    if (element.items !== undefined) this.#hasLists = run.isList = true;
    // Text that is mixed with elements is taken whole, with theirs.
    if (element.hasText || (parent && (element.isNil || (!element.hasAttributes && outline.elements.size === 0)))) {
      const texts = this.#texts;
      const text = texts.length === firstText + 1 ? texts[firstText]! : texts.slice(firstText).join('');
      const isNull = element.isNil && !element.hasText;
      this.#values.push({
        field: parent ? outline : TEXT_COLUMN,
        element,
        text: element.items === '0' ? undefined : isNull ? null : text,
      });
    }
    run.height += element.height;
    if (parent) parent.height = Math.max(parent.height, run.height);
    this.#current = parent;
  }

  /** The cells of the record that has just closed. One with a `flaw` adds no columns. */
  finish(flaw: Problem | undefined): SourceRow['content'] {
    const content = flaw ?? (this.#values.length === 0 ? null : this.#cells());
    this.#texts = [];
    this.#values = [];
    this.#hasLists = false;
    return content;
  }

  #cells(): SourceRow['content'] {
    const cells: string[] = [];
    const sorts: string[] = [];
    const places: number[] = [];
    let lists: Map<number, string[]> | undefined;
    let room = MAX_RECORD_LENGTH;
    for (const { field, element, text } of this.#values) {
      const place = this.#places.get(field) ?? this.#addColumn(field);
      let at = this.#cellOfPlace[place];
      if (at === undefined || places[at] !== place) {
        at = this.#cellOfPlace[place] = places.push(place) - 1;
        cells.push('');
        sorts.push(SORT.absent);
      }
      const slot = this.#hasLists ? slotOf(element) : undefined;
      room -= text?.length ?? 0;
      if (!slot && sorts[at] === SORT.absent) {
        cells[at] = text ?? '';
        sorts[at] = text === null ? SORT.null : SORT.loose;
        continue;
      }
      lists ??= new Map();
      if (sorts[at] !== SORT.list) {
        const height = slot && text !== undefined ? slot.height : 0;
        if ((room -= height) < 0) break;
        lists.set(at, sorts[at] === SORT.absent ? Array<string>(height).fill('') : [cells[at]!]);
        sorts[at] = SORT.list;
      }
      // Two spellings can name one column, and neither's value may be lost.
      const list = lists.get(at)!;
      if (text !== undefined) list[slot && list[slot.row] === '' ? slot.row : list.length] = text ?? '';
    }
    if (room < 0) return { code: 'recordTooLong', limit: MAX_RECORD_LENGTH };
    for (const [at, list] of lists ?? []) cells[at] = JSON.stringify(list);
    return { cells, sorts: sorts.join(''), places: unlessInOrder(places) };
  }

  #addColumn(field: Outline | string): number {
    const steps = typeof field === 'string' ? [] : lineageOf(field).slice(lineageOf(this.#record!.outline).length);
    const spell = (withPrefixes: boolean): string => {
      if (typeof field === 'string') return field;
      const names = steps.map(({ prefix, local }) =>
        withPrefixes && prefix ? local.replace(/^@?/, (mark) => `${mark}${prefix}:`) : local,
      );
      return names
        .map((name, at) => unescapeName(this.hasPlainAttributes && at === 0 ? name.replace(/^@/, '') : name))
        .join('/');
    };
    const place = this.columns.placeOf(spell(true));
    this.#shortNames[place] ??= spell(false);
    this.#places.set(field, place);
    return place;
  }
}

/** An element's row in the outermost list around it, so that the lists of a repeated group stay aligned. */
function slotOf(element: Element): { row: number; height: number } | undefined {
  let row = 0;
  let height = 0;
  for (let at: Element | undefined = element; at; at = at.run.parent) {
    row += at.offset;
    if (at.run.isList) height = at.run.height;
  }
  return height > 0 ? { row, height } : undefined;
}
