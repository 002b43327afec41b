// The paths that an XML file has.
import { Failure } from '../../../common/problems.ts';
import { MAX_COLUMNS } from '../records.ts';
import { splitName } from './names.ts';

/** Each path is kept, so their number and length are limited together. */
const OUTLINE_ROOM = 1000 * MAX_COLUMNS;
const COST_OF_PATH = 200;

/** Every element, or attribute, that is at one path. */
export class Outline {
  readonly parent: Outline | undefined;
  /** An attribute's begins with "@". */
  readonly local: string;
  /** The first prefix that the file gives to its namespace. */
  readonly prefix: string;
  readonly path: string;
  readonly elements = new Map<string, Outline>();
  readonly attributes = new Map<string, Outline>();
  count = 0;
  /** In characters, with all that is inside. */
  length = 0;
  readonly #budget: { room: number };

  constructor(parent?: Outline, prefix = '', local = '') {
    this.parent = parent;
    this.prefix = prefix;
    this.local = local;
    this.path = parent ? `${parent.path}/${local}` : '';
    this.#budget = parent ? parent.#budget : { room: OUTLINE_ROOM };
    this.#budget.room -= COST_OF_PATH + this.path.length;
    if (this.#budget.room < 0) throw new Failure({ code: 'tooManyFields', limit: MAX_COLUMNS });
  }

  child(prefix: string, local: string): Outline {
    const children = local.startsWith('@') ? this.attributes : this.elements;
    const key = structuredClone(`${prefix}:${local}`);
    return children.getOrInsertComputed(key, () => new Outline(this, prefix, splitName(key).local));
  }

  /** Keeps the paths, so that a second reading knows from its start which elements hold others. */
  forgetCounts(): void {
    this.count = 0;
    this.length = 0;
    for (const child of this.elements.values()) child.forgetCounts();
  }
}

/** Matches the paths of records. A path that does not start at the root may start anywhere. */
export function pathMatcher(path: string): RegExp {
  const steps = path
    .replace(/^\.(?=\/)/, '/')
    .replace(/^(?!\/)|^\/{3}/, '//')
    .replace(/(?<=.)\/$/, '')
    .split('/')
    .slice(1);
  const pattern = (step: string): string => {
    if (step === '') return '(?:/[^/]+)*';
    return step === '*' ? '/[^/]+' : `/${RegExp.escape(splitName(step).local)}`;
  };
  return new RegExp(`^${steps.map(pattern).join('')}$`);
}

/** From the root down to `outline`. */
export function lineageOf(outline: Outline): Outline[] {
  const lineage: Outline[] = [];
  for (let at = outline; at.parent; at = at.parent) lineage.push(at);
  return lineage.reverse();
}
