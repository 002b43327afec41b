import { verify } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacksOpenssl, loopbackCloud, PROXIED_HOST } from '../support/cloud.ts';
import { start } from '../support/command.ts';
import { fileOf } from '../support/files.ts';
import { describeOn, newPlace } from '../support/places.ts';

const keyFile = (credentials: object) => fileOf(JSON.stringify(credentials), 'key.json');

/** Everything that Longshore has stored, as text. */
function stateOnDisk() {
  const entries = fs.readdirSync(process.env.LONGSHORE_HOME!, { recursive: true, withFileTypes: true });
  const own = entries.filter((entry) => entry.isFile() && !/files$|gcloud$/.test(entry.parentPath));
  return own.map(({ parentPath, name }) => fs.readFileSync(path.join(parentPath, name), 'latin1')).join();
}

describe.skipIf(lacksOpenssl())('with openssl', () => {
  describeOn(['firestore'], 'the path to Google Cloud, on loopback', (store) => {
    const setUp = async () => {
      const place = newPlace(store, { database: 'named' });
      const cloud = await loopbackCloud(place.address);
      const upload = (flags: string[], env = {}) =>
        start(
          [
            'upload',
            fileOf('id,v\na,北京'),
            '--key',
            'id',
            '--json',
            '--project',
            place.project,
            '--database',
            'named',
            flags,
          ],
          { ...cloud.trust, ...env },
        ).ended;
      return Object.assign(cloud, { place, upload });
    };

    test('a service account signs each call, over TLS, at the safe pace', async () => {
      using cloud = await setUp();
      const result = await cloud.upload(['--endpoint', cloud.endpoint], {
        GOOGLE_APPLICATION_CREDENTIALS: keyFile(cloud.serviceAccount),
      });
      expect(result).toMatchObject({ status: 0, json: { pace: { mode: 'safe' } } });
      expect(result.stderr).toContain(`Google Cloud project ${cloud.place.project}`);
      expect(await cloud.place.read()).toEqual([{ __key__: 'Item("a")', v: '北京' }]);

      const { headers } = cloud.calls.find(({ method }) => method === 'Commit')!;
      expect(headers['x-goog-request-params']).toBe(`project_id=${cloud.place.project}&database_id=named`);
      const [header, claims, signature] = (headers.authorization as string).replace('Bearer ', '').split('.');
      expect(
        verify('RSA-SHA256', Buffer.from(`${header}.${claims}`), cloud.publicKey, Buffer.from(signature!, 'base64url')),
      ).toBe(true);
      expect(JSON.parse(Buffer.from(claims!, 'base64url').toString())).toMatchObject({
        iss: 'loader@test.invalid',
        scope: 'https://www.googleapis.com/auth/datastore',
      });
      expect(stateOnDisk()).not.toMatch(/PRIVATE KEY|Bearer/);
    });

    test('the application-default file is found, and its token is fetched', async () => {
      using cloud = await setUp();
      fs.mkdirSync(process.env.CLOUDSDK_CONFIG!);
      fs.writeFileSync(
        path.join(process.env.CLOUDSDK_CONFIG!, 'application_default_credentials.json'),
        JSON.stringify(cloud.user),
      );
      expect((await cloud.upload(['--endpoint', cloud.endpoint])).status).toBe(0);
      expect(cloud.tokenRequests[0]!.body).toContain('refresh_token=refresh-secret');
      expect(cloud.calls.at(-1)!.headers).toMatchObject({
        authorization: 'Bearer user-token',
        'x-goog-user-project': 'billed',
      });
      expect(stateOnDisk()).not.toMatch(/refresh-secret|client-secret|user-token/);
    });

    test.each(['by hand', 'from the environment'])(
      'a proxy given %s carries everything, and its password is not kept',
      async (how) => {
        using cloud = await setUp();
        const proxy = `http://ann:pass%40word@${cloud.proxy}`;
        const flags = ['--endpoint', `${PROXIED_HOST}:443`, '--credentials', keyFile(cloud.user)];
        const result = await (how === 'by hand'
          ? cloud.upload([...flags, '--proxy', proxy])
          : cloud.upload(flags, { HTTPS_PROXY: proxy }));
        expect(result.status).toBe(0);
        expect(new Set(cloud.tunnels.map(({ to }) => to))).toEqual(
          new Set([cloud.tokenOrigin.slice(7), `${PROXIED_HOST}:443`]),
        );
        expect(new Set(cloud.tunnels.map(({ authorization }) => authorization))).toEqual(
          new Set([`Basic ${btoa('ann:pass@word')}`]),
        );
        expect(stateOnDisk() + result.stdout + result.stderr).not.toMatch(/pass(?:%40|@)word/);
      },
    );

    test('what is wrong is named: no credentials, a damaged file, a revoked token, an untrusted server, a SOCKS proxy', async () => {
      using cloud = await setUp();
      const problemWith = async (flags: string[], env = {}) =>
        (await cloud.upload(['--endpoint', cloud.endpoint, ...flags], env)).json.error;
      expect((await problemWith([])).code).toBe('noCredentials');
      expect(await problemWith(['--credentials', fileOf('{"private_key": top-secret', 'key.json')])).toMatchObject({
        code: 'badCredentials',
        message: expect.not.stringContaining('top-secret'),
      });
      expect(
        (
          await problemWith(['--credentials', keyFile(cloud.serviceAccount)], {
            NODE_EXTRA_CA_CERTS: '',
            SSL_CERT_FILE: '',
          })
        ).code,
      ).toBe('untrustedServer');
      expect((await problemWith(['--proxy', 'socks5://127.0.0.1:1'])).code).toBe('badProxy');
      cloud.faults.token = true;
      expect((await problemWith(['--credentials', keyFile(cloud.user)])).code).toBe('notSignedIn');
      expect(cloud.calls).toEqual([]);
    });
  });
});
