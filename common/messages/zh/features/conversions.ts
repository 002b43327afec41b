import type * as english from '../../en/features/conversions.ts';

export const conversionsProblems: typeof english.conversionsProblems = {};

export const conversions: typeof english.conversions = {};
