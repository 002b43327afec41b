import type * as english from '../../en/features/search.ts';

export const searchProblems: typeof english.searchProblems = {};

export const search: typeof english.search = {};
