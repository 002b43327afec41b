export const jsonProblems = {};

export const json = {};
