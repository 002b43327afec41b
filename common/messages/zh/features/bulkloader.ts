import type * as english from '../../en/features/bulkloader.ts';

export const bulkloaderProblems: typeof english.bulkloaderProblems = {};

export const bulkloader: typeof english.bulkloader = {};
