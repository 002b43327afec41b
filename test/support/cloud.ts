import { execFileSync, spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import grpc from '@grpc/grpc-js';
import { fileOf, scratch } from './files.ts';
import { grpcError, type Method, rawClient, serveDatastore } from './grpc-server.ts';
import { lacking } from './needs.ts';

export const lacksOpenssl = () => lacking('openssl', spawnSync('openssl', ['version']).status === 0);

/** Never resolves, so it can be reached only through the test's own proxy. */
export const PROXIED_HOST = 'datastore.invalid';

async function listening(server: http.Server) {
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { port: (server.address() as net.AddressInfo).port, close: () => server.close().closeAllConnections() };
}

/** A stand-in for Google Cloud on loopback: TLS in front of an emulator, a token endpoint, and an HTTP proxy. */
export async function loopbackCloud(emulator: string) {
  const [key, certificate] = [fileOf('', 'tls.key'), scratch('tls.pem')];
  const names = `subjectAltName=DNS:localhost,DNS:${PROXIED_HOST},DNS:iamcredentials.invalid`;
  execFileSync(
    'openssl',
    [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-days',
      '1',
      '-subj',
      '/CN=test',
      '-addext',
      names,
      '-keyout',
      key,
      '-out',
      certificate,
    ],
    { stdio: 'ignore' },
  );

  const calls: { method: Method; headers: Record<string, unknown> }[] = [];
  const tokenRequests: { url: string; body: string; authorization?: string }[] = [];
  const tunnels: { to: string; authorization?: string }[] = [];
  const faults: { call?: Parameters<typeof grpcError>; only?: Method; token?: boolean } = {};
  const upstream = rawClient(emulator);
  const service = await serveDatastore(
    (method, request, { metadata }) => {
      calls.push({ method, headers: metadata.getMap() });
      if (faults.call && (faults.only ?? method) === method) throw grpcError(...faults.call);
      return upstream.call(method, request);
    },
    {
      credentials: grpc.ServerCredentials.createSsl(null, [
        { private_key: fs.readFileSync(key), cert_chain: fs.readFileSync(certificate) },
      ]),
    },
  );
  const grantToken: http.RequestListener = (request, response) => {
    void text(request).then((body) => {
      tokenRequests.push({ url: request.url!, body, authorization: request.headers.authorization });
      const granted =
        request.url === '/token'
          ? { access_token: 'user-token', expires_in: 3600 }
          : { accessToken: 'impersonated-token', expireTime: '2100-01-01T00:00:00Z' };
      response
        .writeHead(faults.token ? 400 : 200, { 'content-type': 'application/json' })
        .end(JSON.stringify(faults.token ? { error: 'invalid_grant' } : granted));
    });
  };
  const tokens = await listening(http.createServer(grantToken));
  const iam = await listening(
    https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(certificate) }, grantToken),
  );
  const proxy = await listening(
    http.createServer().on('connect', ({ url, headers }, socket) => {
      tunnels.push({ to: url!, authorization: headers['proxy-authorization'] });
      const ports = { [`127.0.0.1:${tokens.port}`]: tokens.port, 'iamcredentials.invalid:443': iam.port };
      const onward = net.connect(ports[url!] ?? service.port, '127.0.0.1', () =>
        socket.write('HTTP/1.1 200 OK\r\n\r\n'),
      );
      socket
        .on('error', () => onward.destroy())
        .pipe(onward.on('error', () => socket.destroy()))
        .pipe(socket);
    }),
  );

  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const serviceAccount = {
    type: 'service_account',
    project_id: 'key-project',
    client_email: 'loader@test.invalid',
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
  };
  const user = {
    type: 'authorized_user',
    client_id: 'id',
    client_secret: 'client-secret',
    refresh_token: 'refresh-secret',
    quota_project_id: 'billed',
    token_uri: `http://127.0.0.1:${tokens.port}/token`,
  };
  return {
    calls,
    tokenRequests,
    tunnels,
    faults,
    publicKey,
    serviceAccount,
    user,
    endpoint: `localhost:${service.port}`,
    tokenOrigin: `http://127.0.0.1:${tokens.port}`,
    proxy: `127.0.0.1:${proxy.port}`,
    trust: { NODE_EXTRA_CA_CERTS: certificate },
    [Symbol.dispose]() {
      service[Symbol.dispose]();
      for (const each of [upstream, tokens, iam, proxy]) each.close();
    },
  };
}
