import type * as english from '../../en/features/xlsx.ts';

export const xlsxProblems: typeof english.xlsxProblems = {};

export const xlsx: typeof english.xlsx = {};
