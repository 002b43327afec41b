import {
  type AuthClient,
  type OAuth2ClientOptions,
  Compute,
  JWT,
  OAuth2Client,
  UserRefreshClient,
} from 'google-auth-library';
import type { CloudTarget } from '../../../common/target.ts';
import { StoreError } from '../store.ts';
import { type Account, readCredentials } from './credentials-file.ts';

const SCOPE = 'https://www.googleapis.com/auth/datastore';
/** The source account's token must be good for the IAM service too. */
const IMPERSONATING_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const TOKEN_TIMEOUT_MS = 30_000;

/** Resolves to the headers that authorise one call. */
export type Authorise = () => Promise<Headers>;

function signIn(
  account: Account,
  scopes: string,
  options: Pick<OAuth2ClientOptions, 'transporterOptions'>,
): AuthClient {
  if (account.type === 'service_account') {
    const client = new JWT({ ...options, scopes });
    client.fromJSON(account);
    // Signs its own tokens, as Google's generated clients do.
    client.useJWTAccessWithScope = true;
    return client;
  }
  const endpoints = account.token_uri ? { oauth2TokenUrl: account.token_uri } : {};
  const client = new UserRefreshClient({ ...options, endpoints });
  client.fromJSON(account);
  return client;
}

/** The library's own class for this prints a warning that is meant for programmers, and cannot be told not to. */
function impersonating(source: AuthClient, url: string, delegates: string[] = []): AuthClient {
  const client = new OAuth2Client();
  client.refreshHandler = async () => {
    const request = { url, method: 'POST', data: { scope: [SCOPE], delegates } };
    const { data } = await source.request<{ accessToken: string; expireTime: string }>(request);
    return { access_token: data.accessToken, expiry_date: Date.parse(data.expireTime) };
  };
  return client;
}

async function clientFor(
  { credentials: chosen, impersonate }: CloudTarget,
  proxy: URL | undefined,
): Promise<AuthClient> {
  if (chosen === 'metadata') return new Compute({ scopes: SCOPE });
  const credentials = await readCredentials(chosen);
  const options = { transporterOptions: { proxy, timeout: TOKEN_TIMEOUT_MS } };
  const saved = credentials.type === 'impersonated_service_account' ? credentials : undefined;
  const account = credentials.type === 'impersonated_service_account' ? credentials.source_credentials : credentials;
  const service = `https://iamcredentials.${account.universe_domain ?? 'googleapis.com'}/v1/projects/-/serviceAccounts`;
  const url = impersonate ? `${service}/${impersonate}:generateAccessToken` : saved?.service_account_impersonation_url;
  if (!url) return signIn(account, SCOPE, options);
  return impersonating(signIn(account, IMPERSONATING_SCOPE, options), url, impersonate ? [] : saved?.delegates);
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
