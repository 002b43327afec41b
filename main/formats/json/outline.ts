// What a JSON file holds outside its arrays, and so where its records probably are.
import { KEY_COLUMN } from '../../../common/mapping.ts';
import { isAboutTheFile, isHeading, MANY, type Proposal } from '../documents/choice.ts';
import { REJECT_COLUMNS } from '../records.ts';

/** As the last step of a path: every member of an object is a record. */
export const EVERY_MEMBER = '*';

/** Paths are spelled as JSON Pointers. */
export const stepsOf = (path: string): string[] =>
  path
    .split('/')
    .filter((step) => step !== '')
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

export const pathOf = (steps: readonly string[]): string =>
  `/${steps.map((step) => step.replaceAll('~', '~0').replaceAll('/', '~1')).join('/')}`;

const MAX_MEMBERS = 200;
const MAX_STEPS = 6;
const MAX_NODES = 50_000;

const USUAL_WRAPPER = /^(?:data|results?|items|records|rows|features|value|entries|hits|docs|documents|objects|list)$/i;

export class Outline {
  readonly steps: readonly string[];
  readonly members = new Map<string, Outline>();
  isArray = false;
  /** How many values it holds, and how many of those are objects. */
  size = 0;
  objects = 0;
  readonly #budget: { nodes: number };

  constructor(steps: readonly string[] = [], budget = { nodes: MAX_NODES }) {
    this.steps = steps;
    this.#budget = budget;
  }

  member(name: string): Outline | undefined {
    const hasRoom = this.members.size < MAX_MEMBERS && this.steps.length < MAX_STEPS && this.#budget.nodes > 0;
    if (hasRoom && !this.members.has(name)) {
      this.#budget.nodes--;
      const copy = structuredClone(name);
      this.members.set(copy, new Outline([...this.steps, copy], this.#budget));
    }
    return this.members.get(name);
  }
}

/** Like {"u1": {…}, "u2": {…}}: objects with names in common, each under its ID. */
function isKeyed({ isArray, size, objects, members }: Outline): boolean {
  const [first, second] = members.values();
  if (isArray || objects < size || !first || !second) return false;
  return (
    size >= MANY ||
    first.members.has(REJECT_COLUMNS[0]) ||
    [...first.members.keys()].some((name) => second.members.has(name))
  );
}

function tablesIn(outline: Outline): Outline[] {
  if (outline.isArray) return outline.objects > 0 || outline.size === 0 ? [outline] : [];
  return isKeyed(outline) ? [outline] : [...outline.members.values()].flatMap(tablesIn);
}

/** The names beside each step of the way to a table. */
function namesBeside(root: Outline, [step, ...rest]: readonly string[]): string[] {
  if (step === undefined) return [];
  return [...[...root.members.keys()].filter((name) => name !== step), ...namesBeside(root.members.get(step)!, rest)];
}

/** For a file that is one object, which is either a record or a wrapper around records. */
export function proposeRecords(root: Outline): Proposal {
  const isData = ({ steps, objects }: Outline): boolean => objects >= MANY || !steps.some(isHeading);
  const rank = (table: Outline): number => (isData(table) && table.objects > 0 ? 1 : 0);
  const tables = tablesIn(root).toSorted((a, b) => rank(b) - rank(a) || b.objects - a.objects);
  const paths = tables.map(({ steps, isArray }) => pathOf(isArray ? steps : [...steps, EVERY_MEMBER]));
  const choices = [...paths, '/'];
  const [best, ...others] = tables;
  if (!best || root.members.has(KEY_COLUMN)) return { path: '/', isSure: true, choices };

  const beside = namesBeside(root, best.steps).filter((name) => !isAboutTheFile(name));
  if (best.size === 0 && beside.length > 0) return { path: '/', isSure: true, choices };
  const isUsual = USUAL_WRAPPER.test(best.steps.at(-1) ?? '') && !beside.some((name) => /^_?id$|_id$|Id$/.test(name));
  const isRejects = [...best.members.values()][0]?.members.has(REJECT_COLUMNS[0]) ?? false;
  const isWrapped = best.objects >= MANY || isRejects || (best.isArray && (beside.length === 0 || isUsual));
  return {
    path: paths[0]!,
    isSure: isWrapped && !others.some((table) => rank(table) >= rank(best) && table.objects > 0),
    choices,
  };
}
