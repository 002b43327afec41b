export const xmlProblems = {};

export const xml = {};
