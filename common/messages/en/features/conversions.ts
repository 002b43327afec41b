export const conversionsProblems = {};

export const conversions = {};
