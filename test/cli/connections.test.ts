import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacksOpenssl, loopbackCloud, PROXIED_HOST } from '../support/cloud.ts';
import { longshore, start } from '../support/command.ts';
import { freePort } from '../support/emulators.ts';
import { fileOf } from '../support/files.ts';
import { describeOn, newPlace } from '../support/places.ts';

const keyFile = (credentials: object) => fileOf(JSON.stringify(credentials), 'key.json');

describeOn(['firestore'], 'a connection', (store) => {
  test('is saved, used at either end of a copy, and removed', async () => {
    const place = newPlace(store);
    await longshore('connections', '--save', '测试 one', place.flags);
    await longshore('upload', fileOf('id,v\na,1', 'Item.csv'), '--key', 'id', '--sandbox');
    await longshore('copy', '--kind', 'Item', '--sandbox', '--to-connection', '测试 one');
    expect(await place.read()).toEqual([{ __key__: 'Item("a")', v: 1n }]);
    const count = (...flags: string[]) => longshore('count', '--kind', 'Item', '--connection', '测试 one', flags);
    expect([(await count()).json.count, (await count('--namespace', 'other')).json.count]).toEqual([1, 0]);
    expect((await longshore('connections', '--remove', '测试 one')).json).toEqual({ connections: [] });
    expect(await count()).toMatchObject({ status: 2, json: { error: { code: 'noSuchConnection' } } });
  });

  test('is made to an emulator that the command starts and stops', async () => {
    const { child, ended } = start(['emulator', '--json']);
    const { address } = JSON.parse(String(await once(child.stdout, 'data')));
    const tested = () => longshore('test-connection', '--project', 'local', '--emulator', address);
    expect((await tested()).json).toEqual({ canWrite: true });
    child.kill('SIGTERM');
    expect((await ended).status).toBe(0);
    expect((await tested()).json.error.code).toBe('unreachable');
  });
});

test('takes the project that gcloud is set to, and keeps no secret', async () => {
  const gcloud = process.env.CLOUDSDK_CONFIG!;
  fs.mkdirSync(path.join(gcloud, 'configurations'), { recursive: true });
  const user = { type: 'authorized_user', client_id: 'a', client_secret: 'hush', refresh_token: 'hush' };
  fs.writeFileSync(path.join(gcloud, 'application_default_credentials.json'), JSON.stringify(user));
  fs.writeFileSync(path.join(gcloud, 'active_config'), 'work');
  fs.writeFileSync(
    path.join(gcloud, 'configurations/config_work'),
    '[billing]\nproject = no\n[core]\naccount = x\nproject = mine\n',
  );
  const { json, stdout } = await longshore('connections', '--save', 'Live', '--proxy', 'http://me:hush@127.0.0.1:9');
  expect(json.connections).toMatchObject([
    { name: 'Live', colour: 'orange', target: { type: 'cloud', project: 'mine' } },
  ]);
  expect(stdout + fs.readFileSync(path.join(process.env.LONGSHORE_HOME!, 'settings.json'), 'utf8')).not.toContain(
    'hush',
  );
});

describe.skipIf(lacksOpenssl())('with openssl', () => {
  describeOn(['firestore'], 'testing a connection', (store) => {
    const setUp = async () => {
      const cloud = await loopbackCloud(newPlace(store).address);
      const tested = (key: object, ...flags: string[]) =>
        start(['test-connection', '--json', '--credentials', keyFile(key), flags], cloud.trust).ended;
      return Object.assign(cloud, { tested });
    };

    test('tells each fault from the others, and says how to mend it', async () => {
      using cloud = await setUp();
      const tested = (key: object = cloud.serviceAccount, endpoint = cloud.endpoint) =>
        cloud.tested(key, '--project', 'p', '--endpoint', endpoint);
      expect((await tested()).json).toEqual({ canWrite: true });
      for (const [fault, code, mend] of [
        [['UNAUTHENTICATED', 'Request had invalid authentication credentials.'], 'notSignedIn', 'replace the key file'],
        [['PERMISSION_DENIED', 'Missing or insufficient permissions.'], 'permissionDenied', 'roles/datastore.user'],
        [
          ['PERMISSION_DENIED', 'Cloud Datastore API has not been used in project 1 before or it is disabled.'],
          'apiDisabled',
          'gcloud services enable',
        ],
        [
          ['FAILED_PRECONDITION', 'The Cloud Datastore API is not available for Firestore in Native mode database d.'],
          'wrongMode',
          '--type=datastore-mode',
        ],
        [['NOT_FOUND', 'The database (default) does not exist for project p'], 'noDatabase', 'databases create'],
      ] as const) {
        cloud.faults.call = [...fault];
        expect((await tested()).json.error).toMatchObject({ code, message: expect.stringContaining(mend) });
      }
      Object.assign(cloud.faults, { call: ['PERMISSION_DENIED', 'Missing permissions.'], only: 'AllocateIds' });
      expect((await tested()).json).toEqual({ canWrite: false });
      expect((await tested({ ...cloud.serviceAccount, private_key: 'cut off' })).json.error.code).toBe('notSignedIn');
      expect((await tested({ type: 'other' })).json.error.code).toBe('badCredentials');
      expect((await tested(undefined, `localhost:${await freePort()}`)).json.error.code).toBe('unreachable');
      expect(cloud.calls.map(({ method }) => method)).not.toContain('Commit');
    });

    test("impersonates an account, in the key's own project", async () => {
      using cloud = await setUp();
      const result = await cloud.tested(
        { ...cloud.serviceAccount, universe_domain: 'invalid' },
        '--impersonate=other@test.invalid',
        `--endpoint=${PROXIED_HOST}:443`,
        `--proxy=${cloud.proxy}`,
      );
      expect(result).toMatchObject({
        json: { canWrite: true },
        stderr: expect.stringMatching(/^Testing .*key-project.*\n$/),
      });
      const [{ url, authorization }] = cloud.tokenRequests as [(typeof cloud.tokenRequests)[0]];
      expect(url).toBe('/v1/projects/-/serviceAccounts/other@test.invalid:generateAccessToken');
      expect(Buffer.from(authorization!.split('.')[1]!, 'base64url').toString()).toContain('auth/cloud-platform');
      expect(cloud.calls.at(-1)!.headers.authorization).toBe('Bearer impersonated-token');
    });

    test('takes the file that gcloud saves for impersonation', async () => {
      using cloud = await setUp();
      const key = {
        type: 'impersonated_service_account',
        source_credentials: cloud.user,
        service_account_impersonation_url: `${cloud.tokenOrigin}/other`,
      };
      expect((await cloud.tested(key, '--project', 'p', '--endpoint', cloud.endpoint)).status).toBe(0);
      expect(cloud.tokenRequests).toMatchObject([
        { url: '/token' },
        { url: '/other', authorization: 'Bearer user-token' },
      ]);
      expect(cloud.calls.at(-1)!.headers.authorization).toBe('Bearer impersonated-token');
    });
  });
});
