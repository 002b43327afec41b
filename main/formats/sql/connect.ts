import { isDatabaseUrl } from '../../../common/formats.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { type Address, parseUrl } from './address.ts';
import type { Database } from './database.ts';
import { askForPassword, passwordFor } from './passwords.ts';

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
const WRONG_PASSWORD = /^(?:ER_ACCESS_DENIED_ERROR|28P01)$/;
/** The system's own codes, the drivers' for a connection that has ended, and the servers' for one that they end. */
const LOST = /^E[A-Z]+$|^EAI_|CONNECTION_(?:LOST|KILLED)|SERVER_SHUTDOWN|^57P0|^08/;
const UNTRUSTED = /SSL|TLS|CERT|secure connection/i;

type DriverError = Error & { code?: string; errcode?: number; fatal?: boolean; detail?: string };

function problemOf(error: DriverError, database: string, isConnecting: boolean): Problem {
  const { code = '', errcode = 0, fatal, message } = error;
  const detail = [message || code, error.detail].filter(Boolean).join('. ');
  if ((errcode & 0xff) === SQLITE_NOTADB) return { code: 'notADatabase', file: database };
  if ((errcode & 0xff) === SQLITE_CORRUPT) return { code: 'databaseCorrupt', file: database };
  if (!isDatabaseUrl(database)) return { code: 'databaseRefused', database, detail };
  if (isConnecting && WRONG_PASSWORD.test(code)) return { code: 'databasePassword', database };
  if (isConnecting && UNTRUSTED.test(`${code} ${message}`)) return { code: 'databaseUntrusted', database, detail };
  if (isConnecting) return { code: 'databaseUnreachable', database, detail };
  const isLost = fatal === true || LOST.test(code) || /^Connection terminated|not queryable/.test(message);
  return { code: isLost ? 'databaseLost' : 'databaseRefused', database, detail };
}

async function openServer(address: Address, toWrite: boolean): Promise<Database> {
  return address.system === 'mysql'
    ? (await import('./mysql.ts')).openMysql(address, passwordFor(address), toWrite)
    : (await import('./postgres.ts')).openPostgres(address, passwordFor(address), toWrite);
}

/** `place` is a SQLite file or a URL with no password. Whatever the driver throws comes out as a `Failure`. */
export async function connect(place: string, purpose: 'read' | 'write'): Promise<Database> {
  const address = isDatabaseUrl(place) ? parseUrl(place).address : undefined;
  const failure = (error: unknown, isConnecting = false): Failure =>
    error instanceof Failure
      ? error
      : new Failure(problemOf(error as DriverError, address?.url ?? place, isConnecting));
  let database: Database;
  try {
    const toWrite = purpose === 'write';
    database = await (address
      ? openServer(address, toWrite)
      : (await import('./sqlite.ts')).openSqlite(place, toWrite));
  } catch (error) {
    const refusal = failure(error, true);
    if (refusal.problem.code === 'databasePassword' && (await askForPassword(address!))) return connect(place, purpose);
    throw refusal;
  }

  const worded =
    <Given extends unknown[], Result>(call: (...given: Given) => Promise<Result>) =>
    (...given: Given): Promise<Result> =>
      call(...given).catch((error: unknown) => Promise.reject(failure(error)));
  return {
    ...database,
    run: worded(database.run),
    tables: worded(database.tables),
    locate: worded(database.locate),
    columnsOf: worded(database.columnsOf),
    dependantsOf: worded(database.dependantsOf),
    async *select(sql) {
      try {
        yield* database.select(sql);
      } catch (error) {
        throw failure(error);
      }
    },
  };
}

/** Throws unless the server at this URL lets the user in. */
export async function signIn(url: string): Promise<void> {
  if (!isDatabaseUrl(url)) throw new Failure({ code: 'badDatabaseUrl' });
  await using _database = await connect(url, 'read');
}
