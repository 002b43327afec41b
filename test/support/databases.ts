import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { freePort } from './emulators.ts';
import { scratch } from './files.ts';

export const SERVERS = ['mysql', 'postgres'] as const;
export const SYSTEMS = ['sqlite', ...SERVERS] as const;
export type System = (typeof SYSTEMS)[number];
type Server = (typeof SERVERS)[number];

/** With characters that mean something in a URL, as people's passwords have. */
export const PASSWORD = 's3cret:/@#?word';

const POSTGRES_VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65_534;

function program(name: string) {
  const versions = fs.existsSync(POSTGRES_VERSIONS) ? fs.readdirSync(POSTGRES_VERSIONS) : [];
  const folders = [
    ...process.env.PATH!.split(path.delimiter),
    '/usr/sbin',
    ...versions.map((version) => path.join(POSTGRES_VERSIONS, version, 'bin')),
  ];
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/** The arguments for `lacking`. */
export const databaseNeed = (system: System): [string, unknown] =>
  system === 'mysql'
    ? ['MariaDB (apt-get install mariadb-server)', program('mariadbd')]
    : ['PostgreSQL (apt-get install postgresql)', system === 'sqlite' || program('initdb')];

/** Through the drivers alone, sharing no code with the product. */
async function runOn(system: Server, port: number, database: string | undefined, sql: string): Promise<unknown[][]> {
  const login = { host: '127.0.0.1', port, user: 'tester', password: PASSWORD };
  if (system === 'mysql') {
    const options = { rowsAsArray: true, dateStrings: true, supportBigNumbers: true, multipleStatements: true };
    await using connection = await mysql.createConnection({ ...login, ...options, database });
    return (await connection.query(sql))[0] as unknown[][];
  }
  const client = new pg.Client({ ...login, database: database ?? 'postgres' });
  try {
    await client.connect();
    return (await client.query({ text: sql, rowMode: 'array' })).rows;
  } finally {
    await client.end();
  }
}

/** Each has settings that Longshore must not depend on: another zone, other spellings, and no strictness. */
async function startServer(system: Server) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), `longshore-${system}-`));
  const [data, setUp, port] = [path.join(folder, 'data'), path.join(folder, 'set-up'), await freePort()];
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) fs.chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const prepare = (name: string, args: string[]) => promisify(execFile)(program(name)!, args, options);
  let child: ChildProcess;
  if (system === 'mysql') {
    const common = ['--no-defaults', `--datadir=${data}`, '--innodb-log-file-size=16M', '--skip-name-resolve'];
    await prepare('mariadb-install-db', [...common, '--skip-test-db']);
    fs.writeFileSync(setUp, `GRANT ALL ON *.* TO tester@'127.0.0.1' IDENTIFIED BY '${PASSWORD}';`);
    const listening = [`--port=${port}`, '--bind-address=127.0.0.1', `--socket=${folder}/socket`];
    const odd = ['--default-time-zone=+08:00', '--sql-mode=', '--character-set-server=latin1'];
    const args = [...common, ...listening, ...odd, `--init-file=${setUp}`, '--innodb-flush-log-at-trx-commit=0'];
    child = spawn(program('mariadbd')!, args, { ...options, stdio: 'ignore' });
  } else {
    fs.writeFileSync(setUp, PASSWORD);
    const login = ['--username=tester', `--pwfile=${setUp}`, '--auth=scram-sha-256'];
    await prepare('initdb', [data, ...login, '--encoding=UTF8', '--locale=C', '--no-sync']);
    const odd = ['--TimeZone=Asia/Shanghai', '--DateStyle=German', '--bytea_output=escape', '--extra_float_digits=0'];
    const args = ['-D', data, '-h', '127.0.0.1', '-p', String(port), '-k', folder, '--fsync=off', ...odd];
    child = spawn(program('postgres')!, args, { ...options, stdio: 'ignore' });
  }
  while (!(await runOn(system, port, undefined, 'SELECT 1').catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`${system} did not start`);
    await setTimeout(100);
  }
  const stop = async () => {
    child.kill(system === 'mysql' ? 'SIGKILL' : 'SIGQUIT');
    await once(child, 'exit');
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  return { port, folder, stop };
}

const servers = new Map<Server, ReturnType<typeof startServer>>();

/** A file of tests that calls `newDatabase` must call this after all of them. */
export async function stopDatabases() {
  await Promise.all([...servers.values()].map(async (server) => (await server).stop()));
  servers.clear();
}

function runInFile(file: string, sql: string) {
  using database = new DatabaseSync(file, { returnArrays: true, timeout: 10_000 });
  if (sql.startsWith('SELECT')) return database.prepare(sql).all() as unknown as unknown[][];
  database.exec(sql);
  return [];
}

/** An empty database, on a server that is started when first needed. `place` is what a user would give the command. */
export async function newDatabase(system: System) {
  const name = `d${randomUUID().slice(0, 8)}`;
  if (system === 'sqlite') {
    const file = scratch(`${name}.sqlite`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return { place: file, url: file, port: 0, folder: '', run: async (sql: string) => runInFile(file, sql) };
  }
  const { port, folder } = await (servers.get(system) ?? servers.set(system, startServer(system)).get(system)!);
  await runOn(system, port, undefined, `CREATE DATABASE ${name}`);
  return {
    place: `${system}://tester:${PASSWORD}@127.0.0.1:${port}/${name}`,
    /** Without the password. */
    url: `${system}://tester@127.0.0.1:${port}/${name}`,
    port,
    folder,
    /** Double quotes are for names, in MySQL too. */
    run: (sql: string) =>
      runOn(
        system,
        port,
        name,
        system === 'mysql' ? sql.replace(/'[^']*'|"/g, (token) => (token === '"' ? '`' : token)) : sql,
      ),
  };
}

export type TestDatabase = Awaited<ReturnType<typeof newDatabase>>;
