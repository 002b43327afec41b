export const fleetProblems = {};

export const fleet = {};
