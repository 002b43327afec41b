import type * as english from '../../en/features/xml.ts';

export const xmlProblems: typeof english.xmlProblems = {};

export const xml: typeof english.xml = {};
