// Where the records are in a nested file.
import type { Problem } from '../../../common/problems.ts';
import type { Part } from '../../../common/reading.ts';

export interface Proposal {
  readonly path: string;
  readonly isSure: boolean;
  /** The paths that a user might mean, likeliest first. */
  readonly choices: readonly string[];
}

export interface Choice {
  /** The path that was read. */
  readonly path: string;
  readonly isGiven: boolean;
  readonly isFound: boolean;
  /** From all that has been read, which can be more than the path was proposed from. */
  readonly proposal: Proposal;
}

/** So many of a thing are a table, and not a detail of one record. */
export const MANY = 20;
const MAX_CHOICES = 12;

const HEADING =
  /^_?(?:meta(?:data)?|(?:site|page)?_?info|head(?:er)?|footer|schema|fields|columns|links|errors|warnings|pag(?:ing|ination))$/i;
const TALLY =
  /^(?:(?:per_?|current_?)?page(?:s|_?size|_?count)?|count|offset|limit|cursor|(?:total|next|prev)\w*|has_?(?:more|next))$/i;
const STAMP = /^(?:status|success|ok|code|message|msg|version|took|(?:generated|exported)\w*|[@$].*)$/i;

/** The names of parts that describe a file, and are not its data. */
export const isHeading = (name: string): boolean => HEADING.test(name);

/** The names that are usual beside the records of a response or an export. */
export const isAboutTheFile = (name: string): boolean => isHeading(name) || TALLY.test(name) || STAMP.test(name);

const choicesOf = ({ path, proposal }: Choice): string[] =>
  [...new Set([proposal.path, path, ...proposal.choices])].slice(0, MAX_CHOICES);

/** There is one even where the file offers no other path, since a user may type any. */
export const partsOf = (choice: Choice): Part[] => [
  { option: 'records', chosen: [choice.path], choices: choicesOf(choice) },
];

export function doubtOf(choice: Choice): Problem | undefined {
  const { path, isGiven, isFound, proposal } = choice;
  const choices = choicesOf(choice);
  if (isGiven)
    return isFound ? undefined : { code: 'noRecordsAt', path, choices: choices.filter((each) => each !== path) };
  return proposal.isSure && proposal.path === path ? undefined : { code: 'recordsDoubt', choices };
}
