export const backupsProblems = {};

export const backups = {};
