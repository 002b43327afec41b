import { readFile } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { Failure } from '../../../common/problems.ts';
import type { FoundCredentials } from '../../../common/target.ts';

const known = {
  project_id: z.string().optional(),
  quota_project_id: z.string().optional(),
  universe_domain: z.string().optional(),
};

const accountSchema = z.discriminatedUnion('type', [
  z.looseObject({ ...known, type: z.literal('service_account'), client_email: z.string(), private_key: z.string() }),
  z.looseObject({
    ...known,
    type: z.literal('authorized_user'),
    client_id: z.string(),
    client_secret: z.string(),
    refresh_token: z.string(),
    token_uri: z.string().optional(),
  }),
]);

const credentialsSchema = accountSchema.or(
  z.object({
    ...known,
    type: z.literal('impersonated_service_account'),
    source_credentials: accountSchema,
    service_account_impersonation_url: z.url(),
    delegates: z.array(z.string()).optional(),
  }),
);

export type Account = z.infer<typeof accountSchema>;
type Credentials = z.infer<typeof credentialsSchema>;

function gcloudFolder(): string {
  const settings = process.platform === 'win32' ? process.env.APPDATA! : path.join(os.homedir(), '.config');
  return process.env.CLOUDSDK_CONFIG || path.join(settings, 'gcloud');
}

/** Found here and not by Google's library, which would go on to probe the cloud metadata address. */
const defaultFile = (): string =>
  process.env.GOOGLE_APPLICATION_CREDENTIALS || path.join(gcloudFolder(), 'application_default_credentials.json');

export async function readCredentials(file = defaultFile()): Promise<Credentials> {
  const text = await readFile(file, 'utf8').catch(() => {
    throw new Failure({ code: 'noCredentials', file });
  });
  try {
    return credentialsSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the file, which is secret.
    throw new Failure({ code: 'badCredentials', file });
  }
}

async function gcloudProject(): Promise<string | undefined> {
  const read = (...names: string[]): Promise<string> =>
    readFile(path.join(gcloudFolder(), ...names), 'utf8').catch(() => '');
  const active = process.env.CLOUDSDK_ACTIVE_CONFIG_NAME || (await read('active_config')).trim() || 'default';
  return /^\[core\][^[]*?^project *= *(\S+)/m.exec(await read('configurations', `config_${active}`))?.[1];
}

/** What may be shown of a key file, or of the application-default credentials. Nothing is contacted. */
export async function findCredentials(chosen: string | undefined): Promise<FoundCredentials> {
  const file = chosen ?? defaultFile();
  const credentials = await readCredentials(file);
  const inUse = chosen ? undefined : process.env.GOOGLE_CLOUD_PROJECT;
  return {
    file,
    account: credentials.type === 'service_account' ? credentials.client_email : undefined,
    project: inUse || credentials.project_id || (await gcloudProject()) || credentials.quota_project_id,
  };
}
