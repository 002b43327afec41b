export const bulkloaderProblems = {};

export const bulkloader = {};
