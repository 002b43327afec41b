export const sqlProblems = {};

export const sql = {};
