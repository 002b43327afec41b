import { type AuthClient, Compute, GoogleAuth, JWT, UserRefreshClient } from 'google-auth-library';
import type { CloudTarget } from '../../../common/target.ts';
import { StoreError } from '../store.ts';
import { type Credentials, readCredentials } from './credentials-file.ts';

const SCOPE = 'https://www.googleapis.com/auth/datastore';
/** The source account's token must be good for the IAM service too. */
const IMPERSONATING_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const TOKEN_TIMEOUT_MS = 30_000;

/** Resolves to the headers that authorise one call. */
export type Authorise = () => Promise<Headers>;

/** As gcloud would save them for impersonating `account`. */
function impersonating(credentials: Credentials, account: string): Credentials {
  const service = `https://iamcredentials.${credentials.universe_domain ?? 'googleapis.com'}`;
  return {
    type: 'impersonated_service_account',
    source_credentials: credentials.source_credentials ?? credentials,
    service_account_impersonation_url: `${service}/v1/projects/-/serviceAccounts/${account}:generateAccessToken`,
  };
}

async function clientFor(
  { credentials: chosen, impersonate }: CloudTarget,
  proxy: URL | undefined,
): Promise<AuthClient> {
  if (chosen === 'metadata') return new Compute({ scopes: SCOPE });
  const own = await readCredentials(chosen);
  const credentials = impersonate ? impersonating(own, impersonate) : own;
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
      const client = new GoogleAuth({ scopes: IMPERSONATING_SCOPE }).fromImpersonatedJSON(credentials);
      for (const { transporter } of [client, client['sourceClient'] as AuthClient]) {
        Object.assign(transporter.defaults, options.transporterOptions);
      }
      return client;
    }
  }
}

export async function loadCredentials(target: CloudTarget, proxy: URL | undefined): Promise<Authorise> {
  const client = await clientFor(target, proxy);
  return () =>
    client.getRequestHeaders().catch((error: Error & { config?: object; response?: { status: number } }) => {
      const status = error.response?.status;
      const passing = error.config !== undefined && (status === undefined || status >= 500 || status === 429);
      throw new StoreError(passing ? 'UNAVAILABLE' : 'UNAUTHENTICATED', error.message, true);
    });
}
