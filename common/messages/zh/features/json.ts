import type * as english from '../../en/features/json.ts';

export const jsonProblems: typeof english.jsonProblems = {};

export const json: typeof english.json = {};
