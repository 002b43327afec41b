export const xlsxProblems = {};

export const xlsx = {};
