import type * as english from '../../en/features/sql.ts';

export const sqlProblems: typeof english.sqlProblems = {};

export const sql: typeof english.sql = {};
