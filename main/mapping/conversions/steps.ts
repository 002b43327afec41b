import type { SIMPLE_STEPS, Step } from '../../../common/conversions.ts';
import { Failure } from '../../../common/problems.ts';
import { compilePattern } from './patterns.ts';

export type Change = (text: string) => string;

/** Sixteen times what Datastore stores in a value. Steps that each double their text would otherwise fill the memory. */
const MAX_GROWN_LENGTH = 2 ** 24;

const SIMPLE: Record<(typeof SIMPLE_STEPS)[number], Change> = {
  trim: (text) => text.trim(),
  upper: (text) => text.toUpperCase(),
  lower: (text) => text.toLowerCase(),
  title: (text) =>
    text.replace(
      /([\p{L}\p{N}])([\p{L}\p{M}\p{N}'’]*)/gu,
      (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
    ),
};

function changeOf(step: Step): Change {
  if (typeof step === 'string') return SIMPLE[step];
  // Not `replaceAll`, which gives $ in the replacement a meaning.
  if ('replace' in step) return (text) => text.split(step.replace).join(step.with);
  if ('map' in step) {
    const listed = new Map(Object.entries(step.map));
    return (text) => listed.get(text) ?? (text === '' ? text : (step.otherwise ?? text));
  }
  const pattern = compilePattern('extract' in step ? step.extract : step.replacePattern);
  return 'extract' in step ? (text) => pattern.first(text) ?? '' : (text) => pattern.replace(text, step.with);
}

export function compileSteps(steps: readonly Step[] = []): Change {
  const changes = steps.map(changeOf);
  return (given) => {
    let text = given;
    for (const change of changes) {
      text = change(text);
      if (text.length > MAX_GROWN_LENGTH + given.length)
        throw new Failure({ code: 'textGrows', limit: MAX_GROWN_LENGTH });
    }
    return text;
  };
}
