import { readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { type AuthClient, Compute, GoogleAuth, JWT, UserRefreshClient } from 'google-auth-library';
import { z } from 'zod';
import { Failure } from '../../../common/problems.ts';
import { StoreError } from '../store.ts';

const SCOPE = 'https://www.googleapis.com/auth/datastore';
const TOKEN_TIMEOUT_MS = 30_000;

const credentialsFile = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('service_account'), client_email: z.string(), private_key: z.string() }),
  z.looseObject({
    type: z.literal('authorized_user'),
    client_id: z.string(),
    client_secret: z.string(),
    refresh_token: z.string(),
    token_uri: z.string().optional(),
  }),
  z.looseObject({ type: z.literal('impersonated_service_account') }),
]);

/** Resolves to the headers that authorise one call. */
export type Authorise = () => Promise<Headers>;

function applicationDefaultFile(): string {
  const settings = process.platform === 'win32' ? process.env.APPDATA! : path.join(os.homedir(), '.config');
  const folder = process.env.CLOUDSDK_CONFIG || path.join(settings, 'gcloud');
  return process.env.GOOGLE_APPLICATION_CREDENTIALS || path.join(folder, 'application_default_credentials.json');
}

/** The file is found here and not by Google's library, which would go on to probe the cloud metadata address. */
async function clientFor(chosen: string | undefined, proxy: URL | undefined): Promise<AuthClient> {
  if (chosen === 'metadata') return new Compute({ scopes: SCOPE });
  const file = chosen ?? applicationDefaultFile();
  const text = await readFile(file, 'utf8').catch(() => {
    throw new Failure({ code: 'noCredentials', file });
  });
  let credentials: z.infer<typeof credentialsFile>;
  try {
    credentials = credentialsFile.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the file, which is secret.
    throw new Failure({ code: 'badCredentials', file });
  }

  const options = { transporterOptions: { proxy, timeout: TOKEN_TIMEOUT_MS } };
  switch (credentials.type) {
    case 'service_account': {
      const client = new JWT({ ...options, scopes: SCOPE });
      client.fromJSON(credentials);
      // Signs its own tokens, as Google's generated clients do.
      client.useJWTAccessWithScope = true;
      return client;
    }
    case 'authorized_user': {
      const endpoints = credentials.token_uri ? { oauth2TokenUrl: credentials.token_uri } : {};
      const client = new UserRefreshClient({ ...options, endpoints });
      client.fromJSON(credentials);
      return client;
    }
    case 'impersonated_service_account': {
      const client = new GoogleAuth({ scopes: SCOPE }).fromImpersonatedJSON(credentials);
      for (const { transporter } of [client, client['sourceClient'] as AuthClient]) {
        Object.assign(transporter.defaults, options.transporterOptions);
      }
      return client;
    }
  }
}

export async function loadCredentials(chosen: string | undefined, proxy: URL | undefined): Promise<Authorise> {
  const client = await clientFor(chosen, proxy);
  return () =>
    client.getRequestHeaders().catch((error: Error & { config?: object; response?: { status: number } }) => {
      const status = error.response?.status;
      const passing = error.config !== undefined && (status === undefined || status >= 500 || status === 429);
      throw new StoreError(passing ? 'UNAVAILABLE' : 'UNAUTHENTICATED', error.message, true);
    });
}
