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

const MAX_CHOICES = 12;

/** Names that describe a file or a response, and are not its data. */
export const isAboutTheFile = (name: string): boolean =>
  /^[_@$]*(?:meta(?:data)?|(?:site|page)?_?info|head(?:er)?|footer|summary|schema|fields|columns|links?|errors?|warnings?|pag(?:e|es|ing|ination)|(?:per_?|current_?)page|page_?(?:size|count)|(?:total|next|prev(?:ious)?|has|generated|exported|odata)\w*|count|offset|limit|cursor|status|success|ok|code|message|msg|version|took|crs)$/i.test(
    name,
  );

const choicesOf = ({ path, proposal }: Choice): string[] =>
  [...new Set([proposal.path, path, ...proposal.choices])].slice(0, MAX_CHOICES);

export function partsOf(choice: Choice): Part[] {
  const choices = choicesOf(choice);
  return choices.length > 1 ? [{ option: 'records', chosen: [choice.path], choices }] : [];
}

export function doubtOf(choice: Choice): Problem | undefined {
  const { path, isGiven, isFound, proposal } = choice;
  const choices = choicesOf(choice);
  if (isGiven)
    return isFound ? undefined : { code: 'noRecordsAt', path, choices: choices.filter((each) => each !== path) };
  return proposal.isSure && proposal.path === path ? undefined : { code: 'recordsDoubt', choices };
}
