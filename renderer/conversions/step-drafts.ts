import { SIMPLE_STEPS, type Step } from '../../common/conversions.ts';

export const STEP_TYPES = [...SIMPLE_STEPS, 'replace', 'replacePattern', 'extract', 'map'] as const;

/** A step as it is being typed, which may not yet be a valid one. */
export interface StepDraft {
  readonly type: (typeof STEP_TYPES)[number];
  /** What to look for, and what to put in its place; for a map, in place of text that is not listed. */
  readonly find: string;
  readonly put: string;
  readonly pairs: readonly (readonly [string, string])[];
}

export const BLANK_STEP: StepDraft = { type: 'trim', find: '', put: '', pairs: [['', '']] };

export function draftOf(step: Step): StepDraft {
  if (typeof step === 'string') return { ...BLANK_STEP, type: step };
  if ('replace' in step) return { ...BLANK_STEP, type: 'replace', find: step.replace, put: step.with };
  if ('extract' in step) return { ...BLANK_STEP, type: 'extract', find: step.extract };
  if ('map' in step) return { ...BLANK_STEP, type: 'map', pairs: Object.entries(step.map), put: step.otherwise ?? '' };
  return { ...BLANK_STEP, type: 'replacePattern', find: step.replacePattern, put: step.with };
}

/** Undefined until it is complete. */
export function stepOf({ type, find, put, pairs }: StepDraft): Step | undefined {
  switch (type) {
    case 'replace':
      return find ? { replace: find, with: put } : undefined;
    case 'replacePattern':
      return find ? { replacePattern: find, with: put } : undefined;
    case 'extract':
      return find ? { extract: find } : undefined;
    case 'map':
      return { map: Object.fromEntries(pairs.filter((pair) => pair.join('') !== '')), otherwise: put || undefined };
    default:
      return type;
  }
}
