import { once } from 'node:events';
import type { Socket } from 'node:net';
import { userInfo } from 'node:os';
import mysql, { type Connection, type FieldPacket } from 'mysql2';
import { type Address, tlsFor } from './address.ts';
import { type Database, inBatches, type ResultBatch } from './database.ts';
import { mysqlDialect, readingOf } from './mysql-types.ts';

/** Whatever the server's own settings: UTC, and an error for a value that does not fit, where it could be changed. */
const SESSION = `SET NAMES utf8mb4, time_zone = '+00:00', autocommit = 1, net_write_timeout = 3600`;
const STRICTLY = `SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'`;

async function* select(connection: Connection, sql: string): AsyncGenerator<ResultBatch> {
  // For the session, since a statement such as DROP would end a read-only transaction and go ahead.
  await connection.promise().query('SET SESSION TRANSACTION READ ONLY');
  // Prepared, because only the binary protocol gives every digit of a FLOAT.
  const stream = connection
    .execute({ sql, typeCast: (field, next) => (/^(?:GEOMETRY|VECTOR)$/.test(field.type) ? field.buffer() : next()) })
    .stream();
  connection.once('error', (error: Error) => stream.destroy(error));
  const [fields = []] = (await once(stream, 'fields')) as [FieldPacket[]?];
  const columns = fields.map((field) => ({ name: field.name, ...readingOf(field) }));
  const read = (row: unknown[]): ResultBatch['rows'][number] =>
    columns.map((column, at) => (row[at] === null ? null : column.read(row[at] as never)));
  for await (const rows of inBatches(stream as AsyncIterable<unknown[]>, read)) yield { columns, rows };
}

export async function openMysql(address: Address, password: string | undefined, toWrite: boolean): Promise<Database> {
  const { host, port, socket, user = userInfo().username, database } = address;
  const tls = await tlsFor(address);
  const connection = mysql.createConnection({
    host,
    port,
    socketPath: socket,
    user,
    password,
    database,
    ssl: tls && { ...tls, verifyIdentity: address.tls === 'verify-full' },
    // MySQL 8 signs in without TLS only by a key that it sends, which anyone on a network could replace.
    allowPublicKeyRetrieval: address.isLocal,
    charset: 'utf8mb4',
    flags: ['-LOCAL_FILES'],
    rowsAsArray: true,
    dateStrings: true,
    jsonStrings: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
    enableKeepAlive: true,
    keepAliveInitialDelay: 10_000,
    maxPreparedStatements: 16,
  });
  // A lost connection is reported by the statement that meets it.
  connection.on('error', () => undefined);
  const promised = connection.promise();
  const run: Database['run'] = async (sql, parameters) => {
    const [rows] = await (parameters ? promised.execute(sql, [...parameters]) : promised.query(sql));
    return rows as unknown[][];
  };
  const close = async (): Promise<void> => {
    // The driver's own ways to close wait for the statement under way, which may be a whole table's rows.
    (connection as Connection & { stream: Socket }).stream.destroy();
  };
  try {
    await run(SESSION);
    if (toWrite) await run(STRICTLY);
  } catch (error) {
    await close();
    throw error;
  }

  const tables: Database['tables'] = async () =>
    (
      await run(
        `SELECT t.table_name, e.transactions, t.table_rows FROM information_schema.tables t
         LEFT JOIN information_schema.engines e ON e.engine = t.engine WHERE t.table_schema = DATABASE() ORDER BY 1`,
      )
    ).map(([name, transactions, rows]) => ({
      name: String(name),
      label: String(name),
      hasTransactions: transactions === 'YES',
      rows: Number(rows) || undefined,
    }));
  return {
    dialect: mysqlDialect,
    run,
    select: (sql) => select(connection, sql),
    tables,
    async locate(label) {
      const foldsCase = Number((await run('SELECT @@lower_case_table_names'))[0]![0]) > 0;
      if (!foldsCase) return { name: label };
      const lower = label.toLowerCase();
      return (await tables()).find(({ name }) => name.toLowerCase() === lower) ?? { name: lower };
    },
    columnsOf: async (table) =>
      (await run(`SHOW COLUMNS FROM ${mysqlDialect.quote(table.name)}`)).map(
        ([name, definition, nullable, , byDefault, extra]) => ({
          name: String(name),
          definition: String(definition),
          isNullable: nullable === 'YES',
          hasDefault: byDefault !== null || extra !== '',
        }),
      ),
    dependantsOf: async ({ name }) =>
      (
        await run(
          `SELECT DISTINCT table_name FROM information_schema.referential_constraints
           WHERE unique_constraint_schema = DATABASE() AND referenced_table_name = ?
             AND table_name <> referenced_table_name AND delete_rule NOT IN ('NO ACTION', 'RESTRICT')`,
          [name],
        )
      ).map(String),
    [Symbol.asyncDispose]: close,
  };
}
