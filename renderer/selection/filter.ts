import { type BuiltCondition, conditionText } from '../../common/where-text.ts';

/** A filter as the user is making it. `applied` is the GQL that the results on show were asked with. */
export interface FilterDraft {
  readonly conditions: readonly BuiltCondition[];
  readonly join: 'AND' | 'OR';
  /** Set while the user writes GQL by hand. */
  readonly text: string | undefined;
  readonly applied: string;
}

export const NO_FILTER: FilterDraft = { conditions: [], join: 'AND', text: undefined, applied: '' };

/** Undefined while any condition is incomplete. */
export function filterText({ conditions, join, text }: FilterDraft): string | undefined {
  const texts = conditions.map(conditionText);
  return text?.trim() ?? (texts.includes(undefined) ? undefined : texts.join(` ${join} `));
}

/** Whether what is on the screen is what a job would use. */
export const isApplied = (filter: FilterDraft): boolean => filterText(filter) === filter.applied;
