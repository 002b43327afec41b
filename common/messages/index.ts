import type { Problem } from '../problems.ts';
import * as english from './en/index.ts';
import { isChinese, setLocale } from './format.ts';
import * as chinese from './zh/index.ts';

/** The catalogue of everything that Longshore says, in the language that is spoken. */
export const say = { ...english };

/** Sets the language and the formats of numbers and dates from a tag such as zh-CN. Returns the language's own tag. */
export function speak(locale: string): 'en' | 'zh-CN' {
  setLocale(locale);
  Object.assign(say, isChinese() ? chinese : english);
  return isChinese() ? 'zh-CN' : 'en';
}

export function describeProblem(problem: Problem): string {
  return (say.problems[problem.code] as (parameters: Problem) => string)(problem);
}
