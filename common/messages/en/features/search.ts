export const searchProblems = {};

export const search = {};
