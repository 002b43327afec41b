import { names, rows } from '../words.ts';

type None = object;
type Database = { database: string };
type Detail = { detail: string };
type Table = { table: string };
type Tables = { tables: readonly string[] };

export const sqlProblems = {
  badDatabaseUrl: (_: None) =>
    'That is not a database URL that Longshore can read. Write mysql://USER@HOST:PORT/DATABASE or postgres://USER@HOST:PORT/DATABASE.',
  badDatabaseSetting: ({ settings, modes }: { settings: readonly string[]; modes: readonly string[] }) =>
    `The database URL has a setting that Longshore does not know. It takes ${names(settings)}. A socket is a whole path, and sslmode is one of ${names(modes)}.`,
  databasePassword: ({ database }: Database) =>
    `${database} wants a password, or has refused this user's. Longshore never stores one.`,
  databaseUnreachable: ({ database, detail }: Database & Detail) =>
    `Longshore cannot connect to ${database}. Check the address, and that the server is running. The cause: ${detail}`,
  databaseUntrusted: ({ database, detail }: Database & Detail) =>
    `There is no secure connection to ${database}. End the URL with ?sslrootcert=FILE to trust the server's authority, ?sslmode=require to encrypt without checking it, or ?sslmode=disable not to encrypt. The cause: ${detail}`,
  databaseLost: ({ database, detail }: Database & Detail) =>
    `The connection to ${database} was lost. Try again once the server is back. The cause: ${detail}`,
  databaseRefused: ({ database, detail }: Database & Detail) => `${database} answered with an error: ${detail}`,
  notADatabase: ({ file }: { file: string }) => `${file} is not a SQLite database, or is encrypted.`,
  databaseCorrupt: ({ file }: { file: string }) =>
    `${file} is cut off or corrupt. Use another copy, or try SQLite's own .recover command.`,
  databaseBadText: ({ encoding }: { encoding: string }) =>
    `The row has text that is not valid ${encoding}. Correct it, or CAST its column AS BLOB in a query.`,
  noTables: ({ database }: Database) => `${database} has no tables that can be read.`,
  chooseTable: ({ tables }: Tables) => `The database has several tables, such as ${names(tables)}. Choose one.`,
  noSuchTable: ({ table, tables }: Table & Tables) =>
    `The database has no table "${table}".${tables.length > 0 ? ` Its tables include ${names(tables)}.` : ''}`,
  tableAndQuery: (_: None) => 'Both a table and a query are given, perhaps one of them in the mapping. Keep one.',
  notASelect: (_: None) => 'The query gives no columns. Write one SELECT.',
  badSavedMapping: ({ table, mappings }: Table & { mappings: string }) =>
    `The row for "${table}" in ${mappings} is damaged. Restore it, or delete it to read the table without its mapping.`,
  badMarks: ({ column }: { column: string }) => `The row's ${column} is not JSON. Restore it, or set it to NULL.`,

  compressedDatabase: (_: None) => 'A SQLite file cannot be written compressed. Leave .gz off its name.',
  appendNeedsTable: (_: None) => 'A download can add rows only to a table in a database, and not to a file.',
  oneTableOnly: (_: None) => 'Each kind gets a table of its own, so a table can be named only for one kind.',
  badTableName: ({ table }: Table) =>
    `A download cannot use the name "${table}". Choose one of at most 63 bytes that does not begin with longshore_.`,
  tableHasRows: ({ table }: Table) =>
    `The table "${table}" already has rows. Choose whether to add to them or replace them, or name another table.`,
  tableHasDependants: ({ table, dependants }: Table & { dependants: readonly string[] }) =>
    `Replacing the rows of "${table}" would also delete or change rows of ${names(dependants)}, which refer to them. Name another table.`,
  tableWithoutTransactions: ({ table }: Table) =>
    `"${table}" is a view, or a table with no transactions such as MyISAM's, so it cannot be filled exactly once. Name another table, or change its engine to InnoDB.`,
  tableLacksColumns: ({ table, missing, present }: Table & Record<'missing' | 'present', readonly string[]>) =>
    `The table "${table}" has no column for ${names(missing)}; it has ${names(present)}. It is unchanged. Add the columns and go on, or download with those properties renamed or left out.`,
  tableNeedsColumns: ({ table, needed }: Table & { needed: readonly string[] }) =>
    `The table "${table}" needs a value in ${names(needed)}, which the download does not give. It is unchanged. Allow NULL or set a default and resume, or download again with a property under that name.`,
  columnMisfit: ({
    table,
    column,
    definition,
    value,
    key,
  }: Table & { column: string; definition: string; value: string | null; key: string }) =>
    `The column "${column}" (${definition}) of "${table}" cannot hold ${value === null ? 'NULL' : `"${value}" unchanged`}, which ${key} needs. The table is unchanged. Alter the column and resume, or download to a new table.`,
  draftChanged: ({ table }: Table) => `Something else has changed this job's draft table, ${table}. Resume the job.`,
  draftLeft: ({ database }: Database) =>
    `Longshore could not get into ${database} to tidy up. If it has tables named longshore_draft_… and longshore_progress_…, and no other download to it is unfinished, drop them.`,
  marksLeftOut: ({ count, column }: { count: number; column: string }) =>
    `In ${rows(count)} the table has every value, but cannot say which are unindexed, or absent and not null. To keep that too, give it a text column named ${column}.`,
};

export const sql = {
  askPassword: (database: string) => `Password for ${database}: `,
  append: 'add the rows to a database table that already has some',

  connectTo: 'Connect to a database…',
  server: 'MySQL or PostgreSQL',
  url: 'Database URL',
  urlNote: 'It begins with mysql:// or postgres://',
  password: 'Password',
  passwordNote: 'Kept until Longshore closes, and never saved',
  wrongPassword: 'The server refused it',
  connect: 'Connect',
  signIn: 'Sign in',
  query: 'Or a query',
  runQuery: 'Run the query',
  backToTables: 'Back to the tables',
  where: 'Database',
  sqliteFile: 'A SQLite file',
  changeServer: 'Change the database',
  table: 'Table',
  addRows: 'Add to them',
  replaceRows: 'Replace them',
  start: 'Download',
};

export const sqlRemedies = {
  databasePassword: () => 'Set LONGSHORE_DB_PASSWORD, or run the command on a terminal to be asked.',
  chooseTable: () => 'Use --table NAME, or --query.',
  tableLacksColumns: () => 'Use --columns PROPERTY=COLUMN or --omit PROPERTY.',
  tableHasRows: () => 'Use --append, --overwrite or --table NAME.',
};
