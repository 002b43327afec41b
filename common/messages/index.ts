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

const worded = ({ problems }: typeof say, problem: Problem): string =>
  (problems[problem.code] as (parameters: Problem) => string)(problem);

export const describeProblem = (problem: Problem): string => worded(say, problem);
export const describeInEnglish = (problem: Problem): string => worded(english, problem);
