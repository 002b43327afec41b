import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { connect, signIn } from '../../../main/formats/sql/connect.ts';
import { Loading, type LoadPlan } from '../../../main/formats/sql/loading.ts';
import { keepPassword } from '../../../main/formats/sql/passwords.ts';
import { sqlReader } from '../../../main/formats/sql/reader.ts';
import { lacksOpenssl } from '../../support/cloud.ts';
import { newDatabase, SERVERS, SYSTEMS } from '../../support/databases.ts';
import { describeOnDatabases } from '../../support/on-databases.ts';

const failingWith = (code: string) => ({ problem: { code } });

describeOnDatabases(SYSTEMS, 'a load that is cut off', (system) => {
  test.each(['add', 'recreate'] as const)('after any statement ends with each row once, under %s', async (action) => {
    const { place, run } = await newDatabase(system);
    const plan: LoadPlan = {
      action,
      columns: [{ name: 'n', definition: 'BIGINT' }],
      primaryKey: undefined,
      newColumn: undefined,
      saved: { text: '', columns: new Map(), madeWith: '' },
    };
    async function* rows() {
      yield Array.from({ length: 2001 }, (_, at) => [BigInt(at + 1)]);
    }
    /** Each answer after the last is lost, although its statement has run. */
    async function attempt(answers: number) {
      await using database = await connect(keepPassword(place), 'write');
      const cutOff: typeof database.run = async (...statement) => {
        const answer = await database.run(...statement);
        if (answers-- === 0) throw new Error('Cut off');
        return answer;
      };
      const loading = new Loading({ ...database, run: cutOff }, await database.locate('t'), 'job');
      if (!(await loading.wasPlaced())) await loading.load(plan, rows());
      answers = Infinity;
      await loading.tidy();
    }

    let answers = 0;
    for (let wasCut = true; wasCut; answers++) {
      await run('DROP TABLE IF EXISTS t; CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (0)');
      wasCut = await attempt(answers).then(
        () => false,
        (error: Error) => error.message === 'Cut off' || Promise.reject(error),
      );
      if (wasCut) await attempt(Infinity);
      const total = action === 'add' ? 2002 : 2001;
      expect((await run('SELECT count(*), count(DISTINCT n) FROM t'))[0]!.map(Number)).toEqual([total, total]);
    }
    expect(answers).toBeGreaterThan(15);
  });
});

describeOnDatabases(SERVERS, 'a connection', (system) => {
  test('says why it cannot be made', async () => {
    const { place, url } = await newDatabase(system);
    await expect(signIn(keepPassword(url, 'wrong'))).rejects.toMatchObject(failingWith('databasePassword'));
    await expect(signIn(keepPassword(`${place}_not`))).rejects.toMatchObject(failingWith('databaseUnreachable'));
    await expect(signIn(keepPassword(`${place}?sslmode=verify-full`))).rejects.toMatchObject(
      failingWith('databaseUntrusted'),
    );
  });

  test('that is lost among the rows is a failure, and not their end', async () => {
    const { place, run } = await newDatabase(system);
    const numbers = system === 'mysql' ? 'seq_1_to_90000000' : '(SELECT generate_series(1, 90000000)) s';
    const { batches } = await sqlReader.open(keepPassword(place), { query: `SELECT * FROM ${numbers}` }, false);
    const reading = batches[Symbol.asyncIterator]();
    await reading.next();
    if (system === 'mysql') {
      const [[id]] = (await run(
        "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT * FROM seq%'",
      )) as [[number]];
      await run(`KILL ${id}`);
    } else
      await run(
        'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
      );
    const toTheEnd = async () => {
      while (!(await reading.next()).done);
    };
    await expect(toTheEnd()).rejects.toMatchObject(failingWith('databaseLost'));
  });
});

describeOnDatabases(['postgres'], 'a connection over TLS', () => {
  test.skipIf(lacksOpenssl())('trusts only what its URL says to', async () => {
    const { place, folder, run } = await newDatabase('postgres');
    const [key, certificate] = ['key', 'crt'].map((ending) => path.join(folder, 'data', `server.${ending}`)) as [
      string,
      string,
    ];
    const subject = ['-subj', '/CN=db.invalid', '-keyout', key, '-out', certificate];
    execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject], { stdio: 'ignore' });
    const { uid, gid } = fs.statSync(folder);
    fs.chownSync(key, uid, gid);
    await run('ALTER SYSTEM SET ssl = on');
    await run('SELECT pg_reload_conf()');
    while (String(await run('SHOW ssl')) !== 'on') await setTimeout(20);

    const outcome = (settings: string) =>
      signIn(keepPassword(`${place}?${settings}`)).then(
        () => 'in',
        (failure) => failure.problem.code,
      );
    expect(await outcome('sslmode=require')).toBe('in');
    expect(await outcome('sslmode=verify-ca')).toBe('databaseUntrusted');
    expect(await outcome(`sslmode=verify-ca&sslrootcert=${certificate}`)).toBe('in');
    expect(await outcome(`sslmode=verify-full&sslrootcert=${certificate}`)).toBe('databaseUntrusted');
  });
});
