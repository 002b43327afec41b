import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, test } from 'vitest';
import type { Partition } from '../../main/datastore/values.ts';
import { encode, writeEntity } from '../../main/datastore/wire/encode.ts';
import { packMutations, upsertOf } from '../../main/datastore/wire/mutations.ts';
import { fitOf } from '../../main/jobs/fleet/protocol.ts';
import { Dispatcher } from '../../main/jobs/fleet/starter/dispatcher.ts';
import manifest from '../../package.json' with { type: 'json' };
import { BIN, longshore, start } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { lacksRedis, startRedis, startWorker, watched } from '../support/fleet.ts';
import { lacking } from '../support/needs.ts';
import { describeOn, newPlace } from '../support/places.ts';
import { onCommit, relayTo } from '../support/relay.ts';

const upload = () => ['upload', fileOf('id,n\n1,1\n2,2\n'), '--key', 'id'];

/** The built command, as it would be in another release. */
function release(version: string) {
  const [root, copy] = [path.join(BIN, '../..'), scratch('release')];
  for (const name of ['bin', 'dist', 'package.json'])
    fs.cpSync(path.join(root, name), path.join(copy, name), {
      recursive: true,
      filter: (file) => !file.endsWith('renderer'),
    });
  for (const file of fs.globSync(path.join(copy, 'dist/*.js')))
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(`"${manifest.version}"`, `"${version}"`));
  return path.join(copy, 'bin/longshore.js');
}

describe.skipIf(lacksRedis())('a fleet', () => {
  describeOn(['datastore'], 'with real workers', (store) => {
    test('waits for one of its own version and target, and names the others', { timeout: 90_000 }, async () => {
      const [place, elsewhere] = [newPlace(store), newPlace(store)];
      using redis = await startRedis();
      using job = watched(process.execPath, [BIN, ...upload(), ...place.flags, '--redis', redis.url]);
      await job.says(/Waiting for a worker\./);

      using newer = await startWorker(redis.url, [...place.flags, '--name', 'newer'], {}, release('99.0.0'));
      using stranger = await startWorker(redis.url, [...elsewhere.flags, '--name', 'stranger']);
      await job.says(new RegExp(`Worker newer is Longshore 99.0.0, and the job needs ${manifest.version}`));
      await job.says(new RegExp(`Worker stranger was started for emulator ${elsewhere.project}`));
      await Promise.all([newer, stranger].map((worker) => worker.says(/Refusing job \d{8}-/)));
      expect(await place.read()).toEqual([]);

      using own = await startWorker(redis.url, place.flags);
      expect(await job.closed).toBe(0);
      expect([(await place.read()).length, (await elsewhere.read()).length]).toEqual([2, 0]);
      own.child.kill('SIGTERM');
      expect(await own.closed).toBe(0);
    });

    test('sends nothing past its deadline, or outside its target', { timeout: 60_000 }, async () => {
      const place = newPlace(store);
      const neighbour = newPlace(store, { project: place.project, namespace: 'other' });
      using redis = await startRedis();
      using worker = await startWorker(redis.url, place.flags);
      await using dispatcher = await Dispatcher.open({
        redis: redis.url,
        fit: fitOf(place.target),
        terms: { job: 'job', source: place.partition, compress: undefined },
        onWorkers() {},
        onLost() {},
      });
      const write = (partition: Partition, withinMs: number) => {
        const entity = encode(writeEntity, {
          key: { partition, path: [{ kind: 'Item', id: 'a' }] },
          properties: new Map(),
        });
        const parts = [{ rows: Uint32Array.of(0), writes: packMutations([upsertOf(entity)]), before: undefined }];
        const deadline = dispatcher.onRedisClock(Date.now() + withinMs);
        const order = { is: 'write', whenChanged: 'overwrite', parts, bytes: 0, beginBy: deadline, deadline } as const;
        return dispatcher.ask(order, new AbortController().signal);
      };

      await expect(write(neighbour.partition, 30_000)).rejects.toMatchObject({ problem: { code: 'outsideTarget' } });
      worker.child.kill('SIGSTOP');
      const late = write(place.partition, 200);
      await setTimeout(300);
      worker.child.kill('SIGCONT');
      await expect(late).rejects.toMatchObject({ status: 'DEADLINE_EXCEEDED', unsent: true });
      expect([await place.read(), await neighbour.read()]).toEqual([[], []]);

      await write(place.partition, 30_000);
      expect(await place.read()).toHaveLength(1);
    });

    const lacksOpenssl = lacking('openssl', spawnSync('openssl', ['version']).status === 0);
    test.skipIf(lacksOpenssl)(
      'uses TLS and a password, which is shown and kept nowhere',
      { timeout: 90_000 },
      async () => {
        const place = newPlace(store);
        const [key, certificate] = [fileOf('', 'key.pem'), scratch('certificate.pem')];
        const subject = ['-subj', '/CN=redis', '-addext', 'subjectAltName=IP:127.0.0.1'];
        spawnSync('openssl', [
          'req',
          '-x509',
          '-newkey',
          'rsa:2048',
          '-nodes',
          '-keyout',
          key,
          '-out',
          certificate,
          ...subject,
        ]);
        const password = 'Tr0ub4dor/&3';
        using redis = await startRedis((port) =>
          Object.entries({
            port: '0',
            'tls-port': String(port),
            'tls-cert-file': certificate,
            'tls-key-file': key,
            'tls-auth-clients': 'no',
            requirepass: password,
          }).flatMap(([name, value]) => [`--${name}`, value]),
        );
        const url = (secret: string) => `rediss://:${encodeURIComponent(secret)}@127.0.0.1:${redis.port}`;
        const trust = { NODE_EXTRA_CA_CERTS: certificate };
        using worker = await startWorker(url(''), place.flags, { ...trust, LONGSHORE_REDIS_PASSWORD: password });
        const monitor = new Redis(url(password), { monitor: true, tls: { ca: fs.readFileSync(certificate) } });
        using _closing = { [Symbol.dispose]: () => monitor.disconnect() };
        let stored = '';
        monitor.on('monitor', (_, args: string[]) => (stored += args.join(' ')));

        const untrusted = await longshore(...upload(), place.flags, '--redis', url(password));
        const wrong = await start(['resume', '--redis', url('Tr0ub4dor-wrong'), '--json'], trust).ended;
        const malformed = await longshore('resume', '--redis', `rediss://:${password}@127.0.0.1:${redis.port}`);
        const right = await start(['resume', '--redis', url(password), '--json'], trust).ended;

        const again = await longshore('again', right.json.job, '--print', '--redis', url(password));

        expect(again.json.command).toContain('--redis');
        expect(untrusted.json.problem).toMatchObject({
          code: 'redisRefused',
          detail: expect.stringMatching(/certificate/),
        });
        expect(wrong.json.problem).toMatchObject({ code: 'redisRefused', detail: expect.stringMatching(/WRONGPASS/) });
        expect(malformed.status).toBe(2);
        expect(right.json).toMatchObject({ state: 'done', written: 2 });
        expect(stored).toContain('longshore:run:');
        const kept = fs
          .globSync(path.join(process.env.LONGSHORE_HOME!, '{*.*,jobs/*/*}'))
          .map((file) => fs.readFileSync(file, 'latin1'));
        expect(kept.length).toBeGreaterThan(2);
        expect(JSON.stringify([untrusted, wrong, malformed, right, again, worker.output, stored, kept])).not.toContain(
          'Tr0ub4dor',
        );
      },
    );

    test("runs each worker's own copy of the hooks, and no other", { timeout: 60_000 }, async () => {
      const place = newPlace(store);
      using redis = await startRedis();
      const code = `let suffix;
        export const initialize = ({ options }) => void (suffix = options);
        export const finalize = ({ isComplete }) => console.log('complete:', isComplete);
        export const converters = { mark: (text) => [text, suffix, process.pid].join(' ') };`;
      const hooks = (name: string, options: string) => ['--hooks', fileOf(code, name), '--hook-options', options];
      const mapping = fileOf(
        'longshore: 1\nkind: Item\nkey: auto\nproperties:\n  n: { type: string, hook: mark }',
        'm.yaml',
      );
      using unlike = await startWorker(redis.url, [...place.flags, '--name', 'unlike', ...hooks('own.mjs', 'other')]);

      const refused = await longshore(
        'upload',
        fileOf('n\na\n'),
        '--mapping',
        mapping,
        hooks('job.mjs', 'kg'),
        place.flags,
        '--redis',
        redis.url,
      );
      expect(refused.json).toMatchObject({ state: 'paused', problem: { code: 'workerLacksHooks', worker: 'unlike' } });
      unlike.child.kill('SIGTERM');
      await unlike.closed;

      using worker = await startWorker(redis.url, [...place.flags, ...hooks('own.mjs', 'kg')]);
      expect((await longshore('resume', '--redis', redis.url)).json).toMatchObject({ state: 'done', written: 1 });
      expect(JSON.stringify(await place.read())).toContain(`a kg ${worker.child.pid}`);
      await worker.says(/complete: true/);
    });

    test('sends rows that the starter has made of files on its own disk', async () => {
      using redis = await startRedis();
      const place = newPlace(store);
      using _worker = await startWorker(redis.url, place.flags);
      const folder = path.dirname(fileOf('picture', 'blobs/a.bin'));
      const mapping = fileOf('longshore: 1\nkind: Item\nproperties:\n  n: { type: blob, encoding: file }', 'm.yaml');
      const commits: unknown[] = [];
      using relay = await relayTo(
        place.address,
        onCommit((request, forward) => (commits.push(request), forward())),
      );
      const options = ['--mapping', mapping, '--blobs', folder, '--redis', redis.url, ...place.via(relay.address)];
      expect(await longshore('upload', fileOf('n\na.bin\n'), options)).toMatchObject({ status: 0 });
      expect(await place.read()).toMatchObject([{ n: Buffer.from('picture') }]);
      expect(commits).toEqual([]);
    });

    test('is refused a copy between two services, which then runs without it', async () => {
      const place = newPlace(store);
      await place.put([{ key: 'Item(1)' }]);
      using redis = await startRedis();
      const refused = await longshore('copy', '--kind', 'Item', place.flags, '--to-sandbox', '--redis', redis.url);
      expect(refused).toMatchObject({ status: 2, json: { error: { code: 'twoServices' } } });
      expect((await longshore('resume')).json).toMatchObject({ state: 'done', written: 1 });
    });
  });
});
