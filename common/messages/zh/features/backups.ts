import type * as english from '../../en/features/backups.ts';

export const backupsProblems: typeof english.backupsProblems = {};

export const backups: typeof english.backups = {};
